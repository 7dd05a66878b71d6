import pysubs2
import pytest

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.subtitles.cue_formats import holds_cues, read_cues
from cotext.errors import CotextError
from tests.subtitle_files import srt

TEXTS = ["The code is\n1984", "Pay it."]
TTML = """<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter"
 xmlns:tts="http://www.w3.org/ns/ttml#styling" ttp:tickRate="10000000" ttp:frameRate="25">
<head><styling><style xml:id="rt" tts:ruby="text"/></styling></head><body><div><div>
<p begin="30000000t" end="50000000t">The <span>code<span style="rt">kode</span></span>
 is<br/>1984</p><p begin="00:00:06:00" dur="2s">Pay it.</p></div></div></body></tt>"""


def read(tmp_path, text, name="film.srt"):
    (tmp_path / name).write_text(text, "utf-8")
    file = InputFile.at(tmp_path / name)
    assert holds_cues(file)
    return read_cues(file)


def written_as(format_name, **options):
    events = pysubs2.SSAFile.from_string(srt(["The code is\n1984 x", "Pay it."]))
    return events.to_string(format_name, **options).replace("1984 x", "1984")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.srt", srt(TEXTS)),
        ("a.srt", srt(TEXTS).replace("00:00:03,000", "00:00:03")),
        ("a.srt", srt(TEXTS).replace("\n\n", "\n")),
        ("a.srt", srt(TEXTS).replace(",000 --> ", ".0->")),
        ("a.srt", srt(TEXTS).replace("\n\n2\n", "\n\n").removeprefix("1\n")),
        ("a.srt", written_as("ass")),
        (
            "a.vtt",
            "WEBVTT\n\n00:03.000 --> 00:05.000\nThe code is\n1984\n\n"
            "7\n00:06.000 --> 00:08.000\nPay it.",
        ),
        (
            "a.sbv",
            "0:00:03.000,0:00:05.000\nThe code is\n1984\n\n0:00:06.000,0:00:08.000\nPay it.\n",
        ),
        ("a.ssa", written_as("ssa")),
        ("a.sub", written_as("microdvd", fps=25)),
        ("a.sub", "{72}{120}{y:i}The code is|1984\n{144}{}Pay it.\n"),
        ("a.txt", written_as("mpl2")),
        ("a.txt", written_as("tmp")),
        ("a.json", written_as("json")),
        ("a.ttml", written_as("ttml")),
        ("a.xml", TTML),
        (
            "a.smi",
            "<sami><body><SYNC Start=3000><P>The code\nis<br>1984<SYNC Start=6000><P>Pay it.",
        ),
    ],
)
def test_every_format_gives_the_same_cues(tmp_path, name, text):
    cues = read(tmp_path, text, name)
    assert [cue.text for cue in cues] == TEXTS
    assert [cue.start for cue in cues] == pytest.approx([3000, 6000], abs=10)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("If a < b and b > c, take {12, 13}.", None),
        ("Open from 10:00:00.000 to 11:30:00.000", None),
        ("The flight is\n10:30 --> 11:45", None),
        ("Press <Enter>.", None),
        ("{\\an8}<font color='#f00'><I>Go</I></font>,<br>now.", "Go,\nnow."),
        ("{\\an7\\p1}m 0 0 l 100 0{\\p0}Go.", "Go."),
        ("<ruby>月<rp>(</rp><rt>つき</rt><rp>)</rp></ruby><c.red>だ</c>", "月だ"),
    ],
)
def test_a_cue_has_the_words_that_a_player_shows(tmp_path, text, shown):
    assert [cue.text for cue in read(tmp_path, srt([text, "Go."]))] == [shown or text, "Go."]


def test_a_line_without_times_is_counted(tmp_path):
    cues = read(tmp_path, "{1}{1}25\n{25}{50}Go.\n{75{99}No.\n", "a.sub")
    assert [cue.drop_reason for cue in cues] == [None, "unreadable times"]


def test_a_change_of_voice_is_marked(tmp_path):
    text = "WEBVTT\n\n" + srt(["<v Kim>Pay it", "<v Kim>now.</v> <v.loud Tom>No."])
    assert [cue.text for cue in read(tmp_path, text)] == [">> Pay it", "now. \n>> No."]


def test_only_the_dialogue_of_an_ass_file_is_kept(tmp_path):
    events = {
        "Dialogue: 0,{},Default,Kim,0,0,0,,{{a note}}Pay{{\\i1}} it,\\Nnow.": None,
        "Dialogue: 0,{},Default,,0,0,0,,{{\\an8}}No.": None,
        "Dialogue: 0,{},Default,,0,0,0,,{{\\pos(5,5)}}Why?": None,
        "Dialogue: 0,{},Default,,0,0,0,,Go.": None,
        "Comment: 0,{},Default,,0,0,0,,Check this.": "comments",
        "Dialogue: 0,{},Default,,0,0,0,,{{\\p1}}m 0 0 l 9 9": "drawings",
        "Dialogue: 0,{},Default,,0,0,0,,{{\\k20}}la {{\\k30}}la": "sounds or lyrics",
        "Dialogue: 0,{},Default,,0,0,0,,{{\\pos(5,5)\\frz20}}Bakery": "signs and titles",
        "Dialogue: 0,{},Style7,,0,0,0,,{{\\pos(5,5)}}Bakery": "signs and titles",
        "Dialogue: 0,{},OP_English,,0,0,0,,We sail away": "sounds or lyrics",
        "Dialogue: 0,{},EndCredits,,0,0,0,,Timing": "credits",
    }
    lines = (event.format("0:00:01.00,0:00:02.00") for event in events)
    cues = read(tmp_path, "[Script Info]\n[Events]\n" + "\n".join(lines), "a.ass")
    assert [cue.drop_reason for cue in cues] == list(events.values())
    assert (cues[0].text, cues[0].speaker) == ("Pay it,\nnow.", "Kim")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (srt(TEXTS).replace("00:00:03,000", "xx:00:03"), "times of cue 1"),
        (srt(TEXTS).replace("00:00:06,000 -->", "00:00:06,000"), "times of cue 2"),
        (TTML[:-20], "ill-formed XML"),
        (TTML.replace("2s", "soon"), "the time 'soon'"),
        ("[Events]\nDialogue: 0,x,y,Default,,0,0,0,,Go.", "cannot be read as ASS"),
    ],
)
def test_a_cue_that_cannot_be_read_is_never_lost_in_silence(tmp_path, text, cause):
    with pytest.raises(CotextError, match=cause):
        read(tmp_path, text)
