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
        ("Any president knows the President", "been thrown into the moat.", True),
    ],
)
def test_harm_is_offensive_beside_a_name_or_a_group(opening, ending, expected):
    assert is_offensive(splice_sentences(opening, ending)) is expected


def test_sensitive_subject_is_offensive_only_in_the_voice_and_unless_requested():
    voice, guest = (
        build_corpus("We have fought a war. We have a plan."),
        build_corpus("They had a famine."),
    )
    guest.is_guest = True
    own, fictional = (
        Candidate(make_span(voice, index, 0, 2), make_span(guest, 0, 1), capitalize=True)
        for index in range(2)
    )
    assert is_offensive(own)
    assert not is_offensive(own, ["war"])
    assert not is_offensive(fictional)
