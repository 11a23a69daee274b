"""Random runs of adding, labelling, annotating, removing, cancelling and changing model, against a plain model."""

import shutil
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from made_up_people import add_made_up_people, made_up_analysis

import vowelscope
from vowelscope import Labels, Study, VowelscopeError
from vowelscope.common.errors import CancelledError
from vowelscope.networks.card import read_card
from vowelscope.networks.catalogue import bundled_card
from vowelscope.study.arrival import Arrival

UTTERANCES = 3
NAMES = st.sampled_from(["a", "b", "01", "001"])
PEOPLE = st.sampled_from([None, "x", "y"])
PHQS = st.sampled_from([None, 0, 17])
SOUNDS = st.integers(100, 104)


@dataclass
class Expected:
    file_id: str
    sound: int
    person: str | None
    phq: int | None
    notes: dict[int, str] = field(default_factory=dict)
    excluded: set[int] = field(default_factory=set)


def refused_if(condition):
    return pytest.raises(VowelscopeError) if condition else nullcontext()


class Edits(RuleBasedStateMachine):
    """Records and uploads stay in their bundles when they go out of date, as they do in a second tab."""

    records = Bundle("records")
    uploads = Bundle("uploads")

    def __init__(self, trained):
        super().__init__()
        self.study = Study(tempfile.mkdtemp())
        self.trained = trained
        self.model = bundled_card().id
        self.expected = {}
        self.unfinished = set()

    def teardown(self):
        shutil.rmtree(self.study.folder)

    @initialize(target=records)
    def first_recording(self):
        record = Arrival(self.study, "a").finish(made_up_analysis(100, utterances=UTTERANCES)).record
        self.expected[record.key] = Expected("a", 100, None, None)
        return record

    @rule(target=uploads, name=NAMES, sound=SOUNDS, person=PEOPLE, phq=PHQS)
    def start_upload(self, name, sound, person, phq):
        arrival = Arrival(self.study, name, Labels(phq=phq, person=person))
        analysis = made_up_analysis(sound, utterances=UTTERANCES)
        twin = next((held for held in self.expected.values() if held.sound == sound), None)
        if twin:
            other_person = person and twin.person and person != twin.person
            with refused_if(twin.file_id != name or other_person):
                arrival.is_done(analysis.provenance)
            return None
        arrival.preview(replace(analysis, awaits_words=True))
        (key,) = {record.key for record in self.study.register.all()} - self.expected.keys()
        self.expected[key] = Expected(name, sound, person, phq)
        self.unfinished.add(key)
        return arrival, analysis, key

    @rule(upload=uploads, cancel=st.booleans())
    def end_upload(self, upload, cancel):
        if upload is None or upload[2] not in self.unfinished:
            return
        arrival, analysis, key = upload
        self.unfinished.remove(key)
        if cancel:
            arrival.abandon()
            self.expected.pop(key, None)
        else:
            with refused_if(key not in self.expected):
                arrival.finish(analysis)

    @rule(target=records, record=records, position=st.integers(0, 3))
    def look(self, record, position):
        held = self.study.register.all()
        return held[position % len(held)] if held else record

    @rule(record=records, label=st.one_of(st.tuples(st.just("phq"), PHQS), st.tuples(st.just("person"), PEOPLE)))
    def label(self, record, label):
        name, wanted = label
        held, seen = self.expected.get(record.key), getattr(record.labels, name)
        refused = held is None or (wanted != seen and getattr(held, name) not in (seen, wanted))
        with refused_if(refused):
            vowelscope.set_labels(self.study, record, replace(record.labels, **{name: wanted}))
        if not refused and wanted != seen:
            setattr(held, name, wanted)

    @rule(record=records, row=st.integers(0, UTTERANCES - 1), note=st.sampled_from(["", "n"]), excluded=st.booleans())
    def annotate(self, record, row, note, excluded):
        held = self.expected.get(record.key)
        refused = held is None or (excluded and len(held.excluded | {row}) == UTTERANCES)
        with refused_if(refused):
            vowelscope.annotate(self.study, record, row, note=note, excluded=excluded)
        if not refused:
            held.notes[row] = note
            held.excluded = held.excluded | {row} if excluded else held.excluded - {row}

    @rule(record=records)
    def remove(self, record):
        held = self.expected.get(record.key)
        refused = held is None or (held.person, held.phq) != (record.labels.person, record.labels.phq)
        with refused_if(refused):
            self.study.remove(record)
        if not refused:
            del self.expected[record.key]

    @rule(trained=st.booleans(), cancel_at=st.sampled_from([None, 0, 1]))
    def change_model(self, trained, cancel_at):
        reports = []

        def progress(*_):
            if len(reports) == cancel_at:
                raise CancelledError
            reports.append(None)

        cancelled = cancel_at is not None and cancel_at < len(self.expected)
        with refused_if(cancelled):
            vowelscope.use_model(self.study, self.trained if trained else None, progress=progress)
        if not cancelled:
            self.model = (read_card(self.trained) if trained else bundled_card()).id

    @invariant()
    def the_study_holds_what_is_expected(self):
        records = self.study.register.all()
        assert {record.key for record in records} == self.expected.keys()
        assert len({r.person.key for r in records}) == len({e.person or key for key, e in self.expected.items()})
        assert self.study.card().id == self.model
        for record in records:
            held, analysis = self.expected[record.key], self.study.load(record)
            assert (record.labels.person, record.labels.phq) == (held.person, held.phq)
            assert (analysis.embeddings == made_up_analysis(held.sound, utterances=UTTERANCES).embeddings).all()
            assert analysis.utterances["note"].tolist() == [held.notes.get(row, "") for row in range(UTTERANCES)]
            assert set(range(UTTERANCES)) - set(analysis.kept) == held.excluded
            assert analysis.awaits_words == (record.key in self.unfinished)
            assert analysis.scoring.model == self.model
            if self.model != bundled_card().id:
                assert set(analysis.contributions["utterance"]) == (
                    set(analysis.kept) if len(held.excluded) < 2 else set()
                )


def test_interleaved_edits(study, tmp_path):
    add_made_up_people(study, 8)
    trained = vowelscope.train(study, tmp_path / "model", sizes=[2], folds=2, seeds=1, recipe="paper")
    quick = settings(
        max_examples=12,
        stateful_step_count=25,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Edits(trained), settings=quick)
