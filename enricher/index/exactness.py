"""Find what a write would change in a source, so that `restore.painless` can put it back.

The engine parses the whole source and writes it out again. It passes each decimal through a double: 19.90 comes back
as 19.9, and 12345678901234567.89 as another number. A pipeline also shuffles the keys of every object, and takes no
integer beyond 64 bits.
"""

from decimal import Decimal
from typing import Any

from enricher.index.cluster import Json

# A node's parent (0 for the source, or else the number of the parent's own step, from 1), its key there, and what
# restores it: a number's spelling, an object's keys in order, or None if it only leads to other steps.
Step = tuple[int, str | int, str | list[str] | None]
_LONGS = range(-(2**63), 2**63)


class Fragile(float):
    """A number whose spelling would not survive."""

    literal: str


def parse_number(literal: str) -> float:
    number = float(literal)
    # Java and Python print a double alike between these bounds.
    if repr(number) == literal and (1e-3 <= abs(number) < 1e7 or not number):
        return number
    # A BigDecimal has its own rules for exponents, as Python's Decimal has, and it drops the sign of zero.
    is_respelt_anyway = str(Decimal(literal)) != literal or (not number and literal[0] == "-")
    if is_respelt_anyway and Decimal(repr(number)) == Decimal(literal):
        return number
    fragile = Fragile(number)
    fragile.literal = literal
    return fragile


def restoration(source: Json, through_pipeline: bool) -> tuple[Json, list[Step]]:
    """For a source parsed with `parse_number`: a copy with None for each fragile number, and the steps back from it."""
    steps: list[Step] = []

    def blank(node: Any, place: int) -> Any:
        copy = node.copy()
        for key, value in node.items() if type(node) is dict else enumerate(node):
            kind = type(value)
            if kind is Fragile or (kind is int and through_pipeline and value not in _LONGS):
                steps.append((place, key, value.literal if kind is Fragile else str(value)))
                copy[key] = None
            elif kind is dict or kind is list:
                order = list(value) if through_pipeline and kind is dict and len(value) > 1 else None
                steps.append((place, key, order))
                own_place = len(steps)
                copy[key] = blank(value, own_place)
                if order is None and len(steps) == own_place:
                    steps.pop()
        return copy

    return blank(source, 0), steps
