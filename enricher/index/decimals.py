"""Find the numbers that an update would change.

The engine rewrites the whole source and passes each decimal through a double: 19.90 comes back as 19.9, and
12345678901234567.89 as another number. The update script puts such numbers back as they were spelt.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any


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


def fragile_numbers(node: Any, path: tuple[str | int, ...] = ()) -> Iterator[dict[str, Any]]:
    """The place and spelling of each such number in a source that was parsed with `parse_number`."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if type(value) is Fragile:
            yield {"path": [*path, key], "literal": value.literal}
        elif isinstance(value, dict | list):
            yield from fragile_numbers(value, (*path, key))
