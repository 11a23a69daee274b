"""Who is measured and why, and a clip of each voice."""

from collections.abc import Sequence
from typing import NamedTuple

from vowelscope.analysis.result import Analysis
from vowelscope.speech.roles import EVIDENCE, NO_VOICES, speaking_times
from vowelscope.study.voices import Heard
from vowelscope.views.markup import clock, render

_MOST_LETTERS = 160


class Clip(NamedTuple):
    title: str
    detail: str
    words: str


def who_is_measured(analysis: Analysis) -> str:
    """One sentence, or none for a recording without audio."""
    if not analysis.has_audio:
        return ""
    count = len(speaking_times(analysis.all_turns()))
    among = f", one of {count} voices," if count > 1 else ""
    return f"{analysis.participant}{among} is measured, because {EVIDENCE[analysis.chosen_by]}."


def about_overlap(analysis: Analysis) -> str:
    seconds = sum(turn.end_s - turn.start_s for turn in analysis.all_turns() if turn.speaker in NO_VOICES)
    return f"Left out: {seconds:.0f} s in which two talk at once, or it is not clear who talks." if seconds >= 1 else ""


def about_held(person: str) -> str:
    return f"The voice is unlike {person}'s at other visits, so this recording is left out of their series."


def voice_clip(heard: Heard, name: str, title: str | None = None) -> tuple[int, Clip]:
    """The turn to play, and its card."""
    voice = next(voice for voice in heard.voices if voice.name == name)
    share = voice.seconds / sum(other.seconds for other in heard.voices)
    text = heard.turns[voice.turn].text
    words = text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS].rsplit(" ", 1)[0] + "…"
    return voice.turn, Clip(title or name, f"{share:.0%} of the speech, {clock(voice.seconds)} min", words)


def clips_view(clips: Sequence[Clip]) -> str:
    """The cards play the clips of the view's own sound, in order."""
    return render("clips", clips=clips)
