import pytest

from engine import OptionError, Piece
from engine.generation.assembly import QuoteMetadata, Sentence, assemble_quote, split_quote
from engine.generation.editing import apply_edit, apply_replacement, select_sentences
from tests.support.corpora import load_collection
from tests.support.evaluator import split_words

FIRST = Sentence(
    "Our team won today.", [Piece("Our team", "a.txt", "A."), Piece(" won today.", "b.txt", "B.")]
)
SECOND = Sentence("The band played loudly.", [Piece("The band played loudly.", "a.txt", "C.")])
REROLLED = Sentence("Nobody went home.", [Piece("Nobody went home.", "b.txt", "D.")])
METADATA = QuoteMetadata("high", 0.9)
QUOTE = assemble_quote([FIRST, SECOND], " ", "A coach", 4, QuoteMetadata("fast", 0.5))


@pytest.fixture
def collection():
    return load_collection()


def test_split_is_the_inverse_of_assembly():
    assert QUOTE.text == "".join(piece.text for piece in QUOTE.pieces)
    assert split_quote(QUOTE) == [FIRST, SECOND]


def test_edit_attributes_only_changed_sentences_to_the_user(collection):
    edited = apply_edit(QUOTE, f"{SECOND.text} Zebras agree.", collection)
    assert edited.pieces == (
        Piece(SECOND.text, "a.txt", "C.", 0),
        Piece(" Zebras agree.", "you", "", 1),
    )
    assert (edited.byline, edited.fragment_length, edited.quality) == ("A coach", 4, "fast")
    assert edited.coherence is None


def test_original_survives_further_edits_until_it_is_restored(collection):
    edited = apply_edit(apply_edit(QUOTE, "Zebras agree.", collection), "Go home.", collection)
    assert edited.original == QUOTE.text
    assert apply_edit(edited, QUOTE.text, collection).original is None


def test_edit_is_sanitized_and_takes_the_source_quote_style(collection):
    edited = apply_edit(QUOTE, ' We  love\nNorth##Dakota . It\'s "flat"\x1b[0m!', collection)
    assert edited.sentences == ("We love North Dakota.", "It’s “flat”!")


@pytest.mark.parametrize("text", ["", " \n", "?!"])
def test_edit_without_words_is_refused(collection, text):
    with pytest.raises(OptionError) as error:
        apply_edit(QUOTE, text, collection)
    assert (error.value.name, error.value.value) == ("text", text)


def test_reroll_of_an_unedited_quote_is_not_an_edit(collection):
    quote = apply_replacement(QUOTE, 0, REROLLED, METADATA, collection)
    assert split_quote(quote) == [REROLLED, SECOND]
    assert (quote.original, quote.quality, quote.coherence) == (None, "high", 0.9)


@pytest.mark.parametrize(
    ("text", "index", "typed_words"),
    [
        pytest.param("Our zebra won today. The band played loudly.", 1, {"zebra"}, id="other"),
        pytest.param("Our zebra won today. The band played loudly.", 0, set(), id="edited"),
        pytest.param(f"{QUOTE.text} Zebras agree.", 2, set(), id="appended"),
        pytest.param(f"Zebras agree. {QUOTE.text}", 1, {"zebras", "agree"}, id="shifted"),
        pytest.param("The band played loudly. Our zebra won today.", 0, {"zebra"}, id="swapped"),
        pytest.param("Our zebra won today. The llama played loudly.", 1, {"zebra"}, id="both"),
        pytest.param("Our zebra won today. Llamas agree.", 1, {"zebra"}, id="rewritten"),
        pytest.param("Our team won today. The band. Played loudly.", 2, set(), id="split"),
        pytest.param("Our zebra won today.", 1, {"zebra"}, id="after the last"),
    ],
)
def test_only_typed_words_are_insertions_after_a_reroll(collection, text, index, typed_words):
    edited = apply_edit(QUOTE, text, collection)
    quote = apply_replacement(edited, index, REROLLED, METADATA, collection)
    assert quote.sentences[index] == REROLLED.text
    original_words = split_words(quote.original or quote.text)
    assert set(split_words(quote.text)).difference(original_words) == typed_words


def test_selected_sentence_is_renumbered_and_keeps_the_first_original(collection):
    edited = apply_edit(QUOTE, f"Zebras agree. {SECOND.text}", collection)
    for quote in (QUOTE, edited):
        selected = select_sentences(quote, [1], collection)
        assert selected.pieces == (Piece(SECOND.text, "a.txt", "C.", 0),)
        assert selected.original == QUOTE.text
