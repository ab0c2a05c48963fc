"""The many ways to name a language, reduced to one."""

_OTHER_NAMES = {
    "en": "english eng sco",
    "fr": "french fra fre",
    "de": "german deu ger",
    "es": "spanish spa",
    "pt": "portuguese por",
    "nl": "dutch nld dut",
    "it": "italian ita",
    "zh": "chinese zho chi",
    "he": "iw",
    "jv": "jw",
    "nb": "no",
}
_OTHER_CODES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}


def language_code(tag: str) -> str:
    """Reduce a tag or name such as `en-GB`, `pt_BR`, `deu` or `French` to a two-letter code."""
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return _OTHER_CODES.get(code, code)
