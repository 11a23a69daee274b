"""Files as common programs save them, which lie beside the test data with their right values."""

import pandas as pd
import pytest

from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_matching import Visit
from vowelscope.inputs.label_reading import read_label_tables
from vowelscope.inputs.tables import column_key
from vowelscope.inputs.transcripts import read_transcript


@pytest.fixture
def cases(data):
    if not (data.parent / "cases").is_dir():
        pytest.skip("needs the folder `cases` beside the test data")
    return data.parent / "cases"


def test_each_label_table(cases):
    clean = pd.read_csv(cases / "labels_clean.csv")
    visits = [Visit(name, name) for name in clean["id"]]
    for case in pd.read_csv(cases / "labels.csv").itertuples():
        labels = read_label_tables([UserFile.read(cases / case.file)], visits).labels.values()
        assert [(each.sex, each.date) for each in labels] == list(zip(clean["sex"], clean["date"], strict=True))
        assert " ".join("-" if each.phq is None else str(each.phq) for each in labels) == case.phq, case.file


def test_each_transcript_has_every_word_and_keeps_the_speakers_apart(cases):
    def words(path):
        return [(column_key(word), turn) for turn in read_transcript(path).turns for word in turn.text.split()]

    clean = words(cases / "clean.csv")
    for name in pd.read_csv(cases / "transcripts.csv")["file"]:
        read = words(cases / name)
        assert [word for word, _ in read] == [word for word, _ in clean], name
        pairs = {(turn.speaker, true.speaker) for (_, turn), (_, true) in zip(read, clean, strict=True) if turn.speaker}
        assert len(pairs) == (0 if name in ("whisper_cpp.json", "long_segments.json") else 2), name
