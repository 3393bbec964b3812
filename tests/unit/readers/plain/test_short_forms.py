import pytest

STANZA = [
    "When Martin brings the cattle home",
    "And shuts the gate on evening light,",
    "Martin and I sit down alone,",
    "Before the fire, and talk all night.",
]
JOINED = (
    "When Martin brings the cattle home and shuts the gate on evening light, "
    "Martin and I sit down alone, before the fire, and talk all night."
)
PROSE = "By morning the yard was dry again, and nobody in the house spoke of the shirts."


def test_stanza_is_joined_without_line_capitals_but_with_names(read_paragraphs):
    text = "\n".join(["The Cattle", *STANZA, "", *STANZA])
    assert read_paragraphs("a.txt", text) == [JOINED, JOINED]


def test_verse_in_a_play_loses_its_line_capitals(read_paragraphs):
    text = "\n\n".join("\n".join([f"{name}.", *STANZA]) for name in ["ADA", "TOM"] * 2)
    assert read_paragraphs("a.txt", text) == [JOINED] * 4


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_unpunctuated_verse_line_is_not_a_heading(read_paragraphs, separator):
    lines = [
        "The lamp is low.",
        "My neighbour at her window sings",
        "A song of salt and other things.",
    ]
    assert read_paragraphs("a.txt", f"{PROSE}\n\n{separator.join(lines)}") == [PROSE, *lines]


def test_wrapped_prose_keeps_the_capital_of_a_title(read_paragraphs):
    lines = [
        "In the spring the town fell to the Earl of",
        "Essex, who came north and at last routed",
        "King James.",
    ]
    assert read_paragraphs("a.txt", "\n".join(lines)) == [" ".join(lines)]


@pytest.mark.parametrize(
    "headlines",
    [
        ["Council Votes to Repaint the Old Lighthouse", "U.K. Baker Wins a Prize for Rye"],
        ["Council Votes to Repaint the Old Lighthouse", "Will the Ferry Run Again in Spring?"],
        ["Council asks what the old lighthouse is for", "Who won? Nobody in town seems to know"]
        * 3,
    ],
)
def test_headlines_are_not_joined(read_paragraphs, headlines):
    blocks = ("\n".join(headlines[start : start + 2]) for start in range(0, len(headlines), 2))
    assert read_paragraphs("a.txt", "\n\n".join(blocks)) == headlines


def test_fortune_file_loses_separators_and_attributions(read_paragraphs):
    text = "Say yes.\n%\nAvoid geese.\n\t\t-- Ann Vane,\n\t\t   Farm Notes\n%\nIt is 5% rain.\n%\n"
    assert read_paragraphs("fortunes", text) == ["Say yes.", "Avoid geese.", "It is 5% rain."]
