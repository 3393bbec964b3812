import pytest


def build_srt(*cues):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )


def test_cues_are_joined_into_sentences(read_paragraphs):
    text = build_srt(
        "Subtitles by Bo",
        "Downloaded from\nEXAMPLE.COM",
        "{\\an8}<i>We could ask Mr.</i>",
        "Lee at the café...",
        "...on Monday. [door slams]",
        "♪ La la la ♪",
        "- ANN: No\n- (sighs) Yes.",
    )
    assert read_paragraphs("a.srt", text) == [
        "We could ask Mr. Lee at the café on Monday.",
        "No",
        "Yes.",
    ]


def test_rolling_captions_are_read_once(read_paragraphs):
    cues = [
        " \nwe<00:01.200><c> fix</c><00:01.400><c> a</c>",
        "we fix a\n ",
        "we fix a\nbell &amp; go.",
    ]
    text = "WEBVTT\n\nNOTE A remark.\n\n" + "".join(
        f"cue-{n}\n00:0{n}.000 --> 00:0{n}.900 align:start\n{cue}\n\n" for n, cue in enumerate(cues)
    )
    assert read_paragraphs("a.vtt", text) == ["we fix a bell & go."]


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("WEBVTT\n\n", "00:01.000 --> 00:02.000\n<v {}>{}</v>\n\n"),
        ("WEBVTT\n\n", "00:01.000 --> 00:02.000\n{}: {}\n\n"),
        ("", "0:00:01.000,0:00:02.000\n>> {}: {}\n\n"),
        (
            "[Script Info]\n[V4+ Styles]\n[Events]\n",
            "Dialogue: 0,0:00:01.00,0:00:02.00,Default,{},0,0,0,,{}\n",
        ),
    ],
)
def test_speaker_is_selected(read_paragraphs, header, template):
    text = header + template.format("Ann Lee", "Mine.") + template.format("Bo Park", "Theirs.")
    assert read_paragraphs("captions", text, speaker="ann lee") == ["Mine."]


def test_file_that_ends_in_a_time_is_rejected(read_error):
    assert "truncated" in read_error("a.srt", build_srt("One.", "Two.")[:-15])


@pytest.mark.parametrize(
    "times", [("0t", "10t", "15t", "90t"), ("0f", "25f", "30f", "225f"), ("00:00:01:05",) * 4]
)
def test_ttml_is_timed_in_ticks_or_frames(read_paragraphs, times):
    cues = '<p begin="{}" end="{}">We rowed</p><p begin="{}" end="{}">Ann home.</p>'.format(*times)
    namespaces = 'xmlns="http://www.w3.org/ns/ttml" xmlns:p="http://example.com/p"'
    text = f'<tt {namespaces} p:tickRate="10"><body><div>{cues}</div></body></tt>'
    assert read_paragraphs("a.xml", text) == ["We rowed Ann home."]
