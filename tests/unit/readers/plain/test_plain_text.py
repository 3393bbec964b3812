import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.readers.plain import layout

STORM = (
    "The storm came over the hill before supper, and Mr. Okafor ran out to fetch the washing from "
    "the line. We watched him from the café, where Zoë said that “nobody” had ever beaten the "
    "North Wind, and that he would not be the first."
)
CALM = "By morning the yard was dry again, and nobody spoke of the shirts."


def test_hard_wraps_are_joined_in_each_encoding(read_paragraphs, encode_text):
    text = f"CHAPTER I.\n\n{textwrap.fill(STORM, 70)}\n\n  * * *\n\n{CALM}\n"
    assert read_paragraphs("STORY.TXT", encode_text(text)) == [STORM, CALM]


@pytest.mark.parametrize("width", [40, 55, 72, 100])
def test_heading_directly_above_wrapped_text_is_removed(read_paragraphs, width):
    assert read_paragraphs("a.txt", f"Chapter Two\n{textwrap.fill(STORM, width)}") == [STORM]


def test_indentation_starts_a_paragraph(read_paragraphs):
    text = "\n".join(textwrap.fill(p, 60, initial_indent="    ") for p in (STORM, STORM, CALM))
    assert read_paragraphs("a.txt", text) == [STORM, STORM, CALM]


def test_unwrapped_lines_are_separate_paragraphs(read_paragraphs):
    assert read_paragraphs("a.txt", f"BOOK I.\n{STORM}\nNo.\nII\n{CALM}") == [STORM, "No.", CALM]


@pytest.mark.parametrize(
    "text",
    ["We thank the people of\nNorth Dakota, who\ncame in the snow.", "We won. So did our\nRivals."],
)
def test_manually_wrapped_sentence_is_joined(read_paragraphs, text):
    assert read_paragraphs("a.txt", text) == [text.replace("\n", " ")]


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Buy milk", "Call The Dentist", "water the plants", "OMG"],
        ["hey", "are you up?", "lol no", "see you at the", "ok. fine", "bye!"],
        [f"and the river keeps on rolling past my door {word}" for word in "abcdef"],
        ["今天天气很好", "我们去公园吧", "好的"],
    ],
)
def test_notes_lyrics_and_chat_have_one_paragraph_per_line(read_paragraphs, lines, separator):
    assert read_paragraphs("notes.txt", separator.join(lines)) == lines


@pytest.mark.parametrize(
    "sentence",
    [
        "the cat the dog the guinea pig",
        "Go.",
        "He wrote [sic] and then [bold] and [/] on the board.",
        "Part one of the plan is simple.",
        "Chapter 3 was the hardest to write.",
        "Call snake_case_name or __init__ today.",
        "WE WILL WIN!",
        "We will be back next year",
        "Note: this is not a drill.",
        "It held 3 * 4 * 5 crates (and some laughter).",
    ],
)
def test_ordinary_sentences_are_kept(read_paragraphs, sentence):
    assert read_paragraphs("a.txt", sentence) == [sentence]
    assert read_paragraphs("a.txt", f"{STORM}\n\n{sentence}\n\n{CALM}") == [STORM, sentence, CALM]


@pytest.mark.parametrize(
    "heading",
    ["CHAPTER XII. THE FALL.", "The Long Way Home", "The early years", "Notes\n=====", "Глава 2"],
)
def test_headings_are_removed_and_counted(read_document, heading):
    result = read_document("a.txt", f"{CALM}\n\n{heading}\n\n{CALM}")
    assert result.paragraphs == [CALM, CALM]
    assert result.skipped["headings"] == 1


def test_annotations_are_removed_with_their_punctuation(read_paragraphs):
    text = "Thank you. [Applause] It is _so_ good [laughter], truly. (Laughter and applause.) Yes."
    assert read_paragraphs("a.txt", text) == ["Thank you. It is so good, truly. Yes."]


def test_double_spaced_chinese_is_joined(read_document):
    paragraph = (
        "那年冬天我们住在河边的小屋里，每天早上都要去打水。"
        "水很冷，路也很远，可是谁也没有抱怨过一句，因为春天总是会来的。"
    )
    wrapped = "\n\n".join(textwrap.wrap(paragraph, 20))
    result = read_document("a.txt", f"{wrapped}\n\n\n{wrapped}\n".encode("gb18030"))
    assert ["".join(p.split()) for p in result.paragraphs] == [paragraph, paragraph]


@pytest.mark.parametrize(
    "marker", ["*** {} OF THIS PROJECT GUTENBERG EBOOK RAIN ***", "***{} OF THE PROJECT GUTENBERG"]
)
def test_gutenberg_front_and_back_matter_is_removed(read_paragraphs, encode_text, marker):
    book = "\n\n".join(
        [
            "This eBook is for the use of anyone anywhere.",
            marker.format("START"),
            "Produced by some volunteers, who\nworked from scans.",
            "RAIN\n\nby A. Writer\n\nCopyright, 1901, by the author.",
            "CONTENTS\n\n I. The storm comes.    1\nII. It goes            9",
            "CHAPTER I.",
            "A cloud.—A shirt.—A run.—The end of it.",
            "[Picture: A man\nrunning] " + textwrap.fill(STORM.replace("ran out", "_ran out_"), 72),
            "THE MORNING AFTER.",
            CALM + "[1]",
            "End of Project Gutenberg's Rain, by A. Writer",
            marker.format("END"),
            "Updated editions will replace the previous one.",
        ]
    )
    assert read_paragraphs("input", encode_text(book)) == [STORM, CALM]
    assert read_paragraphs("two.txt", encode_text(f"{book}\n\n{book}")).count(STORM) == 2


@given(st.text("ab A.,\n\n 。字"))
def test_split_paragraphs_preserves_text_and_order(text):
    result = layout.split_paragraphs(layout.remove_double_spacing(text))
    assert "".join("".join(result).split()) == "".join(text.split())


@given(
    st.lists(st.sampled_from([*STORM.split(), *CALM.split()]), min_size=30, max_size=120),
    st.integers(60, 100),
)
def test_wrapped_paragraph_is_not_split(words, width):
    paragraph = f"So {' '.join(words)} it ended."
    assert len(layout.split_paragraphs(textwrap.fill(paragraph, width))) == 1


def test_wrapped_italics_are_removed_anywhere_in_a_large_text(read_paragraphs):
    paragraphs = read_paragraphs("a.txt", f"_{textwrap.fill(STORM, 60)}_\n\n" * 2000)
    assert paragraphs == [STORM] * 2000


def test_note_of_several_paragraphs_is_removed_anywhere_in_a_large_text(read_paragraphs):
    section = "It rained.\n\n[Footnote: " + "A note.\n\n" * 100 + "]\n\n"
    assert read_paragraphs("a.txt", section * 400) == ["It rained."] * 400
