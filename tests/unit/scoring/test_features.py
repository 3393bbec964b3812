import numpy as np
import pytest

from engine.generation.constraints import Constraints
from engine.generation.generators.join_search import Joins
from engine.generation.generators.splice import build_splices
from engine.scoring.embeddings import embed_sentences, find_word_rows
from engine.scoring.features import (
    CATEGORY_COUNT,
    FAR_TOKENS,
    FIRST_WORD_ID,
    NEAR_TOKENS,
    extract_categories,
    extract_tokens,
)
from tests.support.corpora import SEA_TEXT, build_corpus, make_request


def test_category_columns_use_disjoint_id_ranges(batch):
    categories = extract_categories(batch)
    assert len(categories) == len(batch)
    assert 0 <= categories.min() <= categories.max() < CATEGORY_COUNT
    assert (categories.max(axis=0)[:-1] < categories.min(axis=0)[1:]).all()


def test_sides_are_padded_at_their_sentence_boundaries(batch):
    lengths = [
        batch.prefix_end - batch.prefix_start,
        batch.suffix_start - batch.suffix_corpus.starts[batch.suffix_sentence],
        batch.suffix_end - batch.suffix_start,
        batch.prefix_corpus.stops[batch.prefix_sentence] - batch.prefix_end,
    ]
    expected = np.arange(NEAR_TOKENS) < np.stack(lengths)[:, :, None]
    assert np.array_equal(extract_tokens(batch)[0][:, :, FAR_TOKENS:] > 0, expected)


def test_word_ids_are_used_only_for_english(batch):
    has_word_ids = extract_tokens(batch)[0].max() >= FIRST_WORD_ID
    assert has_word_ids == (batch.prefix_corpus.language == "en")
    assert extract_tokens(batch, use_words=False)[0].max() < FIRST_WORD_ID


def build_single_splice(text):
    """Join the two sentences of `text` after the third token of each."""
    corpus = build_corpus(text)
    start, donor = corpus.starts.tolist()
    joins = Joins.from_indices(*np.array([[start], [start + 3], [donor + 3]]))
    request = make_request(corpus, constraints=Constraints(requires_freshness=False))
    return build_splices(request, joins)[0]


def test_sides_are_read_from_the_far_end_and_then_away_from_the_join():
    batch = build_single_splice("We saw the man in a storm. They left the house on that day.")
    corpus, sides = batch.prefix_corpus, extract_tokens(batch)[0][:, 0].tolist()
    words = dict(zip((find_word_rows(corpus) + FIRST_WORD_ID).tolist(), corpus.forms, strict=True))
    assert [words.get(side[0], ".") for side in sides] == ["We", "They", ".", "."]
    assert [" ".join(map(words.get, side[FAR_TOKENS:][:3])) for side in sides] == [
        "the saw We",
        "the left They",
        "house on that",
        "man in a",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our dog and we were in it. His cat and they had the dog.", [1, 0, 0]),
        ("Our dog and we were in it. His dog and they had it.", [0, 1, 0]),
        ("He was in a dog with us. We were in the dog.", [0, 0, 1]),
    ],
)
def test_overlaps_count_shared_content_words(text, expected):
    assert extract_tokens(build_single_splice(text))[1].tolist() == [expected]


def test_word_rows_ignore_case_and_are_zero_for_unknown_words():
    corpus = build_corpus("The house and the zxqvw.")
    rows = dict(zip(corpus.forms, find_word_rows(corpus).tolist(), strict=True))
    assert rows["The"] == rows["the"] != rows["house"] > 0
    assert rows["zxqvw"] == 0


@pytest.mark.parametrize("language", ["en", "de"])
def test_sentence_embeddings_are_unit_vectors_independent_of_their_batch(language):
    corpus = build_corpus(SEA_TEXT, language)
    vectors = embed_sentences(corpus, np.arange(len(corpus.starts)))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    assert embed_sentences(corpus, np.array([3]))[0] == pytest.approx(vectors[3], abs=1e-5)
