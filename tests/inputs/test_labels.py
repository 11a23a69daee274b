import pytest

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_matching import Visit
from vowelscope.inputs.label_reading import read_label_tables
from vowelscope.inputs.labels import Labels


def read(tmp_path, text):
    visits = [Visit(name, name) for name in ("007", "8", "1", "2", "409", "a")]
    return read_label_tables([UserFile("labels.csv", text.encode())], visits).labels


def test_a_spreadsheet_as_typed(tmp_path):
    table = read(
        tmp_path,
        "Cohort A\n\nID;Gender;PHQ-9;Person;Date;Group\n007.wav;F;12,0;Ann;31/01/2024;MDD\n8; "
        "male ;n/a;;02/03/2024;Control\n;;;",
    )
    assert table["007"] == Labels("female", 12, "Ann", "2024-01-31", {"group": "mdd"}, phq_version=9)
    assert (table["8"].date, table["8"].depressed) == ("2024-03-02", False)


def test_an_accent_typed_either_way_is_one_person(tmp_path):
    assert {labels.person for labels in read(tmp_path, "id,person\n1,Zo\u00eb\n2,Zoe\u0308").values()} == {"Zoë"}


def test_daic_woz_codes_sex_and_its_score_governs(tmp_path):
    labels = read(tmp_path, "Participant_ID,PHQ8_Binary,PHQ8_Score,Gender\n409,0,10,1")["409"]
    assert (labels.sex, labels.depressed) == ("male", True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,sex\na,1", "ambiguous"),
        ("id,date\na,01/02/2024", "not one clear day"),
        ("id,date\na,March 2024", "not one clear day"),
        ("id,phq\na,31", "0 to 27"),
        ("id,phq\na,-3", "0 to 27"),
        ("id,phq\na,3\nA,4", "other values"),
    ],
)
def test_what_is_unclear_is_not_guessed(tmp_path, text, message):
    with pytest.raises(VowelscopeError, match=message):
        read(tmp_path, text)
