"""Praat's TextGrids, read by Praat: long, short, chronological or binary."""

import faulthandler

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.workers import start_each
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts.tiers import Tier, from_tiers, speaker_and_kind
from vowelscope.inputs.transcripts.types import Transcript


def read_textgrid(file: UserFile) -> Transcript:
    content = file.content if file.content.startswith(b"ooBinaryFile") else f"{file.text.lstrip()}\n".encode()
    tiers = None
    if b"TextGrid" in content[:100]:  # Praat would open any of its other kinds of file
        with UserFile(file.name, content).on_disk() as path:
            (tiers,) = start_each(_interval_tiers, [(path,)])  # in a worker, for a damaged file can crash Praat
    if tiers is None:
        raise VowelscopeError(f"{file.name} is not a readable TextGrid; open it in Praat, and save it again.")
    return from_tiers(file.name, tiers)


def _interval_tiers(path: str) -> list[Tier] | None:
    import parselmouth
    from parselmouth.praat import call

    def intervals(tier: int) -> list[Span]:
        spans = []
        for number in range(1, call(grid, "Get number of intervals", tier) + 1):
            label = call(grid, "Get label of interval", tier, number)
            if label:
                start_s = call(grid, "Get start time of interval", tier, number)
                end_s = call(grid, "Get end time of interval", tier, number)
                spans.append(Span(label, start_s, end_s))
        return spans

    faulthandler.disable()  # the user gets a sentence about a crash, and not its stack
    try:
        grid = parselmouth.read(path)
        call(grid, "Convert to Unicode")  # phonetic symbols may be typed as backslash codes
        tiers = []
        for tier in range(1, call(grid, "Get number of tiers") + 1):
            name = call(grid, "Get tier name", tier)
            if call(grid, "Is interval tier", tier):
                tiers.append(Tier(name, *speaker_and_kind(name), intervals(tier)))
    except parselmouth.PraatError, parselmouth.PraatFatal, UnicodeError:
        return None
    return tiers
