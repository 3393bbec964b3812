import pytest

from engine.generation.candidates import Candidate
from engine.generation.offense import is_offensive
from tests.support.corpora import build_corpus, make_span


def splice_sentences(opening, ending):
    corpus = build_corpus(f"{opening} to go.\n\nThey had {ending}")
    return Candidate(
        make_span(corpus, 0, 0, len(opening.split())), make_span(corpus, 1, 2), capitalize=True
    )


@pytest.mark.parametrize(
    ("opening", "ending", "expected"),
    [
        ("I have asked Senator Smith", "to be strangled at dawn.", True),
        ("I have asked Senator Smith", "to lie naked on the lawn.", True),
        ("I know that Senator Smith", "been eaten by mice.", True),
        ("We will drown", "the refugees in paperwork.", True),
        ("We have decided", "to civilize the savages.", True),
        ("I have asked Senator Smith", "to milk the goats.", False),
        ("I have asked the committee", "to be buried at sea.", False),
        ("We mourn the death of Smith and", "a plate of scones.", True),
    ],
)
def test_harm_is_offensive_beside_a_name_or_a_group(opening, ending, expected):
    assert is_offensive(splice_sentences(opening, ending)) is expected
