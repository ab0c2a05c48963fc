"""Commands that fit the shipped weights. Run each with `uv run --group training python -m training.NAME --help`."""
