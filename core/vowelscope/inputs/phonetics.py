"""The vowels of American English, and the ways that transcripts spell them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """A word or phone in time."""

    label: str
    start_s: float
    end_s: float

    def shifted(self, seconds: float) -> Span:
        return Span(self.label, self.start_s + seconds, self.end_s + seconds)


class Alignment(NamedTuple):
    """Times count from the start of the utterance."""

    words: list[Span]
    vowels: list[Span]
    fit: float = 0.0  # the aligner's acoustic score per frame of speech; text that was not said scores low


class Vowel(NamedTuple):
    ipa: str
    example: str


VOWELS = {
    "IY": Vowel("i", "beat"),
    "IH": Vowel("ɪ", "bit"),
    "EY": Vowel("eɪ", "bait"),
    "EH": Vowel("ɛ", "bet"),
    "AE": Vowel("æ", "bat"),
    "AA": Vowel("ɑ", "father"),
    "AO": Vowel("ɔ", "bought"),
    "OW": Vowel("oʊ", "boat"),
    "UH": Vowel("ʊ", "book"),
    "UW": Vowel("u", "boot"),
    "AH": Vowel("ʌ", "but"),
    "ER": Vowel("ɝ", "bird"),
    "AY": Vowel("aɪ", "bite"),
    "AW": Vowel("aʊ", "bout"),
    "OY": Vowel("ɔɪ", "boy"),
}
VOWEL_CLASSES = ("a", "e", "i", "o", "u", "none")

_OTHER_IPA_SYMBOLS = {
    "AH": "ə ɐ",
    "ER": "ɚ ɜ",
    "AA": "a ɒ",
    "EY": "e ej",
    "OW": "o ow əw əʊ",
    "UW": "ʉ",
    "IH": "ᵻ ɨ",
    "AY": "aj",
    "AW": "aw",
    "OY": "ɔj",
    "TH": "θ",
    "DH": "ð",
    "SH": "ʃ",
    "ZH": "ʒ",
    "CH": "tʃ",
    "JH": "dʒ",
    "NG": "ŋ",
    "R": "ɹ",
    "T": "ɾ ʔ",
    "Y": "j",
    "HH": "h",
    "G": "ɡ",
    "K": "x",
    "L": "ɬ",
}
_FROM_IPA = {
    **{vowel.ipa: name for name, vowel in VOWELS.items()},
    **{symbol: name for name, symbols in _OTHER_IPA_SYMBOLS.items() for symbol in symbols.split()},
    **{letter: letter.upper() for letter in "bdfgklmnprstvwz"},
}
_IPA_PHONE = re.compile("|".join(sorted(_FROM_IPA, key=len, reverse=True)))
_REDUCED = {"AX": "AH", "IX": "IH", "AXR": "ER", "UX": "UW"}
_SAMPA_SYMBOLS = {
    "IY": "i i:",
    "IH": "I 1 I@",
    "EY": "eI",
    "EH": "E e E: e@ E@",
    "AE": "{ {:",
    "AA": "A A: Q a a:",
    "AO": "O O:",
    "OW": "oU @U o o:",
    "UH": "U U@",
    "UW": "u u: }:",
    "AH": "V @ 6",
    "ER": "3 3: 3` 3:r @` @r",
    "AY": "aI AI",
    "AW": "aU AU",
    "OY": "OI oI",
}
_FROM_SAMPA = {symbol: vowel for vowel, symbols in _SAMPA_SYMBOLS.items() for symbol in symbols.split()}
_ONLY_IN_SAMPA = re.compile(r"[{@].?|3[:`]|[AO]:|[ae]I|[ao]U|OI|[EIUQ]")


def with_sampa_converted(phones: Sequence[Span]) -> list[Span]:
    """A tier's vowels in ARPAbet, if it is in SAMPA as WebMAUS writes it. One label cannot tell: V is in both."""
    symbols = [phone.label.strip().strip("\"'%") for phone in phones]
    if not all(map(str.isascii, symbols)) or not any(map(_ONLY_IN_SAMPA.fullmatch, symbols)):
        return list(phones)
    return [
        phone._replace(label=_FROM_SAMPA.get(symbol, symbol)) for phone, symbol in zip(phones, symbols, strict=True)
    ]


def phones_from_ipa(ipa: str) -> list[str]:
    """ARPAbet phones; stress, length and other marks are dropped."""
    decomposed = unicodedata.normalize("NFD", ipa)
    letters = "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Lm"))
    return [_FROM_IPA[phone] for phone in _IPA_PHONE.findall(letters)]


def vowel_of(label: str) -> str | None:
    """The ARPAbet vowel that a phone tier's label stands for, whether it is ARPAbet or IPA."""
    name = re.sub(r"\d?(_[BIES])?$", "", label.strip().upper())
    name = _REDUCED.get(name, name)
    if name in VOWELS:
        return name
    phones = phones_from_ipa(label.strip())
    return phones[0] if len(phones) == 1 and phones[0] in VOWELS and not label.isupper() else None


def class_of(vowel: str) -> int:
    """Index into VOWEL_CLASSES: Feng & Chaspari group vowels by their ARPAbet name's first letter."""
    return VOWEL_CLASSES.index(vowel[0].lower())
