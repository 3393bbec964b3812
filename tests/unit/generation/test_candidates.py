import pytest

from engine.generation.candidates import Candidate, LiteralText


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([" we won", " today."], "We won today."),
        (["We won,", "and left."], "We won, and left."),
        (["We won", ", and left."], "We won, and left."),
        (["iPhones are", " fine!"], "iPhones are fine!"),
        (["We won", " today,"], "We won today."),
        (["We said", " “go.”"], "We said “go.”"),
        (["He asked,", " “may we go?”"], "He asked, “May we go?”"),
        (["He sat", " and asked, “may we go?”"], "He sat and asked, “May we go?”"),
        (["He asked, “", "may we go?”"], "He asked, “May we go?”"),
        (["“Sir,” he asked,", " “may we go?”"], "“Sir,” he asked, “may we go?”"),
        (["We won", " today 🎉"], "We won today 🎉"),
        (["我们", "赢了"], "我们赢了。"),
    ],
)
def test_parts_are_spaced_capitalized_and_terminated(parts, expected):
    candidate = Candidate(*map(LiteralText, parts), capitalize=True)
    assert candidate.text == "".join(candidate.part_texts) == expected


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [
        (" They left.", "We won, they left."),
        (" I left.", "We won, I left."),
        (" THEY LEFT.", "We won, THEY LEFT."),
    ],
)
def test_whole_sentence_as_a_suffix_loses_its_capital(suffix, expected):
    parts = LiteralText("We won,"), LiteralText(suffix)
    assert Candidate(*parts, capitalize=True, lower_suffix=True).text == expected
