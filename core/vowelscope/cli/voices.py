"""The command that settles whose voice is measured."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from vowelscope.cli.common import open_study, progress_bar, say, study_option

if TYPE_CHECKING:
    from vowelscope.study.store import Study


@click.command()
@click.argument("recording", metavar="[ID]", required=False)
@click.argument("speaker", required=False)
@click.option("--confirm", is_flag=True, help="The measured voice is this person's, even if it sounds unlike them.")
@click.option("--clinician", "clinicians", multiple=True, help="A speaker to know as a clinician from now on.")
@study_option
def voice(
    recording: str | None, speaker: str | None, confirm: bool, clinicians: tuple[str, ...], folder: Path | None
) -> None:
    """List the recordings whose voice needs a look, show one's voices, or measure its SPEAKER."""
    from vowelscope.study.corrections import choose_known_voices, correct_speakers
    from vowelscope.study.voices import confirm_voice

    study = open_study(folder)
    if recording is None:
        if confirm or clinicians:
            raise click.UsageError("Give the id of the recording that you listened to.")
        _list_looks(study)
        return
    decided = []
    if speaker or clinicians or confirm:
        with progress_bar() as progress:
            correct_speakers(study, recording, participant=speaker, clinicians=clinicians or None, progress=progress)
            if confirm:
                confirm_voice(study, recording)
            decided = choose_known_voices(study, progress=progress)
    for name in (recording, *decided):
        _show_voices(study, name)


def _list_looks(study: Study) -> None:
    from vowelscope.study.voices import awaiting_a_look
    from vowelscope.views.voices import about_held

    looks = awaiting_a_look(study)
    for record, reason in looks:
        say(f"{record.id}: {about_held(record.person.code) if reason == 'held' else 'Waits for a choice of voice.'}")
    if not looks:
        say("No recording's voice needs a look.")


def _show_voices(study: Study, recording: str) -> None:
    from vowelscope.study.voices import heard_in, is_held
    from vowelscope.views.markup import clock
    from vowelscope.views.voices import about_held, voice_clip, who_is_measured

    record = study.record(recording)
    heard = heard_in(study, record)
    if record.awaits_voice:
        say(f"{record.id}: Waits for a choice of voice.")
    else:
        say(f"{record.id}: {who_is_measured(study.load(record)) or 'It has no audio.'}")
    if is_held(study, record):
        say(f"{record.id}: {about_held(record.person.code)}")
    for speaker in heard.voices:
        turn, clip = voice_clip(heard, speaker.name)
        words = f": {clip.words}" if clip.words else ""
        say(f"  {clip.title} ({clip.detail}), at {clock(heard.turns[turn].start_s)}{words}")
