"""From text as people write it to words that the aligner can say."""

import ctypes
import re
import unicodedata
from functools import cache

import espeakng_loader

from vowelscope.inputs.phonetics import phones_from_ipa

_TAG = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\((?:laugh|sigh|cough|pause|inaudible|unclear)[^()]*\)")
_NUMBER = re.compile(r"(\$)?(\d{1,12}(?:,\d{3})*(?:\.\d+)?)(st\b|nd\b|rd\b|th\b)?")
_SYMBOLS = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "`": "'", "%": " percent ", "&": " and "})
_NOT_WORDS = {"xxx", "xxxx"}
_LONGEST_WORD = 40


def spoken_words(text: str) -> list[str]:
    """Lower-case words, with numbers spelled out and tags and punctuation gone."""
    text = _TAG.sub(" ", text.lower().replace("scrubbed_entry", " ")).translate(_SYMBOLS)
    text = _NUMBER.sub(_spell, re.sub(r"(?<=\d):00\b", "", text))
    text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    words = re.findall(r"[a-z]+(?:'[a-z]+)*", text)
    return [word for word in words if word not in _NOT_WORDS and len(word) <= _LONGEST_WORD]


def _spell(match: re.Match[str]) -> str:
    from num2words import num2words

    dollars, digits, ordinal = match.groups()
    if ordinal and digits.isdigit():
        kind = "ordinal"
    else:
        kind = "year" if re.fullmatch(r"(19|20)\d\d", digits) and not dollars else "cardinal"
    plain = digits.replace(",", "")[:18]
    return f" {num2words(float(plain) if '.' in plain else int(plain), to=kind)} {'dollars ' if dollars else ''}"


def pronounce(word: str) -> list[str]:
    """ARPAbet phones for a word that the dictionary lacks, by eSpeak NG's rules."""
    utf8, ipa = 1, 2
    text = ctypes.c_char_p(word.encode())
    return phones_from_ipa(_espeak().espeak_TextToPhonemes(ctypes.byref(text), utf8, ipa).decode())


@cache
def _espeak() -> ctypes.CDLL:
    no_playback = 2
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    library.espeak_Initialize(no_playback, 0, espeakng_loader.get_data_path().encode(), 0)
    library.espeak_SetVoiceByName(b"en-us")
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library
