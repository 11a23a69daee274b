"""The vowels of American English, and the ways that transcripts spell them."""

import re
import unicodedata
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
    "IY": Vowel("i", "beat"), "IH": Vowel("ɪ", "bit"), "EY": Vowel("eɪ", "bait"),
    "EH": Vowel("ɛ", "bet"), "AE": Vowel("æ", "bat"), "AA": Vowel("ɑ", "father"),
    "AO": Vowel("ɔ", "bought"), "OW": Vowel("oʊ", "boat"), "UH": Vowel("ʊ", "book"),
    "UW": Vowel("u", "boot"), "AH": Vowel("ʌ", "but"), "ER": Vowel("ɝ", "bird"),
    "AY": Vowel("aɪ", "bite"), "AW": Vowel("aʊ", "bout"), "OY": Vowel("ɔɪ", "boy"),
}  # fmt: skip
VOWEL_CLASSES = ("a", "e", "i", "o", "u", "none")

_FROM_IPA = {vowel.ipa: name for name, vowel in VOWELS.items()} | {
    "ə": "AH", "ɐ": "AH", "ɚ": "ER", "ɜ": "ER", "a": "AA", "ɒ": "AA", "e": "EY", "o": "OW", "ʉ": "UW",
    "ᵻ": "IH", "ɨ": "IH", "ej": "EY", "aj": "AY", "aw": "AW", "ɔj": "OY", "ow": "OW", "əw": "OW", "əʊ": "OW",
    "θ": "TH", "ð": "DH", "ʃ": "SH", "ʒ": "ZH", "tʃ": "CH", "dʒ": "JH", "ŋ": "NG", "ɹ": "R", "ɾ": "T",
    "ʔ": "T", "j": "Y", "h": "HH", "ɡ": "G", "x": "K", "ɬ": "L",
} | {letter: letter.upper() for letter in "bdfgklmnprstvwz"}  # fmt: skip
_IPA_PHONE = re.compile("|".join(sorted(_FROM_IPA, key=len, reverse=True)))
_REDUCED = {"AX": "AH", "IX": "IH", "AXR": "ER", "UX": "UW"}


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
