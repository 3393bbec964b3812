from random import Random

from engine.generation.generators.random_walk import generate_walks
from tests.support.corpora import build_corpus, make_request


def count_walks(corpus):
    return len(list(generate_walks(make_request(corpus, style="classic"), Random(1))))


def test_walks_stop_early_only_if_they_keep_giving_the_same_text():
    repeated = build_corpus("Seven crows flew over our barn today. " * 200)
    assert count_walks(repeated) < 20
    assert count_walks(build_corpus()) > 100
