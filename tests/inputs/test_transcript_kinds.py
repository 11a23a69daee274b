"""What is particular to each program's transcripts."""

import io

import docx
import numpy as np
import pandas as pd
import pytest
from docx.oxml import OxmlElement
from pympi.Elan import Eaf
from transcript_files import TIMED, textgrid

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.phonetics import vowel_of
from vowelscope.inputs.transcripts import Transcript, Turn, read_transcript
from vowelscope.inputs.transcripts.stamps import timed_by_speech


def read(name, content, **settings):
    return read_transcript(UserFile(name, content.encode() if isinstance(content, str) else content), **settings)


@pytest.mark.parametrize(
    "text",
    [
        "Visit\nSUMMARY KEYWORDS\nsleep\n\nAnn  0:01  \nWhen?\n\nBo  0:05  \nAt 6:30\n\n0:09\nOr so.\n"
        "\nTranscribed by https://otter.ai",
        "Ann (00:01):\nWhen?\n\nBo (00:05):\nAt 6:30\n\n(00:09):\nOr so.",
        "Ann: (00:01)\nWhen?\nBo: (00:05)\nAt 6:30\nBo: (00:09)\nOr so.",
        "Ann:\t00:01\tWhen?\nBo:\t00:05\tAt 6:30\nBo:\t00:09\tOr so.",
        "**Ann** 0:01\nWhen?\n**Bo** 0:05\nAt 6:30\n**Bo** 0:09\nOr so.",
        "Ann started transcription\nAnn   0:01\nWhen?\nBo   0:05\nAt 6:30\nBo   0:09\nOr so.\nBo stopped transcription",
        "00:00:01 Ann: When?\n00:00:05 Bo: At 6:30\n00:00:09 Bo: Or so.",
        "Time\tSpeaker\tText\n0:01\tAnn\tWhen?\n0:05\tBo\tAt 6:30\n0:09\tBo\tOr so.",
    ],
    ids=["otter", "rev", "old rev", "tabs", "markdown", "teams", "zoom", "table"],
)
def test_names_and_stamps_in_running_text(text):
    transcript = read("a.txt", text)
    assert transcript.stamped
    assert [(turn.start_s, *turn[2:]) for turn in transcript.turns] == [
        (1, "Ann", "When?"),
        (5, "Bo", "At 6:30"),
        (9, "Bo", "Or so."),
    ]


@pytest.mark.parametrize("later", ["00:00:03", "12:00:03"])
def test_stamps_by_the_clock_run_on(later):
    first = "23:59:58" if later.startswith("00") else "11:59:58"
    turns = read("a.txt", f"[Ann] {first}\nWhen?\n\n[Bo] {later}\nNow.").turns
    assert (turns[1].speaker, turns[1].start_s - turns[0].start_s) == ("Bo", 5)


def test_times_that_are_spoken_of_are_not_stamps():
    transcript = read("a.txt", "Ann: When do you wake?\nBo: 6:30\nAnn: And sleep?\nBo: 11:15\nAnn: Thanks [00:05:00]")
    assert not transcript.stamped
    assert [turn.text for turn in transcript.turns][1::2] == ["6:30", "11:15"]


def test_a_colon_in_speech_makes_no_speaker():
    cues = ["I said: no", "and he left", "then the one thing he told me: go", "so I went", "home"]
    text = "\n\n".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}" for n, cue in enumerate(cues, 1))
    assert [turn[2:] for turn in read("a.srt", text).turns] == [(None, cue) for cue in cues]


@pytest.mark.parametrize("clock_s", [0, 36_000.0])
def test_stamps_are_moved_to_where_speech_begins_and_ends(clock_s):
    rng = np.random.default_rng(0)
    edges = np.cumsum(rng.uniform(1.2, 6, 60)).reshape(-1, 2)
    turns = [Turn(clock_s + np.floor(start), np.inf, "AB"[row % 2], "so") for row, (start, _) in enumerate(edges)]
    stamped = Transcript("a.txt", turns, timed=False, stamped=True)
    assert np.array([turn[:2] for turn in timed_by_speech(stamped, edges).turns]) == pytest.approx(edges)
    assert timed_by_speech(stamped, np.cumsum(rng.uniform(1.2, 6, 70)).reshape(-1, 2)) is None


def test_tracked_changes_in_word_count_as_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("Ann: I slept ")
    for change, text in (("w:del", "well"), ("w:ins", "badly")):
        paragraph._p.append(element := OxmlElement(change))
        element.append(paragraph.add_run(text)._r)
    document.save(content := io.BytesIO())
    assert read("a.docx", content.getvalue()).turns == [Turn(0, 0, "Ann", "I slept badly")]


def test_chat_gives_what_was_audible():
    transcript = read(
        "a.cha",
        "@UTF8\n@Begin\n@Participants:\tPAR Participant, INV Investigator, IN2 Investigator\n"
        "*INV: how are you ? \x15100_900\x15\n%com:\tsmiles\n"
        "*PAR:\t&-um <I was> [/] I was (.) tired &=laughs\n\tand went [*] home . \x151000_4000\x15\n"
        "*PAR:\t0 . \x154000_5000\x15\n@End",
    )
    assert transcript.turns == [
        Turn(0.1, 0.9, "INV", "how are you?"),
        Turn(1, 4, "Participant", "um I was I was tired and went home."),
    ]


def test_exponents_in_a_textgrid():
    grid = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n2\n<exists>\n1\n"IntervalTier"\n"Ann"\n0\n2\n2\n'
    assert read("a.TextGrid", grid + '0\n5e-05\n""\n5e-05\n2E0\n"so"').turns == [Turn(0.00005, 2, "Ann", "so")]


def test_a_file_that_crashes_praat_gets_one_sentence(capfd):
    content = bytearray(textgrid([("A", [(1, 2, "so")])], "Save as binary file"))
    content[37] = 0  # says that there are no tiers
    with pytest.raises(VowelscopeError, match="not a readable TextGrid"):
        read("a.TextGrid", bytes(content))
    assert capfd.readouterr().err == ""


def test_two_tiers_of_one_name_are_both_read_unless_one_is_a_copy():
    first, second = [(1, 2, "so far")], [(3, 4, "so good")]
    assert [turn.text for turn in read("a.TextGrid", textgrid([("A", first), ("A", second)])).turns] == [
        "so far",
        "so good",
    ]
    copied = read("a.TextGrid", textgrid([("A", first), ("A", [(1.1, 2, "so")])]))
    assert (len(copied.turns), len(copied.notices)) == (1, 1)


@pytest.mark.parametrize(
    "phones",
    [
        "h { V i: @U D 3: aI",
        "h { V i oU D 3` aI",
        "HH AE1 AH0 IY OW DH ER AY",
        "h æ ʌ iː əʊ ð ɜː aɪ",
        r"h \ae \vt i o\hs \dh \sr a\ic",
    ],
    ids=["british sampa", "american sampa", "arpabet", "ipa", "praat's codes"],
)
def test_webmaus_tiers(phones):
    spans = [(1 + index / 10, 1.09 + index / 10, phone) for index, phone in enumerate(phones.split())]
    tiers = [("ORT-MAU", [(1, 2, "have")]), ("KAN-MAU", [(1, 2, "h { v")]), ("MAU", [(0.2, 0.9, "<p:>"), *spans])]
    transcript = read("a.TextGrid", textgrid(tiers))
    assert transcript.turns == [Turn(1, 2, None, "have")]
    assert [vowel_of(phone.label) for phone in transcript.phones[None]] == [
        None,
        "AE",
        "AH",
        "IY",
        "OW",
        None,
        "ER",
        "AY",
    ]


def test_a_tier_of_names_beside_a_tier_of_text():
    tiers = [("speaker", [(1, 2, "Ann"), (3, 4, "Bo")]), ("text", [(1, 2, "so"), (3, 4, "well")])]
    assert [turn[2:] for turn in read("a.TextGrid", textgrid(tiers)).turns] == [("Ann", "so"), ("Bo", "well")]


def saved(eaf, tmp_path):
    eaf.to_file(str(tmp_path / "a.eaf"))
    return (tmp_path / "a.eaf").read_bytes()


def test_elan_text_under_empty_segments_and_words_without_times(tmp_path):
    eaf = Eaf()
    eaf.add_linguistic_type("parts", "Symbolic_Subdivision", timealignable=False)
    eaf.add_tier("Ann")
    eaf.add_tier("words", "parts", "Ann")
    eaf.add_annotation("Ann", 1000, 2000, "")
    for word in ("so", "far"):
        eaf.add_ref_annotation("words", "Ann", 1500, word)
    assert read("a.eaf", saved(eaf, tmp_path)).turns == [Turn(1, 2, "Ann", "so far")]


def test_elan_takes_the_time_origin_of_the_recording_at_hand(tmp_path):
    eaf = Eaf()
    eaf.add_linked_file("file:///my%20camera.mp4", mimetype="video/mp4", time_origin=9000)
    eaf.add_linked_file("file:///mic.wav", time_origin=500)
    eaf.add_annotation("default", 1000, 2000, "so")
    content = saved(eaf, tmp_path)
    starts = [read("a.eaf", content, recording=name).turns[0].start_s for name in ("my camera.mp4", "mic.flac", "")]
    assert starts == [10, 1.5, 1.5]


def test_a_column_with_the_participants_id_does_not_name_the_speaker():
    table = "speaker_id,start,end,name,text\nP7,1,2,Ann,so\nP7,3,4,Bo,well"
    assert [turn.speaker for turn in read("a.csv", table).turns] == ["Ann", "Bo"]


def test_a_dataframe_as_a_notebook_has_it():
    frame = pd.DataFrame(
        {
            "Start": pd.to_timedelta([1.5, 3], "s"),
            "End": np.float32([2, 4]),
            "Speaker": ["Ann", None],
            "Text": ["so", 42],
        }
    )
    assert read_transcript(frame.set_index("Start")).turns == [Turn(1.5, 2, "Ann", "so"), Turn(3, 4, None, "42")]


def test_text_in_a_file_object():
    turns = [Turn(1, 2, "Zoë", "so")]
    assert read_transcript(io.StringIO(TIMED["teams.vtt"](turns).decode())).turns == turns


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (UserFile("a.vtt", b"WEBVTT\n\n00:01.000 --> 00:02.000\nso\n\n00:03 -> 00:04\nwell"), "cue at line 6"),
        (UserFile("a.srt", b"1\n00:00:01,000 --> 00:00:02,000\nso\n\n2\n00:03 --> 00:04\nwell"), "cue at line 6"),
        (UserFile("a.docx", b"hello"), "not a readable Word file"),
        (UserFile("a.pdf", b"%PDF"), "save it as DOCX"),
        (UserFile("a.cha", b"hello"), "a.cha"),
        (UserFile("a.TextGrid", textgrid([("A", [(1, 2, "so")])], "Save as binary file")[:70]), "not a readable"),
        (pd.DataFrame({"a": [1]}), "name the columns"),
        (pd.DataFrame(columns=["start", "end", "text"]), "no utterances"),
        ([(1, 2, "so")], "of the type list"),
    ],
)
def test_what_cannot_be_read_gets_one_sentence(source, message):
    with pytest.raises(VowelscopeError, match=message):
        read_transcript(source)


def test_a_time_that_ends_the_same_answer_twice_is_no_stamp():
    said = [
        ("Doctor", "When do you wake?"),
        ("Patient", "About 6:30"),
        ("Doctor", "And then?"),
        ("Patient", "About 6:30"),
    ]
    text = "".join(f"{speaker}: {words}\n" for speaker, words in said)
    assert [turn[2:] for turn in read_transcript(UserFile("a.txt", text.encode())).turns] == said


def test_a_line_that_is_said_twice_under_cue_times_is_no_name():
    said = [("Ann", "When?"), ("Bo", "So the 6:30"), ("Ann", "Which?"), ("Bo", "So the 6:30"), ("Ann", "Good.")]
    text = "".join(f"0:0:{n}.0 --> 0:0:{n}.900\n{name}\n{words}\n" for n, (name, words) in enumerate(said))
    transcript = read("a.txt", text)
    assert (transcript.timed, [turn[2:] for turn in transcript.turns]) == (True, said)
