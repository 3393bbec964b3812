import numpy as np
import pytest

from engine.corpus.build import build_text_corpus
from engine.scoring.word_vectors import embed_texts, score_forms

SENTENCES = [
    "We baked bread and roasted a chicken.",
    "The admission fee went up again this year.",
    "A storm soaked the sailors.",
    "The zorblatt is here.",
    "Собака спит в саду.",
]
QUERIES = ["dinner", "Tickets are too expensive", "bad weather at sea", "Zorblatt!", "собака"]


def test_each_query_is_nearest_to_the_sentence_with_its_meaning_or_its_unknown_word():
    similarities = embed_texts(QUERIES) @ embed_texts(SENTENCES).T
    assert similarities.argmax(axis=1).tolist() == list(range(len(QUERIES)))


def test_vectors_have_unit_length_unless_the_text_has_no_words():
    norms = np.linalg.norm(embed_texts(["We won.", "", "?!", "猫"]), axis=1)
    assert norms == pytest.approx([1, 0, 0, 1])
    assert len(embed_texts([])) == 0


@pytest.mark.parametrize(("expected_index", "query"), list(enumerate(QUERIES)))
def test_corpus_sentences_are_scored_by_meaning(expected_index, query):
    corpus, [vector] = build_text_corpus("input", SENTENCES, "en"), embed_texts([query])
    scores = corpus.sum_over_spans(score_forms(corpus, vector), corpus.starts, corpus.stops)
    assert scores.argmax() == expected_index
