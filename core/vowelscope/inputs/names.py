"""From file names to recording ids."""

import re
import unicodedata

AUDIO_SUFFIXES = frozenset(
    ".wav .flac .mp3 .m4a .aac .ogg .oga .opus .webm .mp4 .m4v .mov .mkv .avi .3gp .amr .wma .wmv "
    ".aif .aiff .caf .sph".split()
)
# Best first, where one recording has several.
TRANSCRIPT_SUFFIXES = tuple(".textgrid .eaf .csv .tsv .xlsx .xlsm .xls .ods .vtt .json .srt .txt .lab".split())
ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")

_SUFFIX = "|".join(map(re.escape, [*ARCHIVE_SUFFIXES, *AUDIO_SUFFIXES, *TRANSCRIPT_SUFFIXES]))
_NOT_THE_ID = re.compile(rf"(?:[ _.-](?:audio|transcript|covarep)|(?<=\d)_p)?(?:{_SUFFIX})*$", re.IGNORECASE)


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
