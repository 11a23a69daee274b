"""Random transcripts and label tables, written in each format, read back equal."""

import datetime
import io
import math

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from transcript_files import STAMPED, TIMED, UNTIMED, delimited, xlsx

from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_matching import Visit
from vowelscope.inputs.label_reading import read_label_tables
from vowelscope.inputs.transcripts import Turn, read_transcript

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=20, phases=[Phase.generate])

NAMES = ["Participant", "Speaker 2", "Dr. O'Neil", "iPhone (3)", "Room 2, North (she/her)", "Zoë", "SPEAKER_01", "李"]
WORDS = 'well I’m at the café 42 times 6:30 said: "no" yes, and; R&D 50% ok? start speaker - \'cause'.split()
PLAIN_NAMES = ["Participant", "Investigator", "Mother"]
PLAIN_WORDS = "well I'm at the café yes and no".split()


@st.composite
def conversations(draw, names=NAMES, words=WORDS):
    """Each speaker speaks at least twice."""
    speakers = draw(st.lists(st.sampled_from(names), min_size=2, max_size=3, unique=True))
    order = draw(st.permutations(2 * speakers + draw(st.lists(st.sampled_from(speakers), max_size=6))))
    turns = []
    end_ms = draw(st.integers(500, 4_000_000))
    for speaker in order:
        start_ms = end_ms + draw(st.integers(1, 9000))
        end_ms = start_ms + draw(st.integers(1001, 20_000))
        text = " ".join(["So", *draw(st.lists(st.sampled_from(words), min_size=1, max_size=8))])
        turns.append(Turn(start_ms / 1000, end_ms / 1000, speaker, text))
    return turns


def read_back(name, content):
    transcript = read_transcript(UserFile(name, content))
    return transcript, [turn._replace(start_s=round(turn[0], 6), end_s=round(turn[1], 6)) for turn in transcript.turns]


@pytest.mark.parametrize("name", TIMED)
@seeded
@given(data=st.data())
def test_timed_transcripts(name, data):
    turns = data.draw(conversations(PLAIN_NAMES, PLAIN_WORDS) if name == "a.cha" else conversations())
    transcript, read = read_back(name, TIMED[name](turns))
    assert (transcript.timed, read) == (True, turns)


@pytest.mark.parametrize("name", STAMPED)
@seeded
@given(turns=conversations())
def test_transcripts_with_only_the_second_at_which_each_turn_starts(name, turns):
    transcript, read = read_back(name, STAMPED[name](turns))
    assert transcript.stamped
    assert [(t.start_s, *t[2:]) for t in read] == [(math.floor(t.start_s), *t[2:]) for t in turns]


@pytest.mark.parametrize("name", UNTIMED)
@seeded
@given(turns=conversations())
def test_transcripts_without_times(name, turns):
    transcript, read = read_back(name, UNTIMED[name](turns))
    assert (transcript.timed, [turn[2:] for turn in read]) == (False, [turn[2:] for turn in turns])


@seeded
@given(turns=conversations(), name=st.sampled_from(["teams.vtt", "a.srt", "a.xlsx", "binary.TextGrid", "commas.csv"]))
def test_transcripts_in_memory(turns, name):
    content = TIMED[name](turns)
    for source in (pd.DataFrame(turns), content, io.BytesIO(content)):
        assert read_transcript(source).turns == turns


TABLE_FORMATS = {
    "commas.csv": delimited,
    "excel.csv": lambda rows: delimited(rows, ";", "cp1252"),
    "unicode.txt": lambda rows: delimited(rows, "\t", "utf-16"),
    "a.xlsx": xlsx,
}
TITLES = {
    "id": ["id", "Study ID #", "record_id", "Patient"],
    "sex": ["sex", "Sex (M/F)", "Gender"],
    "date": ["date", "Date of visit", "visit_date"],
    "total": ["PHQ-9 (0-27)", "phq9_total", "PHQ9"],
}
SEXES = {"female": ["F", "female", "Woman"], "male": ["m", "Male"], None: ["", "-9", "unknown"]}
sittings = st.dictionaries(
    st.dates(datetime.date(2001, 1, 1), datetime.date(2039, 12, 31)),
    st.none() | st.lists(st.integers(0, 3), min_size=9, max_size=9),
    min_size=1,
    max_size=3,
)
clinics = st.dictionaries(
    st.from_regex(r"(P|AB-|0)[1-9][0-9]{0,2}", fullmatch=True),
    st.tuples(st.sampled_from(list(SEXES)), sittings),
    min_size=1,
    max_size=5,
)


@pytest.mark.parametrize("name", TABLE_FORMATS)
@settings(seeded, max_examples=50)
@given(clinic=clinics, data=st.data())
def test_label_tables(name, clinic, data):
    """With a row for each file or for each person and date, and with items, a total or both, in any order."""
    title = {role: data.draw(st.sampled_from(titles)) for role, titles in TITLES.items()}
    item_titles = [data.draw(st.sampled_from(["phq{}", "phq9_{}", "PHQ-9 Q{}"]))] * 9
    item_titles = [pattern.format(number) for number, pattern in enumerate(item_titles, 1)]
    scores = data.draw(st.sampled_from([item_titles, [title["total"]], [*item_titles, title["total"]]]))
    header = data.draw(st.permutations([title["id"], title["sex"], title["date"], "Site", *scores]))
    date_format = data.draw(st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y"]))
    by_person = data.draw(st.booleans())
    rows, expected = [], {}
    for person, (sex, days) in clinic.items():
        for day, items in days.items():
            recording = f"{person}_{day}"
            cells = dict(zip(item_titles, items or [""] * 9, strict=True))
            cells[title["id"]] = person if by_person else f"{recording}.wav"
            cells[title["sex"]] = data.draw(st.sampled_from(SEXES[sex]))
            cells[title["date"]] = day.strftime(date_format)
            cells[title["total"]] = sum(items) if items else data.draw(st.sampled_from(["", -1, 999, "NA"]))
            cells["Site"] = "Zürich; north, 2"
            rows.append([cells[column] for column in header])
            expected[recording] = (sex, sum(items) if items else None, day.isoformat())
    file = UserFile(name, TABLE_FORMATS[name]([header, *data.draw(st.permutations(rows))]))
    reading = read_label_tables([file], [Visit(recording, recording) for recording in expected])
    assert {key: (labels.sex, labels.phq, labels.date) for key, labels in reading.labels.items()} == expected
    assert not reading.unmatched_rows
