"""Finds the recordings in files, folders and archives, and the transcripts that go with them."""

import hashlib
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.archives import unpack
from vowelscope.inputs.names import ARCHIVE_SUFFIXES, AUDIO_SUFFIXES, TRANSCRIPT_SUFFIXES, recording_id

_PARTICIPANT_ARCHIVE = re.compile(r"\d+_p\.(zip|tar\.gz|tgz|tar)", re.IGNORECASE)
_EDAIC_FILE = re.compile(r"\d+_(P\.tar\.gz|Transcript\.csv)")
_FACE_AND_FEATURE_FILES = re.compile(r"\d+_(clnf|formant|opensmile|openface|bo[av]w|cnn|densenet|vgg)", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    id: str
    audio: Path  # or one participant's archive, which is unpacked only when its turn comes
    transcript: Path | None = None
    covarep: Path | None = None
    speaker: str | None = None

    @property
    def edaic_layout(self) -> bool:
        """By its files' names. DAIC-WOZ has zips, and writes TRANSCRIPT in capitals."""
        return any(_EDAIC_FILE.fullmatch(path.name) for path in (self.audio, self.transcript) if path)

    def stamp(self) -> str:
        """Changes when a file does, and costs no reading."""
        files = [(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in self._files()]
        return hashlib.sha256(repr((self.id, files, self.speaker)).encode()).hexdigest()

    def content_keys(self) -> tuple[str, str]:
        """Digests of the audio alone, and of everything that the result depends on."""
        digests = [file_digest(path) for path in self._files()]
        return digests[0], hashlib.sha256(repr((self.id, digests, self.speaker)).encode()).hexdigest()

    def _files(self) -> list[Path]:
        files = [path for path in (self.audio, self.transcript, self.covarep) if path]
        if missing := next((path for path in files if not path.is_file()), None):
            raise VowelscopeError(f"{missing.name} was not found; check the path {missing}.")
        return files


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_SUFFIXES)


def find_sources(paths: Sequence[Path], scratch: Path) -> tuple[list[Source], list[VowelscopeError]]:
    """The recordings, and what could not be opened. Archives of many recordings are unpacked under `scratch`."""
    problems: list[VowelscopeError] = []
    recordings, texts = [], []
    for path in paths:
        known = len(problems)
        files = list(_expand(path, scratch, problems))
        found = [file for file in files if file.suffix.lower() in AUDIO_SUFFIXES or is_archive(file)]
        if files == [path] and not found and (len(paths) == 1 or not _is_useful(path.name)):
            found = files  # named outright, so the decoder says what is wrong with it
        elif not found and len(problems) == known and files != [path]:
            problems.append(
                VowelscopeError(f"{path.name} holds no recordings; give a folder of audio files or archives.")
            )
        recordings += found
        texts += files
    for folder in {path.parent for path in paths if path in recordings}:
        texts += [file for file in folder.glob("*") if _is_useful(file.name)]
    return _pair(list(dict.fromkeys(recordings)), texts), problems


@contextmanager
def opened(source: Source, scratch: Path) -> Iterator[Source]:
    """The source with its files on disk."""
    if not is_archive(source.audio):
        yield source
        return
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        unpack(source.audio, Path(folder), _is_useful)
        files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
        inside = _pair([file for file in files if file.suffix.lower() in AUDIO_SUFFIXES], files)
        if len(inside) != 1:
            raise VowelscopeError(
                f"{source.audio.name} holds {len(inside)} recordings, not one; unpack it and give the folder."
            )
        yield replace(
            inside[0], id=source.id, speaker=source.speaker, transcript=source.transcript or inside[0].transcript
        )


def _is_useful(name: str) -> bool:
    known = name.lower().endswith((*AUDIO_SUFFIXES, *TRANSCRIPT_SUFFIXES, *ARCHIVE_SUFFIXES))
    return known and not name.startswith((".", "~$")) and not _FACE_AND_FEATURE_FILES.match(name)


def _expand(path: Path, scratch: Path, problems: list[VowelscopeError], unpacked: bool = False) -> Iterator[Path]:
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
            if file.is_file() and _is_useful(file.name) and not hidden:
                yield from _expand(file, scratch, problems, unpacked)
    elif path.is_file() and is_archive(path) and not unpacked and not _PARTICIPANT_ARCHIVE.fullmatch(path.name):
        folder = Path(tempfile.mkdtemp(dir=scratch)) / recording_id(path.name)
        try:
            folder.mkdir()
            unpack(path, folder, _is_useful)
            yield from _expand(folder, scratch, problems, unpacked=True)
        except VowelscopeError as error:
            problems.append(error)
    else:
        yield path


def _pair(recordings: Sequence[Path], files: Iterable[Path]) -> list[Source]:
    """By name: in the recording's folder, or anywhere if no other recording has that name."""
    by_name = defaultdict(list)
    for file in sorted(set(files)):
        if file.suffix.lower() in TRANSCRIPT_SUFFIXES:
            by_name[recording_id(file.name).casefold()].append(file)
    archived = {recording_id(path.name) for path in recordings if is_archive(path)}
    loose = {recording_id(path.name) for path in recordings if path.stem.lower().endswith("_audio")}
    # A participant's archive and its unpacked copy are one recording.
    recordings = [p for p in recordings if not (is_archive(p) and recording_id(p.name) in archived & loose)]
    folders = Counter(name for name, _ in {(recording_id(p.name).casefold(), p.parent) for p in recordings})
    sources = []
    for audio in recordings:
        name = recording_id(audio.name)
        unique = folders[name.casefold()] == 1
        near = [file for file in by_name[name.casefold()] if unique or file.parent == audio.parent]
        near.sort(key=lambda file: (file.parent != audio.parent, TRANSCRIPT_SUFFIXES.index(file.suffix.lower())))
        covarep = next((file for file in near if file.stem.lower().endswith("covarep")), None)
        transcript = next((file for file in near if not file.stem.lower().endswith("covarep")), None)
        sources.append(Source(name if unique else f"{audio.parent.name}-{name}", audio, transcript, covarep))
    return sources
