import pytest

SPEECHES = [
    ("Ada", "Is the kettle on?"),
    ("Old Tom", "It never is. [Sits down.] Not in this house."),
    ("Ada", "[Crossly.] Then put it on."),
    ("Old Tom", "Yes."),
    ("Ada", "Thank you, Tom."),
]
PARAGRAPHS = ["Is the kettle on?", "It never is. Not in this house.", "Then put it on.", "Yes."]
STYLES = {
    "title case": lambda name, words: f"{name}.  {words}\n\n",
    "no-break spaces": lambda name, words: f"{name}. {words}\n\n".replace(" ", "\xa0"),
    "capitals": lambda name, words: f"{name.upper()}. {words}\n\n",
    "above the speech": lambda name, words: f"{name.upper()}.\n{words}\n\n",
    "screenplay": lambda name, words: f"      {name.upper()}\n  {words}\n\n",
    "italics": lambda name, words: f"_{name}._ {words}\n\n",
    "transcript": lambda name, words: f"{name.upper()}: {words}\n",
    "timed": lambda name, words: f"[00:01:02] {name}: {words}\n",
    "with manner": lambda name, words: f"{name} (slowly): {words}\n\n",
}


def build_play(style="title case"):
    speeches = "".join(STYLES[style](*speech) for speech in SPEECHES)
    return f"ACT I\n\nA kitchen, at night.\n\n[Ada enters.]\n\n{speeches}"


@pytest.mark.parametrize("style", STYLES)
def test_labels_and_directions_are_removed(read_paragraphs, style):
    assert read_paragraphs("play.txt", build_play(style)) == [*PARAGRAPHS, "Thank you, Tom."]


@pytest.mark.parametrize("style", STYLES)
def test_speaker_is_matched_case_insensitively(read_paragraphs, style):
    assert read_paragraphs("play.txt", build_play(style), speaker="old TOM") == [
        PARAGRAPHS[1],
        PARAGRAPHS[3],
    ]


def test_turn_continues_until_next_scene(read_paragraphs, encode_text):
    text = (
        build_play()
        + "And now to bed.\n\nExit Tom.\n\nACT II\n\nThe garden is bare.\n\nAda.  Look!\n"
    )
    assert read_paragraphs("input", encode_text(text), speaker="Ada")[-2:] == [
        "And now to bed.",
        "Look!",
    ]


def test_wrapped_turn_is_one_paragraph(read_paragraphs):
    speech = "Ada.  [Picks up the kettle and throws it at the wall.]  Horrid\nLondon water!\n"
    assert read_paragraphs("a.txt", build_play() + speech)[-1] == "Horrid London water!"


def test_unknown_speaker_error_lists_speakers(read_error):
    assert '"Ada", "Old Tom"' in read_error("play.txt", build_play(), speaker="Eve")


def test_speaker_is_rejected_for_text_without_speakers(read_error):
    assert "Omit --speaker" in read_error("a.txt", "It rained all day.", speaker="Eve")


def test_two_line_dialogue_is_detected(read_paragraphs):
    assert read_paragraphs("a.txt", "Ada: are you up\nTom: not yet") == ["are you up", "not yet"]


def test_short_answers_are_not_speaker_labels(read_paragraphs):
    lines = ["Yes. We won.", "No. We lost.", "Yes. We tried.", "No. We slept."]
    assert read_paragraphs("a.txt", "\n\n".join(lines)) == lines


def test_joint_turn_belongs_to_each_speaker(read_paragraphs):
    text = build_play() + "Ada and Old Tom.  Good night.\n"
    assert read_paragraphs("a.txt", text, speaker="old tom") == [
        PARAGRAPHS[1],
        PARAGRAPHS[3],
        "Good night.",
    ]
