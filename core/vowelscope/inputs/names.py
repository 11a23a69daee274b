"""From file names to recording ids."""

import re
import unicodedata
from collections.abc import Sequence

AUDIO_SUFFIXES = frozenset(
    ".wav .flac .mp3 .m4a .aac .ogg .oga .opus .webm .mp4 .m4v .mov .mkv .avi .3gp .amr .wma .wmv "
    ".aif .aiff .caf .sph .mts .m2ts .ts .mpg .mpeg .mp2 .ac3 .mka .m4b .flv".split()
)
# Best first, where one recording has several.
TRANSCRIPT_SUFFIXES = tuple(
    ".textgrid .eaf .cha .csv .tsv .xlsx .xlsm .xls .ods .vtt .json .srt .sbv .docx .txt .lab".split()
)
ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")

_SUFFIX = "|".join(map(re.escape, [*ARCHIVE_SUFFIXES, *AUDIO_SUFFIXES, *TRANSCRIPT_SUFFIXES]))
_KIND_OF_FILE = r"audio|transcript|transcription|covarep|otter_ai|(?<=\.)(?:en|en-us|en-gb|cc)(?=\.(?:vtt|srt))"
_NOT_THE_ID = re.compile(rf"(?:[ _.-]+(?:{_KIND_OF_FILE})|(?<=\d)_p)?(?:{_SUFFIX})*$", re.IGNORECASE)


def recording_id(file_name: str) -> str:
    """301_AUDIO.wav, 301_TRANSCRIPT.csv and 301_P.zip are all 301."""
    name = unicodedata.normalize("NFC", file_name)
    return _NOT_THE_ID.sub("", name, count=1) or name


def exact_id(name: str) -> str:
    """An id without its letter case, or a file's path as such an id."""
    return recording_id(re.split(r"[/\\]", name)[-1]).casefold()


def loose_id(name: str) -> str:
    """Equal for what a spreadsheet makes of one id: it turns 007 into 7 or 7.0."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", exact_id(name))


def listed(names: Sequence[str], *, most: int = 12) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
