"""One way to write an English compound, whichever way a document wrote it: heat-pump, heat pump or heatpump."""

from collections.abc import Container

_PREFIXES = frozenset(
    """anti auto bi bio co counter cross cyber de eco ex extra geo hyper infra inter intra macro mega meta micro mid
    mini multi nano neo neuro non over poly post pre pro pseudo quasi re self semi socio sub super tele trans ultra
    un under well""".split()
)
# These are words too, so a space after them stays: "auto industry", "post office".
_FREE_PREFIXES = frozenset("auto counter cross extra mini over post pro self super under well mega ultra trans".split())
_SUFFIXES = frozenset(
    "aware based centric dependent driven enabled friendly independent oriented related specific".split()
)
_SUFFIXES_IF_WRITTEN = frozenset("free like proof wide".split())
_HYPHENATED = frozenset(
    """real-time long-term short-term large-scale small-scale high-speed high-level low-level high-dimensional
    low-dimensional low-cost low-power high-resolution high-performance high-tech fine-grained fault-tolerant
    third-party full-time part-time full-text first-order second-order higher-order blu-ray wi-fi sci-fi hip-hop
    cross-validation cross-platform cross-border cross-lingual cross-country
    self-driving self-esteem well-being""".split()
)
_CLOSED = frozenset(
    "email ebook online offline smartphone smartwatch dataset webpage startup login setup backup lifecycle".split()
)
# Common enough as one word to pass for a compound, yet usually two words or something else altogether.
_OPEN = {
    phrase.replace(" ", ""): phrase
    for phrase in (
        "ice cream,high school,video game,hot dog,cell phone,time frame,home page,seat belt,air strike,power plant,"
        "real time,work force,data center,open source,white paper,child care"
    ).split(",")
}
_NOT_COMPOUNDS = frozenset("powerpoint facebook dropbox watergate playstation firefox carpet carton notice".split())
_SHORTEST_PART = 4
_UNKNOWN_ZIPF = 2.0


def parts_of(word: str, zipf: float, common: Container[str]) -> list[str]:
    """Split a lower-case word at its hyphens or, if it is two words run together, between them."""
    if "-" in word:
        return word.split("-")
    if word in _OPEN or word == "wifi":
        return _OPEN.get(word, "wi fi").split()
    if zipf < _UNKNOWN_ZIPF:
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            front, back = word[:cut], word[cut:]
            if front in common and back in common and front not in _PREFIXES and back not in ("less", "ness", "able"):
                return [front, back]
    return [word]


def joiner(front: str, back: str, written: str, are_nouns: bool, common: Container[str], stop: Container[str]) -> str:
    """What goes between two lower-case parts, which a document joined by `written`: a space, a hyphen or nothing."""
    closed, is_hyphenated = front + back, written == "-"
    if f"{front}-{back}" in _HYPHENATED:
        return "-"
    if closed in _CLOSED:
        return ""
    if closed in _OPEN:
        return " "
    if front in _PREFIXES and (is_hyphenated or front not in _FREE_PREFIXES):
        # Not "re" and "co": re-sign is not resign, nor co-op a coop.
        return "" if closed in common and front not in ("re", "co", "ex", "un") else "-"
    if is_hyphenated and (front in stop or back in stop or back in _SUFFIXES_IF_WRITTEN or _is_participle(back)):
        return "-"
    if back in _SUFFIXES or (front in ("e", "x", "t", "k", "n") and (is_hyphenated or are_nouns)):
        return "-"
    # A hyphen at the end of a line leaves halves that are no words.
    is_one_word = are_nouns or (is_hyphenated and not (front in common and back in common))
    if is_one_word and closed in common and closed not in _NOT_COMPOUNDS and min(len(front), len(back)) > 2:
        return ""
    is_plain = front in common and back in common and min(len(front), len(back)) > 2
    return "-" if is_hyphenated and not is_plain else " "


def _is_participle(word: str) -> bool:
    return word.endswith("ed") and not word.endswith("eed") and len(word) > 4
