"""One recording on its way into a study.

Its analysis takes a while, and meanwhile the user may edit, correct or remove the recording, or add it a second time.
So each step looks at the study afresh, inside the transaction that writes.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Provenance
from vowelscope.analysis.waiting import Waiting
from vowelscope.common.errors import RemovedError, SpeakerChoiceError, VowelscopeError
from vowelscope.inputs.labels import Labels
from vowelscope.speech.voice_prints import KnownVoices
from vowelscope.study.copies import copies_of
from vowelscope.study.edits import merged
from vowelscope.study.filing import added_to, check_sex, person_for, relabel
from vowelscope.study.rescoring import refresh
from vowelscope.study.revising import revise
from vowelscope.study.store import Record, Study
from vowelscope.study.store.register import folded
from vowelscope.study.voices import is_held, known_voices, take_prints


class Outcome(NamedTuple):
    """Of one file: its analysis as it is stored, or its error. `fresh` is false where the study had it already.

    One that has both an error and a record waits in the study for a choice of voice.
    """

    analysis: Analysis | None = None
    error: VowelscopeError | None = None
    fresh: bool = True
    record: Record | None = None
    held: bool = False  # its voice is unlike its person's at other visits


class Arrival:
    def __init__(
        self,
        study: Study,
        name: str,
        typed: Labels = Labels(),
        row_for: Callable[[str], Labels] = lambda _: Labels(),
        *,
        again: bool = False,
    ) -> None:
        """`row_for` gives what the label tables say of it, once its id in the study is known."""
        self._study = study
        self._name = name
        self._typed = typed
        self._row_for = row_for
        self._again = again
        self._namesakes = study.register.from_files_named(name)  # as they stood when the work was asked for
        self._target: Record | None = None  # the stored recording that this one is, as it was last seen
        self._is_preview = False

    def is_done(self, provenance: Provenance) -> bool:
        """Before the work: whether the study has this very result. Raises where the recording may not be added."""
        with self._study.reading():
            self._target = self._stored_copy(provenance)
            if self._target:
                return self._has_result(self._target, provenance)
            labels = self._labels(self._study.register.free_name(self._name))
            person = self._study.register.person(labels.person) if labels.person else None
            if person:
                check_sex(person, self._name, labels)
            return False

    def known_voices(self) -> KnownVoices:
        """Of the person that it is given as, and of the study's clinicians."""
        study = self._study
        code = self._labels(self._target.id if self._target else study.register.free_name(self._name)).person
        person = study.register.person(code) if code else self._target.person if self._target else None
        if person:
            visits = [visit for visit in study.register.of_person(person) if not visit.awaits_voice]
            take_prints(study, [visit for visit in visits if not study.analyses.overview(visit).voice_print])
        return known_voices(study, person)

    def wait(self, waiting: Waiting) -> Outcome:
        """Stores a recording whose participant is not known, but never in place of an analysis."""
        study = self._study
        error = SpeakerChoiceError(waiting.question, tuple(voice.name for voice in waiting.voices))
        with study.writing():
            seen = self._target or self._stored_copy(waiting.provenance)
            if seen and not study.record(seen).awaits_voice:
                return Outcome(error=error)
            record = self._relabelled(seen) if seen else self._file(waiting.provenance, waiting.duration_s)
            study.register.set_provenance(record, waiting.provenance)
            study.voices.put_waiting(record, waiting)
            return Outcome(error=error, record=study.record(record))

    def preview(self, analysis: Analysis) -> None:
        """Stores all that needs no words, but never in place of an earlier analysis."""
        with self._study.writing():
            if self._target is None and self._stored_copy(analysis.provenance) is None:
                self._target = self._add(analysis)
                self._is_preview = True

    def abandon(self) -> None:
        """Takes the preview back, unless it has been analysed by other means since."""
        if self._target and self._is_preview:
            with suppress(RemovedError), self._study.writing():
                record = self._study.record(self._target)
                if record.revision == self._target.revision:
                    self._study.remove(record)

    def finish(
        self, analysis: Analysis, sources: tuple[str, ...] = (), covarep: Mapping[str, float] | None = None
    ) -> Outcome:
        """`sources` are the keys by which a later batch knows that these files are done."""
        study = self._study
        with study.writing():
            seen = self._target or self._stored_copy(analysis.provenance)
            if seen is None:
                record = self._add(analysis)
            elif self._has_result(study.record(seen), analysis.provenance):
                return self._done_before(seen, sources)
            else:
                record = self._replace(seen, analysis)
            study.register.forget_sources(record)
            if not analysis.awaits_words:
                study.register.add_sources(record, sources)
            study.frames.put(record, "covarep", pd.DataFrame([covarep] if covarep else []))
            outcome = self._stored(record, fresh=True)
        self._is_preview = False
        return outcome

    def skip(self, sources: tuple[str, ...]) -> Outcome:
        """For files that are done: only their labels may be new."""
        with self._study.writing():
            known = (self._study.register.from_source(key) for key in sources)
            seen = self._target or next(filter(None, known), None)
            if seen is None:
                raise RemovedError(self._name)
            self._check_same_visit(seen)
            return self._done_before(seen, sources)

    def _done_before(self, seen: Record, sources: tuple[str, ...]) -> Outcome:
        record = self._relabelled(seen)
        self._study.register.add_sources(record, sources)
        return self._stored(record, fresh=False)

    def _stored(self, seen: Record, *, fresh: bool) -> Outcome:
        record = self._study.record(seen)
        return Outcome(self._study.load(record), fresh=fresh, record=record, held=is_held(self._study, record))

    def _add(self, analysis: Analysis) -> Record:
        record = self._file(analysis.provenance, analysis.duration_s)
        code = record.person.code
        if not record.person.named and code != record.id:
            notice = f"No person was given, so this is not {record.id}'s but {code}'s; edit it if they are one."
            analysis = replace(analysis, notices=[*analysis.notices, notice])
        revise(self._study, record, analysis)
        return self._study.record(record)

    def _file(self, provenance: Provenance, duration_s: float) -> Record:
        study = self._study
        name = study.register.free_name(self._name)
        labels = self._labels(name)
        known = study.register.person(labels.person) if labels.person else None
        earlier_visits = study.register.of_person(known) if known else []
        record = study.register.add(self._name, person_for(study, name, labels), labels, provenance, duration_s)
        refresh(study, earlier_visits)
        return record

    def _replace(self, seen: Record, analysis: Analysis) -> Record:
        if self._study.record(seen).revision != seen.revision:
            raise VowelscopeError(
                f"{seen.id} was corrected or analysed while this analysis ran, and stays as it is; "
                "add it again to replace that."
            )
        record = self._relabelled(seen)
        revise(self._study, record, analysis)
        return record

    def _relabelled(self, seen: Record) -> Record:
        """What the user has edited since the recording was seen stays."""
        record = self._study.record(seen)
        wanted = added_to(self._study, seen, self._labels(seen.id))
        labels, _ = merged(seen.labels, wanted, record.labels)
        relabel(self._study, [(record, labels)])
        return self._study.record(seen)

    def _labels(self, name: str) -> Labels:
        return self._typed.updated(self._row_for(name))

    def _has_result(self, record: Record, provenance: Provenance) -> bool:
        known = record.provenance.sound or not provenance.sound  # format 1 did not record the transcript
        same = bool(known) and not record.awaits_voice and record.provenance.request == provenance.request
        return same and not self._again and not self._study.load(record).awaits_words

    def _stored_copy(self, provenance: Provenance) -> Record | None:
        copies = copies_of(self._study, provenance)
        if not copies:
            self._check_not_removed(provenance)
            return None
        own_name = [copy for copy in copies if self._name.casefold() in (copy.file_id.casefold(), copy.id.casefold())]
        if not own_name:
            raise VowelscopeError(
                f"{self._name} is the same recording as {copies[0].id}, which the study holds, so it was not added; "
                "check that it is the right file."
            )
        self._check_same_visit(own_name[0])
        return own_name[0]

    def _check_not_removed(self, provenance: Provenance) -> None:
        for namesake in self._namesakes:
            if namesake.provenance.file == provenance.file:
                self._study.record(namesake)

    def _check_same_visit(self, record: Record) -> None:
        """A file that comes again as another visit is far more likely the wrong file than a correction."""
        person = self._labels(record.id).person
        other_person = person and record.person.named and folded(person) != folded(record.person.code)
        other_day = self._typed.date and record.labels.date and self._typed.date != record.labels.date
        if other_person or other_day:
            visit = f"{record.person.code}'s visit" + (f" of {record.labels.date}" if record.labels.date else "")
            raise VowelscopeError(
                f"{self._name} is in the study already, as {visit}, which stays as it is; "
                "check the file, or correct that visit on the Speakers page or with `vowelscope label`."
            )
