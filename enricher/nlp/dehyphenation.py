"""Join the halves of words that a line's end parted, as in text from PDFs: "contami- nation"."""

import re
from collections.abc import Mapping, Sequence

_PARTED = re.compile(r"(?<![^\W\d_])([^\W\d_]{2,30}+)- ([^\W\d_]{2,30}+)")
# After these, the hyphen waits for a later word: "pre- and post-war".
_CONJUNCTIONS = frozenset("and or to nor vs versus et ou und oder bzw sowie bis en of".split())
# On the Zipf scale.
_COMMON = 3.0


def dehyphenate(blocks: Sequence[str], zipf: Mapping[str, float]) -> list[str]:
    """Close each parted word or keep its hyphen: as the document writes it elsewhere, or as the language does."""
    if not any("- " in block for block in blocks):
        return list(blocks)
    written = set(re.findall(r"[\w-]+", " ".join(blocks).lower()))

    def join(match: re.Match[str]) -> str:
        front = match[1].lower()
        back = match[2]
        if back in _CONJUNCTIONS or not back.islower():
            return match[0]
        if f"{front}-{back}" in written or front + back in written:
            is_closed = front + back in written
        else:
            has_a_fragment = min(zipf.get(front, 0), zipf.get(back, 0)) < _COMMON
            is_closed = zipf.get(front + back, 0) >= _COMMON or (
                has_a_fragment and (front + back in zipf or front not in zipf or back not in zipf)
            )
        if is_closed:
            return match[1] + back
        return f"{match[1]}-{back}"

    joined = list(blocks)
    for index, block in enumerate(blocks):
        if "- " in block:
            joined[index] = _PARTED.sub(join, block)
    return joined
