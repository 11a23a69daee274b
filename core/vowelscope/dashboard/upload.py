"""Adding recordings from the page: files, a folder, or the microphone."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path, PureWindowsPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard import view_state
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.label_form import label_fields
from vowelscope.dashboard.widgets import user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.names import ARCHIVE_SUFFIXES, AUDIO_SUFFIXES, TRANSCRIPT_SUFFIXES
from vowelscope.inputs.tables import WORKBOOK_SUFFIXES

_WAYS = ("Files", "Folder", "Microphone")


def add_recordings(workspace: Workspace) -> None:
    round_ = st.session_state.setdefault("upload-round", 0)  # new keys empty the form
    way = st.segmented_control(
        "Add from",
        _WAYS[::2] if workspace.visitor else _WAYS,
        default=_WAYS[0],
        required=True,
        label_visibility="collapsed",
    )
    files: list[tuple[str, UploadedFile]] = []
    if way == "Microphone":
        if recorded := st.audio_input("Record a minute or more of speech", key=f"microphone-{round_}"):
            files = [(f"recorded-{datetime.now():%Y-%m-%d-%H%M%S}.wav", recorded)]
    else:
        label = (
            "A recording, and its transcript if there is one"
            if way == "Files"
            else "A folder of recordings or archives, with transcripts of the same names"
        )
        chosen = st.file_uploader(
            label, accept_multiple_files="directory" if way == "Folder" else True, key=f"{way}-{round_}"
        )
        files = [(file.name, file) for file in chosen or ()]
    if way == "Folder":
        labels, tables = (
            Labels(),
            st.file_uploader(
                "A table of id, sex, PHQ or group, person and date (optional)",
                accept_multiple_files=True,
                key=f"tables-{round_}",
            ),
        )
    else:
        labels, tables = label_fields(Labels(), f"new-{round_}"), []
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Analyse", type="primary", disabled=not files)
        st.caption(_promise(workspace))
    if clicked:
        with user_errors():
            _check(workspace, [name for name, _ in files], sum(file.size for _, file in files))
            work = partial(_work, workspace, files, [(table.name, table) for table in tables or ()], labels)
            workspace.start("Analysis", work(None)).with_speaker = work
            st.session_state["upload-round"] += 1
            view_state.remember(study="own")
            st.rerun()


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
    audio, archives, workbooks = (
        sum(name.lower().endswith(tuple(kinds)) for name in names)
        for kinds in (AUDIO_SUFFIXES, ARCHIVE_SUFFIXES, WORKBOOK_SUFFIXES)
    )
    if not audio and not archives:
        raise VowelscopeError(f"{names[0]} is not a recording; add the audio file, such as a WAV, MP3 or M4A.")
    if workspace.visitor and (
        archives or workbooks or audio > 1 or len(names) > 2 or size > limits.VISITOR_UPLOAD_MB * 2**20
    ):
        raise VowelscopeError(
            "The demo takes one recording and its transcript as text, "
            f"up to {limits.VISITOR_UPLOAD_MB} MB; install Vowelscope for more."
        )
    if workspace.visitor and len(workspace.study.ids()) >= limits.VISITOR_RECORDINGS:
        raise VowelscopeError(f"The demo holds {limits.VISITOR_RECORDINGS} recordings per visitor; remove one first.")


def _work(
    workspace: Workspace,
    files: Sequence[tuple[str, UploadedFile]],
    tables: Sequence[tuple[str, UploadedFile]],
    labels: Labels,
    speaker: str | None,
) -> Callable[[Job], None]:
    def work(job: Job) -> None:
        from vowelscope.analysis.settings import Settings
        from vowelscope.study.batch import analyze_files

        settings = Settings(longest_s=limits.VISITOR_AUDIO_S) if workspace.visitor else Settings()
        with workspace.study.scratch() as scratch:
            paths, table_paths = _write(files, scratch / "upload"), _write(tables, scratch / "tables")
            texts = [
                path
                for path in paths
                if path.suffix.lower() in TRANSCRIPT_SUFFIXES and path.parent == scratch / "upload"
            ]
            transcript = texts[0] if len(paths) == 2 and len(texts) == 1 else None  # the two need not share a name
            for outcome in analyze_files(
                [scratch / "upload"],
                workspace.study,
                transcript=transcript,
                speaker=speaker,
                labels=labels,
                label_tables=table_paths,
                settings=settings,
                progress=job.progress,
            ):
                job.errors += [outcome.error] if outcome.error else []
                job.recordings += [outcome.analysis.id] if outcome.analysis else []

    return work


def _write(files: Sequence[tuple[str, UploadedFile]], folder: Path) -> list[Path]:
    """The browser supplies the names, so none may lead out of the folder."""
    paths: list[Path] = []
    for name, file in files:
        parts = [part for part in PureWindowsPath(name).parts if part != ".." and not set(part) & set(":\\/")]
        path = folder.joinpath(*parts)
        if path in paths or not parts:
            raise VowelscopeError(f"Two files are named {name}; rename one, or add them one at a time.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.getbuffer())
        paths.append(path)
    return paths
