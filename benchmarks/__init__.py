"""Commands that fit and measure the product. Run each with `uv run python -m benchmarks.NAME --help`."""
