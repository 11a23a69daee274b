"""Label tables as people and programs save them."""

import io
import zipfile

import openpyxl
import pytest

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_matching import Visit
from vowelscope.inputs.label_reading import read_label_tables
from vowelscope.inputs.label_tables.choices import LabelChoices, LabelQuestionError
from vowelscope.inputs.labels import Labels

ITEMS = "3,2,1,0,3,2,1,2,3"  # 17, or 14 without the ninth
DAIC_ITEMS = "NoInterest Depressed Sleep Tired Appetite Failure Concentrating Moving".split()


def reading(content, names=("a", "b"), name="labels.csv", **choices):
    file = UserFile(name, content.encode() if isinstance(content, str) else content)
    visits = [Visit(visit, visit) if isinstance(visit, str) else visit for visit in names]
    return read_label_tables([file], visits, LabelChoices(**choices))


def read(content, **settings):
    return reading(content, **settings).labels


def numbered(pattern, count=9):
    return ",".join(pattern.format(number) for number in range(1, count + 1))


def workbook(hidden=(), strays=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for line in text.splitlines():
            sheet.append(line.split(","))
    for cell in strays:
        sheet[cell] = "x"
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_spreadsheet_as_typed():
    table = read(
        "Cohort A\nDate:;2024\n\nID;Gender;PHQ-9;Person;Date;Group\n007.wav;F;12,0;Ann;31/01/2024;MDD\n"
        "8; male ;n/a;;02/03/2024;Control\n;;;",
        names=("007", "8"),
    )
    assert table["007"] == Labels("female", 12, "Ann", "2024-01-31", {"group": "mdd"}, phq_version=9)
    assert (table["8"].date, table["8"].depressed) == ("2024-03-02", False)


def test_an_accent_typed_either_way_is_one_person():
    assert {labels.person for labels in read("id,person\na,Zo\u00eb\nb,Zoe\u0308").values()} == {"Zoë"}


def test_daic_woz_codes_sex_and_its_score_governs():
    labels = read("Participant_ID,PHQ8_Binary,PHQ8_Score,Gender\na,0,10,1")["a"]
    assert (labels.sex, labels.depressed) == ("male", True)


@pytest.mark.parametrize(
    "pattern",
    [
        "phq{}",
        "PHQ_{}",
        "phq9_{}",
        "PHQ-9 Q{}",
        "PHQ item {}",
        "phq9_q{}",
        "phq0{}",
        "phq90{}",
        "PHQ9.{} (0-3)",
        "phq9{}",
    ],
)
@pytest.mark.parametrize("total", [None, "Total", "phq9_total", "PHQ-9 score (0-27)", "sum"])
def test_items_are_summed_and_never_taken_for_the_total(pattern, total):
    header, row = f"id,{numbered(pattern)}", f"a,{ITEMS}"
    labels = read(f"{header},{total}\n{row},17" if total else f"{header}\n{row}")["a"]
    assert (labels.phq, labels.phq_version) == (17, 9)


@pytest.mark.parametrize(
    ("header", "row", "score", "version"),
    [
        (numbered("phq{}", 8), ITEMS[:-2], 14, 8),
        (numbered("phq8_{}", 8), ITEMS[:-2], 14, 8),
        (",".join(f"PHQ8_{item}" for item in DAIC_ITEMS), ITEMS[:-2], 14, 8),
        (",".join(f"PHQ_8{item}" for item in DAIC_ITEMS) + ",PHQ_8Total", ITEMS[:-2] + ",14", 14, 8),
        (",".join(f"phq9{letter}" for letter in "abcdefghi"), ITEMS, 17, 9),
        (numbered("phq{}") + ",PHQ-9", ITEMS + ",17", 17, 9),
        (numbered("phq{}") + ",PHQ-9", "0,0,0,0,0,0,0,1,1,2", 2, 9),
        (numbered("phq{}") + ",phq8_total", ITEMS + ",14", 14, 8),
        (numbered("phq{}", 10), ITEMS + ",1", 17, 9),
        (numbered("phq9_{}") + ",phq9_difficulty,gad7_total", ITEMS + ",2,9", 17, 9),
        (numbered("phq{}") + ",total", ITEMS + ",", 17, 9),
        (numbered("phq{}"), "Nearly every day,Several days," + "Not at all," * 6 + "More than half the days", 6, 9),
        (numbered("phq{}"), "3,2,1,0,3,,1,2,3", None, None),
        (numbered("phq{}"), "3,2,1,0,3,-9,1,2,3", None, None),
        ("phq1,phq2,phq8,phq9", "1,1,2,3", None, None),
        ("PHQ-2,PHQ-15", "4,20", None, None),
        ("phq9_suicide", "2", None, None),
        ("PHQ-9 (item 9)", "2", None, None),
        ("phq9 (0-3)", "2", None, None),
        ("PHQ-9 (≥10)", "1", None, None),
        (numbered("PHQ9[SQ00{}]"), ITEMS, 17, 9),
        ("phq9_item9,phq9", "2,20", 20, 9),
        ("PHQ-9,PHQ-9 severity,PHQ-9 date", "12/27,moderate,2026-01-01", 12, 9),
        ("Depression (PHQ-8)", "12 (moderate)", 12, 8),
        ("Baseline PHQ9", "12", 12, 9),
        ("PHQ (0-24)", "12", 12, 8),
        ("phq", "12", 12, None),
    ],
)
def test_the_score_and_its_version(header, row, score, version):
    labels = read(f"id,{header}\na,{row}")["a"]
    assert (labels.phq, labels.phq_version) == (score, version)


def test_a_total_counts_before_its_items_and_the_difference_is_told():
    result = reading(f"id,{numbered('phq{}')},phq_total\na,{ITEMS},18")
    assert result.labels["a"].phq == 18
    assert "18, not 17 (line 2)" in str(result)


@pytest.mark.parametrize(
    "header",
    [
        "Study ID #,Sex (M/F),PHQ-9 (0-27),Date of visit",
        "Pt. No.,Gender:,PHQ 9 Total Score,Visit Date (YYYY-MM-DD)",
        "participantId,SexAtBirth,PHQ9Total,interviewDate",
        "record_id,demo_sex,phq9_score,assessment_date",
        "File name,M/F,Total PHQ-9 /27,Recorded on",
        "Subject #,What is your sex?,Patient Health Questionnaire-9,Session date*",
    ],
)
def test_headers_as_people_type_them(header):
    labels = read(f"{header},Date of birth,Interviewer sex\na,F,22,2026-03-31,1970-01-01,M")["a"]
    assert (labels.sex, labels.phq, labels.date) == ("female", 22, "2026-03-31")


@pytest.mark.parametrize(
    "table",
    [
        "id,Sex (1=M; 2=F)\na,2\nb,1",
        "id,Sex [0 = female; 1 = male]\na,0\nb,1",
        "id,Gender (F=1/M=2)\na,1\nb,2",
        "id,female\na,1\nb,0",
        'id,sex\na,"2, Female"\nb,"1, Male"',
    ],
)
def test_coded_sexes_count_where_the_table_explains_them(table):
    assert [labels.sex for labels in read(table).values()] == ["female", "male"]


@pytest.mark.parametrize("code", ["-1", "−1", "-1.0", "-9", "-99", "99", "999", "888", "refused", "#N/A", "N/A"])
def test_codes_for_a_missing_value(code):
    assert read(f"id,sex,phq,depressed,date\na,{code},{code},{code},{code}")["a"] == Labels()


@pytest.mark.parametrize("row", ["Mean,,13.0", "Total:,,26", "Mean (SD),,13 (4)", ",Average,13", "n = 2", ",,26"])
def test_a_summary_row_is_left_out_and_told(row):
    result = reading(f"id,sex,phq\na,f,22\nb,m,4\n{row}")
    assert ([row.id for row in result.rows], len(result.notices)) == (["a", "b"], 1)


def test_values_that_look_like_titles_or_summaries_are_values():
    table = read("site,id,kind,group\nSD,a,patient,depressed\nSD,b,participant,control")
    assert [labels.depressed for labels in table.values()] == [True, False]


@pytest.mark.parametrize("column", ["case\na,1\nb,1", "patient\na,yes\nb,yes", "part\na,2\nb,2", "patient\na,0\nb,1"])
def test_a_group_is_not_a_person(column):
    assert [labels.person for labels in read(f"id,{column}").values()] == [None, None]


def test_max_is_a_patient():
    assert read("id,phq\nMax,3", names=["Max"])["Max"].phq == 3


@pytest.mark.parametrize(
    "header",
    [
        'StartDate,IPAddress,Q1,Q2,SC0\nStart Date,IP Address,Patient ID,Your sex?,PHQ-9\n"{""ImportId"":1}"',
        "StartDate,IPAddress,Q1,Q2,SC0\nStart Date,IP Address,Participant ID,What is your sex?,PHQ-9",
        'StartDate,IPAddress,id,sex,phq\nStart Date,IP Address,Your code,Are you,PHQ-9\n"{""ImportId"":1}"',
    ],
    ids=["csv", "two rows", "named questions"],
)
def test_qualtrics(header):
    result = reading(f"{header}\n2026-01-01 10:00:00,x,a,Female,22")
    assert result.labels["a"] == Labels("female", 22, phq_version=9)
    assert result.tables[0].ignored == ["StartDate", "IPAddress"]


def test_redcap_keeps_a_persons_sex_on_one_row_and_each_visit_on_another():
    table = read(
        "record_id,redcap_event_name,redcap_repeat_instrument,sex,visit_date,phq9_total,phq9_complete\n"
        "a,enrolment_arm_1,,female,,,\na,baseline_arm_1,phq,,2026-01-05,20,2\na,week_4_arm_1,phq,,2026-02-02,9,2",
        names=("a_week4", "a_2026-01-05"),
    )
    assert {name: (labels.sex, labels.phq, labels.person) for name, labels in table.items()} == {
        "a_week4": ("female", 9, "a"),
        "a_2026-01-05": ("female", 20, "a"),
    }


@pytest.mark.parametrize(
    ("header", "dates", "expected"),
    [
        ("date", "31.03.26 02.05.26", "2026-05-02"),
        ("date", "3/31/26 5/2/26", "2026-05-02"),
        ("Date (DD/MM/YYYY)", "01/03/2026 02/05/2026", "2026-05-02"),
        ("Date (mm/dd/yy)", "03/01/26 05/02/26", "2026-05-02"),
        ("date", "46112 2-May-26", "2026-05-02"),
    ],
)
def test_dates(header, dates, expected):
    assert read("id,{}\na,{}\nb,{}".format(header, *dates.split()))["b"].date == expected


def test_hidden_sheets_are_not_read_and_visible_ones_add_up():
    content = workbook(
        hidden=["old"], old="id,phq\na,1", people="id,sex\na,f", PHQ9="id,Total\na,22", key="about\nmade up"
    )
    result = reading(content, name="a.xlsx")
    assert result.labels["a"] == Labels("female", 22, phq_version=9)
    assert "(sheet old) is hidden" in str(result)
    assert "(sheet key) has no header" in str(result)


@pytest.mark.parametrize("states_its_size", [True, False])
def test_a_stray_cell_in_the_far_corner(states_its_size):
    """A reader that holds every cell up to it would need 500 GB."""
    content = io.BytesIO()
    original = io.BytesIO(workbook(data="id,phq\na,3", strays=["XFD1048576"]))
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(content, "w") as copy:
        for part in source.namelist():
            text = source.read(part)
            copy.writestr(part, text if states_its_size else text.replace(b'<dimension ref="A1:XFD1048576"', b"<x"))
    result = reading(content.getvalue(), name="a.xlsx")
    assert result.labels["a"].phq == 3
    assert "'x' lies far below" in str(result)


def test_a_stray_cell_in_an_open_document_sheet():
    def row(*cells, before=""):
        texts = (
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>' for cell in cells
        )
        return f"<table:table-row>{before}{''.join(texts)}</table:table-row>"

    gap = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    stray = row("x", before='<table:table-cell table:number-columns-repeated="99"/>')
    with zipfile.ZipFile(content := io.BytesIO(), "w") as parts:
        parts.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        parts.writestr("META-INF/manifest.xml", "<manifest/>")
        parts.writestr(
            "content.xml", f'<table:table table:name="s">{row("id", "phq")}{row("a", 3)}{gap}{stray}</table:table>'
        )
    assert read(content.getvalue(), name="a.ods")["a"].phq == 3


@pytest.mark.parametrize(
    ("table", "about", "options", "expected"),
    [
        ("id,sex\na,1\nb,2", "female_code", ("1", "2"), Labels("male")),
        ("id,date\na,01/02/2024", "date_order", ("day-first", "month-first"), Labels(date="2024-01-02")),
        ("id,PHQ-8,PHQ-9\na,10,12", "phq", ("PHQ-8", "PHQ-9"), Labels(phq=12, phq_version=9)),
        ("id,phq,phq\na,10,12", "phq", ("phq", "phq (column 3)"), Labels(phq=12)),
        ("id,phq pre,phq post\na,10,5", "phq", ("phq pre", "phq post", "none"), Labels(phq=5)),
        (f"id,{numbered('phq{}')},total\na,{ITEMS},8", "phq", ("total", "sum of the items"), Labels(phq=17)),
        ("id,visit date,recording date\na,2026-01-01,2026-01-02", "date", None, Labels(date="2026-01-02")),
        ("patient,study id,phq\nb,a,1\na,b,2", "id", ("study id", "patient"), Labels(phq=2)),
        ("age,,phq\n40,a,3", "id", ("age", "column 2"), Labels(phq=3)),
    ],
)
def test_two_readings_are_a_question_and_its_answer_settles_it(table, about, options, expected):
    with pytest.raises(LabelQuestionError) as raised:
        read(table)
    question = raised.value
    assert (question.about, question.options) == (about, options or question.options)
    assert all(option in str(question) for option in question.options)
    choices = LabelChoices().answered(about, question.options[1])
    labels = read_label_tables([UserFile("a.csv", table.encode())], [Visit("a", "a")], choices).labels["a"]
    assert (labels.sex, labels.phq, labels.date) == (expected.sex, expected.phq, expected.date)


def test_sheets_that_disagree_are_a_question():
    content = workbook(before="id,sex,phq\na,f,20", after="id,phq\na,5")
    with pytest.raises(LabelQuestionError, match=r"sheet before.*sheet after.*20 and 5"):
        read(content, name="a.xlsx")
    assert read(content, name="a.xlsx", prefer="after")["a"] == Labels("female", 5)


def test_a_chosen_column_counts_before_a_found_one():
    table = "Kennung,phq,Wert,date\na,1,22,soon"
    labels = read(table, columns={"id": "kennung", "phq": "Wert", "date": "none"})["a"]
    assert (labels.phq, labels.date) == (22, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,sex\na,d", "ambiguous"),
        ("id,date\na,March 2024", "not one clear day"),
        ("id,date\na,13/01/2024\nb,01/13/2024", "not one clear day"),
        ("id,phq\na,31", "0 to 27"),
        ("id,phq\na,-3", "0 to 27"),
        ("id,phq8\na,26", "PHQ-8 score as '26'.* 0 to 24"),
        (f"id,{numbered('phq{}')}\na,4,{ITEMS[2:]}", "from 0 to 3"),
        ("id,depressed\na,2", "yes or no"),
        ("id,phq\na,3\nA,4", "other values"),
        ("id,sex,date\na,f,2026-01-01\na,m,2026-02-02", "other values"),
        ("id,sex\na,f\n,m", "has no id"),
    ],
)
def test_what_cannot_be_is_refused(text, message):
    with pytest.raises(VowelscopeError, match=message):
        read(text)


def test_every_column_is_accounted_for():
    titles = ["id", "sex", "gender", "site", "form_complete", "Unnamed: 5"]
    account = str(reading(",".join(titles) + "\na,f,woman,x,2,y\nc,m,man,x,2,y"))
    assert all(title in account for title in titles)
    assert "Rows without a recording: c." in account
    assert "Recordings without a row: b." in account


CLINIC = "Patient,Sex,Date,PHQ-9\nP1,F,2026-01-05,20\nP1,,2026-03-02,9\nP10,M,2026-01-05,3"


@pytest.mark.parametrize(
    "visits",
    [
        ("P1_2026-01-05", "P1_2026-03-02"),
        ("20260105_p1", "P1 20260302_1430"),
        ("P1-05.01.2026", "P1-interview-02.03.2026"),
        (Visit("2026-01-05", "2026-01-05", folder="P1"), Visit("2026-03-02", "2026-03-02", folder="P1")),
        (Visit("x", "x", Labels(person="p1", date="2026-01-05")), Visit("y", "y", Labels(None, 1, "P1", "2026-03-02"))),
        (Visit("P1", "P1", Labels(date="2026-01-05")), Visit("P1_v2", "P1_v2", Labels(date="2026-03-02"))),
    ],
)
def test_rows_per_person_and_date_find_their_visits(visits):
    result = reading(CLINIC, names=visits)
    assert [(labels.sex, labels.phq, labels.person.upper()) for labels in result.labels.values()] == [
        ("female", 20, "P1"),
        ("female", 9, "P1"),
    ]
    assert result.unmatched_rows == ["P10 (2026-01-05)"]


def test_rows_per_person_and_visit_number():
    table = read("subject,visit,phq\nS01,1,20\nS01,2,9", names=("S01_V02", "S01-session1"))
    assert [labels.phq for labels in table.values()] == [9, 20]


@pytest.mark.parametrize("names", [("P1_v1", "P1_v2"), ("P1",), ("P1_2026-01-06",)])
def test_visits_are_never_matched_by_order_or_nearness(names):
    result = reading(CLINIC, names=names)
    assert {(labels.sex, labels.phq, labels.date) for labels in result.labels.values()} == {("female", None, None)}
    assert "2026-01-05 or 2026-03-02" in str(result)


def test_one_score_does_not_serve_two_visits_nor_a_relative():
    result = reading("id,sex,phq\nP1,f,20", names=("P1_v1", "P1_v2", "P1_mother"))
    assert result.labels == {name: Labels("female", person="P1") for name in ("P1_v1", "P1_v2")}
    assert "The score of P1 was not used" in str(result)


def test_a_sheet_of_people_and_a_sheet_of_files():
    content = workbook(people="patient,sex\nAnn,f", files="file,patient,phq\na.wav,Ann,3\nb.wav,Ann,9")
    assert list(read(content, name="a.xlsx").values()) == [Labels("female", score, "Ann") for score in (3, 9)]


def test_a_row_for_1_does_not_reach_01_which_has_its_own():
    assert read("id,sex,phq\n01,,5\n1,m,20", names=["01"]) == {"01": Labels(phq=5)}
