"""Passwords, keys and reference codes: what a word such as "password" or "ref" announces, and what looks random.

The language's word frequencies tell them from words. One that is found once is left out of the whole document.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from enricher.preprocess.marks import GAP

# Tickets mix languages, so these hold for all. A password's word may also end a compound, or take an ending.
_PASSWORD_STEMS = (
    "password passwd passphrase passcode passwort kennwort contraseña senha palavra-passe wachtwoord lösenord passord "
    "adgangskode salasana hasło hasła heslo jelszó şifre parola lozinka geslo sandi парол κωδικ "
    "密码 密碼 パスワード 비밀번호"
).split()
_PASSWORD_WORDS = frozenset("pwd pw mdp passe clave credentials creds".split())
# These have everyday senses too, so what follows must look like a code.
_CODE_WORDS = frozenset(
    """
    key token secret pin otp pass id cvv cvc ssn nino bic swift iban vat zip postcode passport licence license plate
    serial account order ticket invoice case claim policy booking ref reference code number nr no. tel phone mobile fax
    ext username login member tracking rma sku pnr locator visa mastercard amex ending numéro nummer número numero
    plaque passeport commande facture dossier compte identifiant clé schlüssel
    """.split()
)
# What may stand between such a word and its value.
_COPULAS = frozenset(": = # - | -> => is was ist war lautet est était es era é è är er var to jest je on это".split())
_FILLERS = frozenset("no number in with now still just".split())
_PUNCTUATION = "\"'()[]<>.,;:!?*。"
_QUOTES = "\"'"
# So many words on either side of "password" may be one.
_WINDOW = 12
_SHORTEST_KEY = 20
# On the Zipf scale.
_FUNCTION_WORD = 5.3
_COMMON_WORD = 3.0
_PIECE = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\d++")
# A colon or an equals sign needs no space after it, nor does Chinese around a Latin word.
_CHUNK = re.compile(r"[\u2e80-\ud7af]++|[^\s:=\u2e80-\ud7af]++|[:=]")
_SEPARATORS = _PUNCTUATION.replace(".", "") + "=#"
_JOINTS_AS_HYPHENS = str.maketrans("/,(", "---")
_ANNOUNCERS = _PASSWORD_WORDS | _CODE_WORDS | {word + "." for word in _PASSWORD_WORDS | _CODE_WORDS}
_MAY_ANNOUNCE = _ANNOUNCERS | {"no"}


def strip_secrets(blocks: Sequence[str], zipf: Mapping[str, float]) -> list[str]:
    """`blocks` are all of a document's, since a value may stand in the cell or the line after its name."""
    text = "\n".join(blocks)
    lower = text.lower()
    has_password = any(map(lower.__contains__, _PASSWORD_STEMS))
    for sign in _SEPARATORS:
        lower = lower.replace(sign, " ")
    words = lower.split()
    if not has_password and _ANNOUNCERS.isdisjoint(words) and max(map(len, words), default=0) < _SHORTEST_KEY:
        return list(blocks)

    finder = _Finder(_chunks(text), zipf)
    found = set(finder.find(has_password))
    if not found:
        return list(blocks)
    everywhere = {finder.words[index] for index in found if zipf.get(finder.words[index], 0) < _FUNCTION_WORD}
    everywhere -= _ANNOUNCERS | set(_PASSWORD_STEMS) | {""}
    is_secret = iter([index in found or word in everywhere for index, word in enumerate(finder.words)])

    def masked(chunk: re.Match[str]) -> str:
        if not next(is_secret):
            return chunk[0]
        return GAP + "." if chunk[0].endswith(".") else GAP

    return [" ".join(block.split()) for block in _CHUNK.sub(masked, text).split("\n")]


def _chunks(text: str) -> list[str]:
    """Plain splitting takes a fifth of the pattern's time."""
    if text.isascii():
        return text.replace(":", " : ").replace("=", " = ").split()
    return _CHUNK.findall(text)


class _Finder:
    def __init__(self, chunks: list[str], zipf: Mapping[str, float]) -> None:
        self._chunks = chunks
        self._zipf = zipf
        self.words = [chunk.strip(_PUNCTUATION).lower() for chunk in chunks]

    def find(self, has_password: bool) -> Iterator[int]:
        """The indices of the chunks to leave out."""
        for index, word in enumerate(self.words):
            if not has_password and word not in _MAY_ANNOUNCE and len(word) < _SHORTEST_KEY:
                continue
            if word in _PASSWORD_WORDS or (has_password and any(stem in word for stem in _PASSWORD_STEMS)):
                yield from self._password(index)
            elif word in _CODE_WORDS or (word == "no" and self._chunks[index].endswith(".")):
                yield from self._code(index)
            elif len(word) >= _SHORTEST_KEY and self._looks_random(self._bare(index)):
                yield index

    def _password(self, name: int) -> Iterator[int]:
        # Nearby, whatever mixes letters with digits or signs: "Tiger99 is my password".
        for index in range(max(name - _WINDOW, 0), min(name + _WINDOW + 1, len(self.words))):
            if self._looks_like_password(self._bare(index)):
                yield index
        if name >= 3 and self.words[name - 2] in _COPULAS and self._frequency(name - 3) == 0:
            yield name - 3

        is_stated = False
        is_adjacent = True
        for index in range(name + 1, min(name + _WINDOW + 1, len(self.words))):
            if self._chunks[index - 1][-1] in ".?!" and not is_stated:
                break
            if self._is_copula(index):
                is_stated = True
            elif not (is_stated and self.words[index] in _FILLERS):
                # Any word may follow "password is". Further off, and after "to", it must stand out.
                is_sure = is_stated and is_adjacent and self.words[index - 1] not in ("to", "on", "-", "|")
                stands_out = self._chunks[index][0] in _QUOTES or self._frequency(index) == 0
                is_capitalised = self._chunks[index][0].isupper() and self.words[index - 1] != "on"
                if is_sure or (stands_out and (is_stated or is_adjacent)):
                    yield from self._value(index, "phrase" in self.words[name])
                elif is_stated and self._ends_clause(index) and (is_capitalised or self.words[index - 1] != "on"):
                    yield index
                is_stated = False
                is_adjacent = False

    def _value(self, start: int, is_phrase: bool) -> Iterator[int]:
        """It runs to its closing quote, through a passphrase's clause, or for as long as there is no common word."""
        is_quoted = self._chunks[start][0] in _QUOTES
        for index in range(start, min(start + _WINDOW, len(self.words))):
            if index > start and not (is_quoted or is_phrase) and self._frequency(index) >= _COMMON_WORD:
                return
            yield index
            if self._ends_clause(index) or self._chunks[index][-1] in _QUOTES:
                return

    def _code(self, name: int) -> Iterator[int]:
        if self._chunks[name][-1] in ",;!?":
            return
        index = name + 1
        while index < min(name + 4, len(self.words)) and (self._is_copula(index) or self.words[index] in _FILLERS):
            index += 1
        # "claim WD 2291"
        first = index
        if index + 1 < len(self.words) and len(self._chunks[index]) <= 2 and self._chunks[index].isupper():
            index += 1
        if index >= len(self.words):
            return
        code = self._bare(index).lstrip("#")
        if len(code) <= 2:
            return
        is_stated = first > name + 1 or self._chunks[index][0] == "#" or self.words[name] in ("no", "number")
        if any(map(str.isdigit, code)):
            is_code = "." not in code and (is_stated or code.isdigit() or not self._modifies_a_noun(index))
        else:
            # Airlines and banks have codes of capitals alone.
            has_form = (code.isupper() and len(code) >= 6) or (is_stated and self.words[index - 1] not in _FILLERS)
            is_code = has_form and code.isalpha() and self._frequency(index) == 0 and first == index
        if is_code:
            yield from range(first, index + 1)
            # "plate AB12 CDE"
            if not self._ends_clause(index) and self._bare(index + 1).isupper() and 1 < len(self.words[index + 1]) < 5:
                yield index + 1

    def _modifies_a_noun(self, index: int) -> bool:
        """As a model's name does in "serial RS232 adapter"."""
        if self._ends_clause(index) or sum(map(str.isdigit, self.words[index])) > 4:
            return False
        following = self._bare(index + 1)
        return following.islower() and not following.endswith("ed") and self._frequency(index + 1) < _FUNCTION_WORD

    def _looks_random(self, chunk: str) -> bool:
        """Unlike "NullPointerException" and "2,4-dichlorophenoxyacetic"."""
        pieces = _PIECE.findall(chunk)
        if not chunk.isascii() or not pieces:
            return False
        if len(pieces) > chunk.count("-") + 4 and len(chunk) < 4 * len(pieces):
            return True
        has_inner_capital = any(part[1:] != part[1:].lower() for part in chunk.translate(_JOINTS_AS_HYPHENS).split("-"))
        return has_inner_capital and any(piece.isalpha() and piece.lower() not in self._zipf for piece in pieces)

    def _looks_like_password(self, chunk: str) -> bool:
        if len(chunk) < 6 or not any(map(str.islower, chunk)):
            return False
        return any(sign.isdigit() or sign in "!#$%*?^" for sign in chunk) and "-" not in chunk

    def _is_copula(self, index: int) -> bool:
        return self._chunks[index] in _COPULAS or self.words[index] in _COPULAS or self._chunks[index] in "是は"

    def _ends_clause(self, index: int) -> bool:
        return index + 1 == len(self.words) or self._chunks[index][-1] in ".,;!?)"

    def _bare(self, index: int) -> str:
        return self._chunks[index].strip(_PUNCTUATION)

    def _frequency(self, index: int) -> float:
        """That of its rarest part, if it has hyphens."""
        return min(self._zipf.get(part, 0) for part in self.words[index].split("-"))
