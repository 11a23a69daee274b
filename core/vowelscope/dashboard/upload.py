"""Adding recordings from the page: files, or a folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard import view_state
from vowelscope.dashboard.intake_panel import show_intake
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.label_form import label_fields
from vowelscope.dashboard.label_tables import choices_for
from vowelscope.dashboard.widgets import user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.label_tables.choices import LabelChoices
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.names import ARCHIVE_SUFFIXES, AUDIO_SUFFIXES
from vowelscope.inputs.workbooks import WORKBOOK_SUFFIXES
from vowelscope.speech.languages import LANGUAGES
from vowelscope.study.intake import Intake, look_through

_SPEAKERS = {
    "": "The participant; ask me if that is not clear",
    "most": "Whoever speaks most",
    "all": "All of it: it is one person",
}

type _Files = Sequence[tuple[str, UploadedFile]]  # each with the name to save it under


class _Upload(NamedTuple):
    files: _Files
    tables: _Files

    @property
    def key(self) -> str:
        return str(hash(tuple(file.file_id for _, file in [*self.files, *self.tables])))


def add_recordings(workspace: Workspace, *, from_folder: bool) -> None:
    round_ = st.session_state.setdefault("upload-round", 0)  # new keys empty the form
    files = _chosen_files(round_, from_folder=from_folder, visitor=workspace.visitor)
    if from_folder:
        labels = Labels()
        tables = st.file_uploader(
            "A table of id, sex, PHQ or group, person and date (optional)",
            accept_multiple_files=True,
            key=f"tables-{round_}",
        )
    else:
        labels = label_fields(Labels(), f"new-{round_}")
        tables = []
    upload = _Upload(files, [(table.name, table) for table in tables])
    is_settled = True
    with st.container():
        if not workspace.visitor and any(_is_sound(name) for name, _ in files):
            is_settled = show_intake(workspace, upload.key, partial(_look_through, workspace, upload), labels)
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Analyse", type="primary", disabled=not files or not is_settled)
        speaker, language = _speaker_and_language()
        st.caption(_promise(workspace))
    if clicked:
        with user_errors():
            _check(workspace, [name for name, _ in files], sum(file.size for _, file in files))
            work = _work(workspace, upload, labels, choices_for(upload.key), speaker, language)
            workspace.start("Analysis", work, settings=upload.key)
            st.session_state["upload-round"] += 1
            view_state.remember(study="own")
            st.rerun()


def _speaker_and_language() -> tuple[str | None, str | None]:
    """They stay as they are for the next upload, so the button says what they are."""
    speaker = st.session_state.get("upload-speaker", "")
    language = st.session_state.get("upload-language", "")
    chosen = [_SPEAKERS[speaker] if speaker else None, LANGUAGES.get(language)]
    with st.popover(", ".join(filter(None, chosen)) or "Speaker and language", key="upload-options"):
        st.radio("Who is measured", _SPEAKERS, format_func=_SPEAKERS.__getitem__, key="upload-speaker")
        st.selectbox(
            "Language",
            ["", *LANGUAGES],
            format_func=lambda code: LANGUAGES.get(code, "Found from the sound"),
            key="upload-language",
            help="Choose English for a strong accent, which can be taken for another language.",
        )
    return speaker or None, language or None


def _chosen_files(round_: int, *, from_folder: bool, visitor: bool) -> _Files:
    if from_folder:
        label = "A folder of recordings or archives, with transcripts of the same names"
    elif visitor:
        label = "A recording, and its transcript if there is one"
    else:
        label = "Recordings or a zip, with their transcripts and a label table if there are any"
    chosen = st.file_uploader(
        label, accept_multiple_files="directory" if from_folder else True, key=f"files-{from_folder}-{round_}"
    )
    return [(file.name, file) for file in chosen]


def _is_sound(name: str) -> bool:
    return name.lower().endswith((*AUDIO_SUFFIXES, *ARCHIVE_SUFFIXES))


def _look_through(workspace: Workspace, upload: _Upload) -> Intake:
    with workspace.study.scratch() as scratch:
        paths = _write(upload.files, scratch / "upload", left_empty=tuple(AUDIO_SUFFIXES))
        return look_through(paths, _write(upload.tables, scratch / "tables"))


def _promise(workspace: Workspace) -> str:
    if workspace.visitor:
        return (
            f"One recording, of up to {limits.VISITOR_AUDIO_S // 60} minutes and {limits.VISITOR_UPLOAD_MB} MB. "
            "It goes to this server, only you see it, and it is deleted when you leave or reload."
        )
    return (
        "Any common audio or video file. Without a transcript, the words are found here; nothing leaves this machine."
    )


def _check(workspace: Workspace, names: Sequence[str], size: int) -> None:
    if not any(map(_is_sound, names)):
        raise VowelscopeError(f"{names[0]} is not a recording; add the audio file, such as a WAV, MP3 or M4A.")
    is_packed = any(name.lower().endswith((*ARCHIVE_SUFFIXES, *WORKBOOK_SUFFIXES, ".docx")) for name in names)
    is_too_much = sum(map(_is_sound, names)) > 1 or len(names) > 2 or size > limits.VISITOR_UPLOAD_MB * 2**20
    if workspace.visitor and (is_packed or is_too_much):
        raise VowelscopeError(
            "The demo takes one recording and its transcript as text, "
            f"up to {limits.VISITOR_UPLOAD_MB} MB; install Vowelscope for more."
        )
    if workspace.visitor and len(workspace.study.ids()) >= limits.VISITOR_RECORDINGS:
        raise VowelscopeError(f"The demo holds {limits.VISITOR_RECORDINGS} recordings per visitor; remove one first.")


def _work(
    workspace: Workspace,
    upload: _Upload,
    labels: Labels,
    choices: LabelChoices,
    speaker: str | None,
    language: str | None,
) -> Callable[[Job], None]:
    def work(job: Job) -> None:
        from vowelscope.analysis.settings import Settings
        from vowelscope.study.batch import analyze_files

        settings = Settings(language=language)
        if workspace.visitor:
            settings = replace(settings, longest_s=limits.VISITOR_AUDIO_S)
        with workspace.study.scratch() as scratch:
            for outcome in analyze_files(
                _write(upload.files, scratch / "upload"),
                workspace.study,
                speaker=speaker,
                labels=labels,
                label_tables=_write(upload.tables, scratch / "tables"),
                choices=choices,
                settings=settings,
                progress=job.progress,
                on_reading=lambda _: None,  # the page has shown it
            ):
                if outcome.analysis:
                    job.recordings.append(outcome.analysis.id)
                elif outcome.error and not outcome.record:  # one that has a record waits on the page for its voice
                    job.errors.append(outcome.error)

    return work


def _write(files: _Files, folder: Path, left_empty: tuple[str, ...] = ()) -> list[Path]:
    """The files and folders at the top. The browser supplies the names, so none may lead out of the folder."""
    written = set()
    for name, file in files:
        parts = [part for part in PureWindowsPath(name).parts if part != ".." and not set(part) & set(":\\/")]
        path = folder.joinpath(*parts)
        if path in written or not parts:
            raise VowelscopeError(f"Two files are named {name}; rename one, or add them one at a time.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"" if name.lower().endswith(left_empty) else file.getbuffer())
        written.add(path)
    return sorted(folder.iterdir()) if files else []
