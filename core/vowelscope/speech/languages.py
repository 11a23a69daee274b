"""The languages that Whisper knows, by code or by English name."""

from vowelscope.common.errors import VowelscopeError

ENGLISH = "en"
_CODES_AND_NAMES = """
    af Afrikaans, sq Albanian, am Amharic, ar Arabic, hy Armenian, as Assamese, az Azerbaijani, ba Bashkir,
    eu Basque, be Belarusian, bn Bengali, bs Bosnian, br Breton, bg Bulgarian, my Burmese, ca Catalan, zh Chinese,
    hr Croatian, cs Czech, da Danish, nl Dutch, en English, et Estonian, fo Faroese, fi Finnish, fr French,
    gl Galician, ka Georgian, de German, el Greek, gu Gujarati, ht Haitian Creole, ha Hausa, haw Hawaiian,
    he Hebrew, hi Hindi, hu Hungarian, is Icelandic, id Indonesian, it Italian, ja Japanese, jw Javanese,
    kn Kannada, kk Kazakh, km Khmer, ko Korean, lo Lao, la Latin, lv Latvian, ln Lingala, lt Lithuanian,
    lb Luxembourgish, mk Macedonian, mg Malagasy, ms Malay, ml Malayalam, mt Maltese, mi Maori, mr Marathi,
    mn Mongolian, ne Nepali, no Norwegian, nn Nynorsk, oc Occitan, ps Pashto, fa Persian, pl Polish, pt Portuguese,
    pa Punjabi, ro Romanian, ru Russian, sa Sanskrit, sr Serbian, sn Shona, sd Sindhi, si Sinhala, sk Slovak,
    sl Slovenian, so Somali, es Spanish, su Sundanese, sw Swahili, sv Swedish, tl Tagalog, tg Tajik, ta Tamil,
    tt Tatar, te Telugu, th Thai, bo Tibetan, tr Turkish, tk Turkmen, uk Ukrainian, ur Urdu, uz Uzbek,
    vi Vietnamese, cy Welsh, yi Yiddish, yo Yoruba
"""
LANGUAGES = dict(entry.strip().split(" ", 1) for entry in _CODES_AND_NAMES.split(","))


def language_code(language: str | None) -> str | None:
    """The code of "de", "de-AT" or "German". None and "auto" leave it to Whisper; anything else is refused."""
    wanted = (language or "auto").strip().casefold().replace("_", "-").partition("-")[0]
    if wanted == "auto":
        return None
    for code, name in LANGUAGES.items():
        if wanted in (code, name.casefold()):
            return code
    raise VowelscopeError(
        f"Whisper knows no language {language}; give a code such as en, de or es, or an English name."
    )
