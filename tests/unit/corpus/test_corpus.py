import numpy as np
import pytest

from engine.corpus.feedback import SOURCE_NAME, FeedbackCorpus
from engine.text.tokenizer import ProtectedPatterns
from tests.support.corpora import build_corpus
from tests.support.evaluator import split_words


def test_remaining_counts_agree_with_the_text():
    corpus = build_corpus()
    for start, stop in zip(corpus.starts.tolist(), corpus.stops.tolist(), strict=True):
        for index in range(start, stop):
            text = corpus.get_text(index, stop)
            assert corpus.remaining_chars[index] == len(text)
            assert corpus.remaining_words[index] == len(split_words(text))


def test_sum_over_spans_handles_empty_and_overlapping_spans():
    corpus, starts, stops = build_corpus(), np.array([5, 9, 0, 7]), np.array([12, 9, 3, 30])
    values = np.arange(len(corpus.forms))
    expected = [corpus.tokens[start:stop].sum() for start, stop in zip(starts, stops, strict=True)]
    assert corpus.sum_over_spans(values, starts, stops).tolist() == expected


def test_post_length_is_the_median_of_many_short_paragraphs():
    posts = ["We won."] * 20 + ["We won the game."] * 20 + ["We won the game at home today."] * 20
    assert build_corpus("\n\n".join(posts)).post_chars == len("We won the game.")
    assert build_corpus("\n\n".join(posts[:5])).post_chars is None
    assert build_corpus("\n\n".join(post * 30 for post in posts)).post_chars is None


@pytest.mark.parametrize("quote_count", [0, 1, 50, 51, 120])
def test_feedback_corpora_contain_each_quote_once(quote_count):
    quotes = [(f"We have {count} zebras.",) for count in range(quote_count)]
    corpora = FeedbackCorpus("en", ProtectedPatterns(), False).get_corpora(quotes)
    assert [(text,) for corpus in corpora for text in corpus.iter_sentences()] == quotes
    assert all(corpus.get_file_name(0) == SOURCE_NAME for corpus in corpora)


@pytest.mark.parametrize("keep_contacts", [False, True])
def test_feedback_corpus_redacts_contacts_unless_they_are_kept(keep_contacts):
    feedback = FeedbackCorpus("en", ProtectedPatterns(), keep_contacts)
    [corpus] = feedback.get_corpora([("Write to ann@example.com about the game.", "We won.")])
    sentences = list(corpus.iter_sentences())
    assert sentences[-1] == "We won."
    assert ("example" in " ".join(sentences)) == keep_contacts
