"""Finds the recordings in files, folders and archives, and the transcripts that go with them."""

import hashlib
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.archives import unpack
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_tables.columns import header_rating
from vowelscope.inputs.label_tables.titles import holds_ids
from vowelscope.inputs.names import ARCHIVE_SUFFIXES, AUDIO_SUFFIXES, TRANSCRIPT_SUFFIXES, exact_id, recording_id
from vowelscope.inputs.tables import TABLE_SUFFIXES, read_tables
from vowelscope.inputs.times import seconds
from vowelscope.inputs.transcripts.table import has_header

_OTHER_DOCUMENTS = (".doc", ".odt", ".pdf", ".rtf", ".pages", ".numbers", ".sav", ".dta")
_TRANSCRIPT_RATING = 100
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
        for path in files:
            if not path.is_file():
                raise VowelscopeError(f"{path.name} was not found; check the path {path}.")
        return files


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_SUFFIXES)


@dataclass(frozen=True)
class Corpus:
    """What became of each file that was handed over."""

    sources: Sequence[Source]
    label_tables: Sequence[Path]
    unused: Sequence[str]  # each file's name, with the reason where that is not plain
    problems: Sequence[VowelscopeError]  # with what could not be opened


def survey(paths: Sequence[Path], scratch: Path, *, transcript: Path | None = None, names_only: bool = False) -> Corpus:
    """Sorts files, folders and archives. `transcript` is that of a single recording.

    Archives of many recordings are unpacked under `scratch`; with `names_only`, their recordings as empty files.
    """
    finder = _Finder(scratch, names_only)
    given = dict.fromkeys(paths)
    for path in given:
        finder.add(path, alone=len(given) == 1)
    recordings = list(dict.fromkeys(finder.recordings))
    beside = _files_beside([path for path in recordings if path in given])
    texts = list(dict.fromkeys([*finder.texts, *beside]))
    tables = _label_tables(finder.texts, _pair(recordings, texts))
    texts = [path for path in texts if path not in tables]
    sources = _pair(recordings, texts)
    if transcript:
        sources = _with_transcript(sources, transcript)
        texts = [path for path in texts if path not in beside]
    else:
        named = [path for path in texts if path in given and path.suffix.lower() in TRANSCRIPT_SUFFIXES]
        if len(sources) == len(named) == 1 and named[0] != sources[0].covarep:
            sources = _with_transcript(sources, named[0])  # these two need not share a name
    if not sources and not finder.problems and paths:
        finder.problems.append(
            VowelscopeError(f"{paths[0].name} is not a recording; add the audio file, such as a WAV, MP3 or M4A.")
        )
    ids = {exact_id(source.audio.name) for source in sources}
    unused = [_why_unused(path, ids) for path in _unpaired(texts, sources)]
    return Corpus(sources, tables, unused + finder.unread, finder.problems)


def _label_tables(texts: Sequence[Path], sources: Sequence[Source]) -> list[Path]:
    """A lone recording may share its name with its table; in a corpus, looking into each transcript costs too much."""
    spare = set(_unpaired(texts, sources))
    suspects = [path for path in dict.fromkeys(texts) if path in spare or len(sources) == 1]
    return [path for path in suspects if _is_label_table(path, beyond_doubt=path not in spare)]


def _with_transcript(sources: Sequence[Source], transcript: Path) -> list[Source]:
    if len(sources) > 1:
        raise VowelscopeError(
            "One transcript cannot serve several recordings; put each beside its audio, with the same name."
        )
    return [replace(source, transcript=transcript) for source in sources]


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


def _is_hidden(parts: Sequence[str]) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) or part in ("Thumbs.db", "desktop.ini") for part in parts)


class _Finder:
    """Walks through folders and archives, and sorts their files by kind."""

    def __init__(self, scratch: Path, names_only: bool) -> None:
        self.names_only = names_only
        self.scratch = scratch
        self.recordings: list[Path] = []
        self.texts: list[Path] = []
        self.unread: list[str] = []
        self.problems: list[VowelscopeError] = []

    def add(self, path: Path, *, alone: bool) -> None:
        is_text = path.suffix.lower() in (*TRANSCRIPT_SUFFIXES, *_OTHER_DOCUMENTS)
        if path.is_dir() or (path.is_file() and is_archive(path)):
            # Beside others, a folder of transcripts is of use too.
            useful: list[Sized] = (
                [self.recordings, self.problems] if alone else [self.recordings, self.problems, self.texts]
            )
            found_before = sum(map(len, useful))
            self._walk(path, unpacked=False)
            if sum(map(len, useful)) == found_before:
                self.problems.append(
                    VowelscopeError(f"{path.name} holds no recordings; give a folder of audio files or archives.")
                )
        elif (is_text or _is_hidden([path.name])) and path.is_file() and not alone:
            self._walk(path, unpacked=False)
        else:
            self.recordings.append(path)  # named outright, so the decoder says what is wrong with it

    def _walk(self, path: Path, *, unpacked: bool) -> None:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                if file.is_file() and not _is_hidden(file.relative_to(path).parts):
                    self._walk(file, unpacked=unpacked)
        elif not self._is_wanted(path.name):
            return
        elif is_archive(path) and not unpacked and not _PARTICIPANT_ARCHIVE.fullmatch(path.name):
            self._unpack(path)
        elif is_archive(path) or path.suffix.lower() in AUDIO_SUFFIXES:
            self.recordings.append(path)
        else:
            self.texts.append(path)

    def _unpack(self, archive: Path) -> None:
        folder = Path(tempfile.mkdtemp(dir=self.scratch)) / recording_id(archive.name)
        try:
            folder.mkdir()
            left_empty = (*AUDIO_SUFFIXES, *ARCHIVE_SUFFIXES) if self.names_only else ()
            unpack(archive, folder, self._is_wanted, left_empty)
            self._walk(folder, unpacked=True)
        except VowelscopeError as error:
            self.problems.append(error)

    def _is_wanted(self, name: str) -> bool:
        """Notes the name if it is not."""
        if not _is_useful(name) and not _is_hidden([name]):
            self.unread.append(_with_advice(name))
        return _is_useful(name)


def _unpaired(texts: Sequence[Path], sources: Sequence[Source]) -> list[Path]:
    paired = {path for source in sources for path in (source.transcript, source.covarep)}
    return [path for path in texts if path not in paired]


def _files_beside(recordings: Sequence[Path]) -> list[Path]:
    """Those that bear a recording's name."""
    ids = {(path.parent, exact_id(path.name)) for path in recordings}
    files = [file for folder in {path.parent for path in recordings} for file in sorted(folder.glob("*"))]
    texts = [file for file in files if file.suffix.lower() in TRANSCRIPT_SUFFIXES]
    others = [file for file in files if file.suffix.lower() in _OTHER_DOCUMENTS]
    return [
        *(file for file in texts if (file.parent, exact_id(file.name)) in ids),
        *(file for file in others if (file.parent, exact_id(file.stem)) in ids),
    ]


def _is_label_table(path: Path, *, beyond_doubt: bool) -> bool:
    """It has a header of labels, and not a transcript's. `id` and `speaker` could be either's."""

    def rating(cells: list[str]) -> int:
        return _TRANSCRIPT_RATING if has_header(cells) else header_rating(cells)

    if path.suffix.lower() not in TABLE_SUFFIXES or path.stem.lower().endswith("covarep"):
        return False
    try:
        tables, _ = read_tables(UserFile.read(path), rating)
    except VowelscopeError:
        return False
    headers = [table.header for table in tables if not has_header(table.header)]
    if beyond_doubt:
        return any(header_rating(["", *(title for title in header if not holds_ids(title))]) for header in headers)
    return any(all(seconds(title) is None for title in header[:2]) for header in headers)  # or it has no header


def _why_unused(path: Path, recording_ids: Collection[str]) -> str:
    if path.suffix.lower() in _OTHER_DOCUMENTS:
        return _with_advice(path.name)
    is_second = exact_id(path.name) in recording_ids
    return f"{path.name} ({'its recording has another transcript' if is_second else 'no recording has its name'})"


def _with_advice(name: str) -> str:
    return f"{name} (save it as DOCX, text or CSV)" if name.lower().endswith(_OTHER_DOCUMENTS) else name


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
