import pytest

from engine import OptionError, Options
from engine.corpus.search import Blocklist, Phrase
from engine.generation.constraints import (
    UNLIMITED_CHARS,
    Constraints,
    explain_failure,
    resolve_bounds_and_bans,
    split_start,
)
from tests.support.corpora import load_collection


@pytest.fixture
def collection():
    return load_collection()


def test_bounds_are_inclusive():
    assert [size for size in range(9) if Constraints(3, 5).accepts("x" * size)] == [3, 4, 5]


def test_text_needs_one_phrase_of_every_group_and_no_banned_word():
    groups = (Phrase(["cat"]), Phrase(["dog"])), (Phrase(["ran"]),)
    constraints = Constraints(blocklist=Blocklist(["home"]), keyword_groups=groups)
    texts = ["The dog ran.", "The cat ran.", "The cat sat.", "We ran.", "The dog ran home."]
    assert list(filter(constraints.accepts, texts)) == texts[:2]


def test_unset_options_require_only_freshness(collection):
    constraints = resolve_bounds_and_bans(Options(), collection)
    assert (constraints.min_chars, constraints.max_chars) == (0, UNLIMITED_CHARS)
    assert not (constraints.blocklist or constraints.keyword_groups)
    assert constraints.requires_freshness
    assert not resolve_bounds_and_bans(Options(allow_copies=True), collection).requires_freshness


@pytest.mark.parametrize(
    ("entry", "banned", "allowed"),
    [
        ("cat, dog", "A dog.", "Yes, a cow."),
        ("cat,", "A cat.", "Yes, a cow."),
        (",", "Yes, a cow.", "A cat."),
        ("North##Dakota", "In North Dakota.", "In South Dakota."),
        ("#", "We are #1.", "We are first."),
        ("##", "See ## here.", "We are #1."),
    ],
)
def test_ban_entry_is_parsed(collection, entry, banned, allowed):
    constraints = resolve_bounds_and_bans(Options(ban=(entry,)), collection)
    assert not constraints.accepts(banned)
    assert constraints.accepts(allowed)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (None, ([], "")),
        ("We are", ([], "We are")),
        ("We won.", (["We won."], "")),
        ("We won! Now we", (["We won!"], "Now we")),
        ("We met Dr.", ([], "We met Dr.")),
    ],
)
def test_start_is_split_into_sentences_and_remaining_words(collection, start, expected):
    assert split_start(Options(start=start), collection, Constraints()) == expected


def test_start_without_words_is_invalid(collection):
    with pytest.raises(OptionError) as error:
        split_start(Options(start="..."), collection, Constraints())
    assert (error.value.name, error.value.value) == ("start", "...")


def test_failure_lists_only_the_constraints_that_are_set(collection):
    error = explain_failure(Options(seed=1, sentences=9, max_chars=40), collection)
    assert error.constraints == {"sentences": 9, "max_chars": 40}
    assert "SENTENCES 9 with MAX_CHARS 40" in error.format_message(str.upper)
