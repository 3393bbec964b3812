import pytest

from engine.generation.constraints import UNLIMITED_CHARS, Constraints
from engine.generation.corpus_sampler import CorpusSampler
from engine.generation.lengths import LengthPolicy
from tests.support.corpora import build_corpus

POST = "We won the game at home today, and the band played for an hour."


def make_policy(*bounds, style="smooth", language="en", corpora=None, weights=()):
    sampler = CorpusSampler(corpora or [build_corpus()], weights, [], 0)
    return LengthPolicy(Constraints(*bounds), style, language, sampler)


def build_post_corpus(sentence_count):
    return build_corpus("\n\n".join([" ".join([POST] * sentence_count)] * 40))


@pytest.mark.parametrize(("language", "char_count"), [("en", 21), ("zh", 20)])
def test_bounds_count_the_separators_of_the_language(language, char_count):
    texts = ["x" * 10] * 2
    policies = {size: make_policy(size, size, language=language) for size in range(18, 24)}
    assert [size for size in policies if policies[size].is_within_bounds(texts)] == [char_count]


def test_quote_is_full_when_no_sentence_fits():
    assert make_policy(0, 200).is_full(["x" * 195])
    assert not make_policy(0, 200).is_full(["x" * 20])
    assert not make_policy(0, 5).is_full([])


def test_only_smooth_prose_requires_a_sentence_to_follow():
    assert make_policy().is_prose
    assert not make_policy(style="classic").is_prose
    assert not make_policy(corpora=[build_post_corpus(1)]).is_prose


@pytest.mark.parametrize("style", ["classic", "ngram"])
def test_walk_styles_target_about_200_characters(style):
    assert not make_policy(style=style).has_target_length(["x" * 120])
    assert make_policy(style=style).has_target_length(["x" * 200])


@pytest.mark.parametrize("sentence_count", [1, 3])
def test_posts_target_their_usual_length(sentence_count):
    corpus = build_post_corpus(sentence_count)
    policy = make_policy(corpora=[corpus])
    assert policy.compute_target_chars(True) == corpus.post_chars
    assert policy.has_target_length(["x" * corpus.post_chars])
    assert not policy.has_target_length(["x" * (corpus.post_chars // 4)])


def test_source_of_weight_zero_does_not_affect_the_target():
    posts = build_post_corpus(3)
    policy = make_policy(corpora=[build_corpus(), posts], weights=(0, 1))
    assert policy.compute_target_chars(True) == posts.post_chars


def test_last_sentence_gets_exactly_the_remaining_characters():
    assert make_policy(150, 200).compute_bounds(["x" * 99], 1, False) == (50, 100)


def test_earlier_sentences_leave_characters_for_later_ones():
    min_chars, max_chars = make_policy(300, 300).compute_bounds([], 3, False)
    assert 0 < min_chars <= 100 <= max_chars < 200
    assert make_policy(0, 300).compute_bounds([], None, has_later_keywords=True)[1] < 300


@pytest.mark.parametrize("remaining_count", [None, 1, 4])
def test_unbounded_quote_has_unbounded_sentences(remaining_count):
    assert make_policy().compute_bounds(["We won."], remaining_count, False) == (0, UNLIMITED_CHARS)
