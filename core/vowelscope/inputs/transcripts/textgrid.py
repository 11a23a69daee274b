"""Praat's TextGrids, read by Praat: long, short, chronological or binary."""

import parselmouth
from parselmouth.praat import call

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts.tiers import Tier, from_tiers, speaker_and_kind
from vowelscope.inputs.transcripts.types import Transcript


def read_textgrid(file: UserFile) -> Transcript:
    grid = _read_with_praat(file)
    call(grid, "Convert to Unicode")  # phonetic symbols may be typed as backslash codes
    tiers = []
    for number in range(1, call(grid, "Get number of tiers") + 1):
        name = call(grid, "Get tier name", number)
        if call(grid, "Is interval tier", number):
            tiers.append(Tier(name, *speaker_and_kind(name), _intervals(grid, number)))
    return from_tiers(file.name, tiers)


def _read_with_praat(file: UserFile) -> parselmouth.TextGrid:
    unreadable = VowelscopeError(f"{file.name} is not a readable TextGrid; open it in Praat, and save it again.")
    content = file.content if file.content.startswith(b"ooBinaryFile") else f"{file.text.lstrip()}\n".encode()
    if b"TextGrid" not in content[:100]:  # Praat would open any of its other kinds of file
        raise unreadable
    with UserFile(file.name, content).on_disk() as path:
        try:
            grid = parselmouth.read(path)
        except parselmouth.PraatError as error:
            raise unreadable from error
    if not isinstance(grid, parselmouth.TextGrid):
        raise unreadable
    return grid


def _intervals(grid: parselmouth.TextGrid, tier: int) -> list[Span]:
    spans = []
    for number in range(1, call(grid, "Get number of intervals", tier) + 1):
        if label := call(grid, "Get label of interval", tier, number):
            start_s = call(grid, "Get start time of interval", tier, number)
            end_s = call(grid, "Get end time of interval", tier, number)
            spans.append(Span(label, start_s, end_s))
    return spans
