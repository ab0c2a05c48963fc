"""A row of the benchmark: our figure, its baseline's, and what their ratio should be."""

from dataclasses import dataclass

HEADER = "| Row | Ours | Baseline | Ratio | Aim |\n|---|--:|---|--:|---|"


@dataclass(frozen=True)
class Measured:
    name: str
    ours: float
    unit: str
    baseline_name: str
    # In the same unit.
    baseline: float
    # Bounds on ours divided by the baseline.
    at_least: float | None = None
    at_most: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline

    def __str__(self) -> str:
        aim = ""
        if self.at_least:
            aim = f"≥ {self.at_least:.3g}, {'met' if self.ratio >= self.at_least else '**missed**'}"
        elif self.at_most:
            aim = f"≤ {self.at_most:.3g}, {'met' if self.ratio <= self.at_most else '**missed**'}"
        baseline = f"{self.baseline_name}: {_rounded(self.baseline)}"
        return f"| {self.name} | {_rounded(self.ours)} {self.unit} | {baseline} | {self.ratio:.2f} | {aim} |"


def heading(title: str, name: str) -> str:
    return f"| **{title}** (`{name}`) | | | | |"


def within_budget(name: str, ours: float, unit: str, budget: float) -> Measured:
    """For a figure that has no peer."""
    return Measured(name, ours, unit, "The budget", budget, at_most=1)


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 20 else f"{figure:.1f}"
