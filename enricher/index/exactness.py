"""Find what a write would change in a source, so that `restore.painless` can put it back.

The engine parses the whole source and writes it out again. It passes each decimal through a double: 19.90 comes back
as 19.9, and 12345678901234567.89 as another number. A pipeline also shuffles the keys of every object, and takes no
integer beyond 64 bits.
"""

import math
from decimal import Decimal
from typing import Any

from enricher.index.cluster import Json

# A node's parent (0 for the source, or else the number of the parent's own step, from 1), its key there, and what
# restores it: a number's spelling, an object's keys in order, or None if it only leads to other steps.
Step = tuple[int, str | int, str | list[str] | None]
_LONGS = range(-(2**63), 2**63)


class Fragile(float):
    """A number whose spelling would not survive as that of a double."""

    literal: str
    # Whether it is written as a BigDecimal.
    is_restored: bool
    # Whether it keeps only its value even so, as 12E3 and 0.00000001 do.
    is_respelt: bool


def parse_decimal(literal: str) -> float:
    number = float(literal)
    # Java and Python print a double alike between these bounds.
    is_plain = 1e-3 <= abs(number) < 1e7 or not number
    if literal == (repr(number) if is_plain else _as_java_prints(number)):
        return number
    fragile = Fragile(number)
    fragile.literal = literal
    # A BigDecimal has its own rules for exponents, as Python's Decimal has, and it drops the sign of zero.
    fragile.is_respelt = str(Decimal(literal)) != literal or (not number and literal[0] == "-")
    fragile.is_restored = not fragile.is_respelt or Decimal(repr(number)) != Decimal(literal)
    return fragile


def parse_integer(literal: str) -> float:
    return parse_decimal(literal) if literal == "-0" else int(literal)


def _as_java_prints(number: float) -> str:
    """As in 1.0E-5 and 1.25E7."""
    if math.isinf(number):
        return "Infinity"
    digits, _, exponent = f"{Decimal(repr(number)).normalize():E}".partition("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def restoration(source: Json, through_pipeline: bool) -> tuple[Json, list[Step]]:
    """For a source parsed as above: a copy with None for each number to restore, and the steps back from it."""
    steps: list[Step] = []

    def blank(node: Any, place: int) -> Any:
        copy = node.copy()
        for key, value in node.items() if type(node) is dict else enumerate(node):
            kind = type(value)
            if (kind is Fragile and value.is_restored) or (kind is int and through_pipeline and value not in _LONGS):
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
