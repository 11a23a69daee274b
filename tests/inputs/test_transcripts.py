import json

import pandas as pd
import pytest
from pympi.Elan import Eaf

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.phonetics import vowel_of
from vowelscope.inputs.times import seconds
from vowelscope.inputs.transcripts import Turn, read_transcript
from vowelscope.speech.pronunciation import pronounce, spoken_words

TURNS = [Turn(1.5, 3.0, "Ellie", "how are you"), Turn(63.25, 65.0, "Participant", "well, I’m at the café")]
TABLE = "start;end;speaker;text\n1,5;3;Ellie;how are you\n63,25;65;Participant;well, I’m at the café\n"
FILES = {
    "daic.csv": "start_time\tstop_time\tspeaker\tvalue\n1.5\t3\tEllie\thow are you\n\n4\t5\tEllie\t\n"
    "63.25\t65\tParticipant\twell, I’m at the café",
    "semicolons.csv": TABLE,
    "title.csv": "Interview 7;;;\n;;;\n" + TABLE.replace("start;end", "START ; End Time (s)") + ";;;\n",
    "clock.csv": "Speaker,From,To,Text\r\nEllie,0:01.5,0:03,how are you\r\n"
    'Participant,00:01:03.250,1m5s,"well, I’m at the café"',
    "bare_commas.csv": "start_ms,end_ms,who,text\n1500,3000,Ellie,how are "
    "you\n63250,65000,Participant,well, I’m at the café",
    "labels.txt": "1.5\t3\tEllie: how are you\n63.25\t65\tParticipant: well, I’m at the café",
    "a.srt": "1\n00:00:01,500 --> 00:00:03,000\nEllie: how are\nyou\n\n"
    "2\n00:01:03,250 --> 00:01:05,000\nParticipant: well, I’m at the <i>café</i>\n",
    "a.vtt": "WEBVTT\n\n00:01.500 --> 00:03.000\n<v Ellie>how are you\n\n"
    "01:03.250 --> 01:05.000\n<v Participant>well, I’m at the café</v>\n",
    "a.json": json.dumps({"segments": [dict(zip(("start", "end", "speaker", "text"), t, strict=True)) for t in TURNS]}),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_turns(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    assert read_transcript(tmp_path / name).turns == TURNS


def test_workbooks_and_elan(tmp_path):
    pd.DataFrame(TURNS).to_excel(tmp_path / "a.xlsx", index=False, startrow=2, startcol=1)
    eaf = Eaf()
    for start, end, speaker, text in TURNS:
        eaf.add_tier(speaker)
        eaf.add_annotation(speaker, int(start * 1000), int(end * 1000), text)
    eaf.to_file(str(tmp_path / "a.eaf"))
    assert read_transcript(tmp_path / "a.xlsx").turns == read_transcript(tmp_path / "a.eaf").turns == TURNS


def test_word_and_phone_tiers_are_not_speakers(tmp_path):
    tiers = (
        '"IntervalTier" "words" 0 2 3 0 0.4 "he" 0.4 0.8 "had" 1.5 2 "gone" "IntervalTier" "phones" 0 2 1 0.1 0.4 "iː"'
    )
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "0", "2", "<exists>", "2", *tiers.split()]
    (tmp_path / "a.TextGrid").write_text("\n".join(lines), "utf-16")
    transcript = read_transcript(tmp_path / "a.TextGrid")
    assert transcript.turns == [Turn(0, 0.8, None, "he had"), Turn(1.5, 2, None, "gone")]
    assert vowel_of(transcript.phones[None][0].label) == "IY"


def test_a_stray_quote_costs_no_row(tmp_path):
    (tmp_path / "a.csv").write_text('start\tend\ttext\n1\t2\t"he said\n3\t4\tand left\n')
    assert [turn.text for turn in read_transcript(tmp_path / "a.csv").turns] == ['"he said', "and left"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "start,end,text\n1,soon,hello", "Line 2 of a.csv has 'soon'"),
        ("a.csv", "a,b\nx,y", "no header"),
        ("a.csv", "start,end,text\n" + "1,2,a\n" * 200_100, "limit of 200,000 rows"),
        ("a.TextGrid", "hello", "a.TextGrid"),
        ("a.json", "[1]", "not Whisper's JSON"),
        ("a.eaf", "<a", "not a readable ELAN"),
        ("a.xlsx", "hello", "not a readable workbook"),
    ],
    ids=range(7),
)
def test_errors_name_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(VowelscopeError, match=message):
        read_transcript(tmp_path / name)


@pytest.mark.parametrize("text", ["75.5", "75,5", "1:15.5", "00:01:15,500", "75.5 s", "1m15.5s", "75500ms", "７５．５"])
def test_time_spellings(text):
    assert seconds(text) == 75.5


def test_written_text_becomes_speakable():
    assert spoken_words("I’m 42, <laughter> “OK”?") == ["i'm", "forty", "two", "ok"]
    assert pronounce("sertraline")[:3] == ["S", "ER", "T"]


def read(tmp_path, name, content):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return read_transcript(tmp_path / name)


def test_each_voice_in_a_cue_keeps_its_words(tmp_path):
    cues = "WEBVTT\n\n00:01,000 --> 00:04,000\n<v Ann>so</v>\n<v.loud Bo>well</v> <v Bo>yes &amp;lt;\n"
    assert read(tmp_path, "a.vtt", cues).turns == [
        Turn(1, 4, "Ann", "so"),
        Turn(1, 4, "Bo", "well"),
        Turn(1, 4, "Bo", "yes &lt;"),
    ]


def _token(text, start, end):
    return {"text": text, "offsets": {"from": start, "to": end}}


WORDS = [{"word": " Good", "start": 1, "end": 1.5}, {"word": "morning.", "start": 1.5, "end": 2}]
SEGMENT = {"start": 1, "end": 3, "text": " Good morning."}
TOKENS = [("[_BEG_]", 0, 0), (" Good", 1000, 1500), (" mor", 1500, 1700), ("ning", 1700, 2000), (".", 2000, 3000)]


@pytest.mark.parametrize(
    "content",
    [
        {"segments": [SEGMENT | {"words": WORDS, "tokens": [5, 7]}]},
        {"segments": [SEGMENT | {"words": [*WORDS, {"word": "42"}], "speaker": None}]},
        {"segments": [SEGMENT], "words": WORDS},
        {"transcription": [_token(" Good morning.", 1000, 3000) | {"tokens": [_token(*token) for token in TOKENS]}]},
    ],
    ids=["whisper", "whisperx", "service", "whisper.cpp"],
)
def test_word_times_are_kept(tmp_path, content):
    transcript = read(tmp_path, "a.json", content)
    assert transcript.turns == [Turn(1, 3, None, "Good morning.")]
    assert transcript.words == {None: [("Good", 1, 1.5), ("morning.", 1.5, 2)]}


def test_a_row_without_a_name_has_no_speaker(tmp_path):
    turns = read(tmp_path, "a.csv", "start,end,speaker,text\n1,2,Ann,so\n3,4,,well").turns
    assert [turn.speaker for turn in turns] == ["Ann", None]


def test_edaic_is_known_by_its_header(tmp_path):
    assert read(tmp_path, "a.csv", "Start_Time,End_Time,Text,Confidence\n1,2,so,0.9").edaic_layout
    assert not read(tmp_path, "a.csv", "Start_Time,End_Time,Text\n1,2,so").edaic_layout
