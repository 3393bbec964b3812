from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest

from engine import Piece
from engine.corpus.build import build_text_corpus
from engine.preferences.context import FeatureContext
from engine.preferences.model import PreferenceModel
from engine.preferences.training_examples import build_training_set
from engine.storage.records import Choice
from tests.support.ratings import make_entry, make_quote

SENTENCES = [
    f"The {noun} {verb} {time}{mark}"
    for time, verb, mark, noun in product(
        ["today", "at noon", "all of the time"], ["sings", "waits"], ".?", ["team", "town", "tide"]
    )
]
CONTEXT = FeatureContext([build_text_corpus("input", SENTENCES * 5, "en")])
FOODS = ["soup", "cheese", "bacon", "pudding", "butter", "salad", "cake", "beef"]
OTHERS = ["ladder", "senator", "violin", "engine", "cousin", "river", "pencil", "horse"]


def fit_model(entries, choices=()):
    return PreferenceModel(build_training_set(entries, choices), CONTEXT)


def rate_sentences(is_liked):
    return [make_entry(make_quote(s), "good" if is_liked(s) else "bad") for s in SENTENCES]


def make_mention(noun, coherence=None):
    return replace(make_quote(f"I thought about the {noun}."), coherence=coherence)


def compute_food_advantage(model):
    """Neither word is in a rated quote."""
    food, other = (model.score_quote(make_mention(noun, 0.9)) for noun in ("sandwich", "carpet"))
    return food - other


def rate_foods_bad():
    return [
        entry
        for food, other in zip(FOODS, OTHERS, strict=True)
        for entry in (
            make_entry(make_mention(food), "bad"),
            make_entry(make_mention(other), "good"),
        )
    ]


@pytest.mark.parametrize(
    ("is_liked", "expected"),
    [
        (lambda sentence: "team" in sentence, (["team"], [])),
        (lambda sentence: "team" not in sentence, ([], ["team"])),
        (lambda sentence: "?" in sentence, (["questions"], [])),
    ],
)
def test_taste_is_explained_and_predicted(is_liked, expected):
    model = fit_model(rate_sentences(is_liked))
    assert tuple(names[:1] for names in model.explanation) == expected
    for sentence in ("The team sings at noon.", "The town sings at noon?"):
        assert (model.score_quote(make_quote(sentence)) > 0.5) == is_liked(sentence)


def test_subject_generalizes_to_unrated_words_and_is_named_within_16_ratings():
    model = fit_model(rate_foods_bad())
    assert compute_food_advantage(model) < -0.4
    assert model.explanation == ([], ["food and drink"])


@pytest.mark.parametrize("follows_coherence", [False, True])
def test_rater_without_a_taste_is_given_none(follows_coherence):
    rng, models = Random(1), []
    for _ in range(20):
        quotes = [
            make_mention(" ".join(rng.sample(FOODS + OTHERS, 3)), rng.random()) for _ in range(120)
        ]
        rates = [quote.coherence if follows_coherence else 0.5 for quote in quotes]
        ratings = ["good" if rng.random() < rate else "bad" for rate in rates]
        models.append(fit_model(list(map(make_entry, quotes, ratings, strict=True))))
    names = [name for model in models for names in model.explanation for name in names]
    assert sum(name != "making sense" for name in names) <= 1
    assert sum(model.sample_weights(rng).features is None for model in models) >= 14


def test_rare_word_of_a_good_quote_has_less_advantage_than_a_common_one():
    def compute_advantage(text_count, reason=None):
        text = ["I thought about the soup."] * text_count
        context = FeatureContext([build_text_corpus("input", text, "en")])
        entries = [make_entry(make_mention(other), "bad") for other in OTHERS]
        entries += [make_entry(make_mention(food), "good") for food in FOODS]
        entries += [make_entry(make_mention("soup"), "bad", reason)] if reason else []
        model = PreferenceModel(build_training_set(entries, []), context)
        return model.score_quote(make_mention("soup")) - model.score_quote(make_mention("sandwich"))

    assert compute_advantage(2, "repeat") < compute_advantage(2) < compute_advantage(50)


@pytest.mark.parametrize(("later_nouns", "has_changed"), [(FOODS, True), (OTHERS, False)])
def test_decline_changes_the_taste_only_if_liked_quotes_are_rated_bad(later_nouns, has_changed):
    rounds = [(OTHERS, "bad"), *[(FOODS, "good")] * 5, *[(later_nouns, "bad")] * 3]
    entries = [make_entry(make_mention(noun), rating) for nouns, rating in rounds for noun in nouns]
    assert (fit_model(entries).score_quote(make_mention("soup")) < 0.5) == has_changed


def test_liked_word_raises_the_score_of_words_of_similar_meaning():
    nouns = [*OTHERS, *["zorblatt", "terror"] * 8]
    model = fit_model(
        [make_entry(make_mention(n), "good" if n == "terror" else "bad") for n in nouns]
    )
    similar, other = (model.score_quote(make_mention(noun)) for noun in ("horror", "carpet"))
    assert similar > other + 0.1


def test_weak_evidence_is_not_named():
    entries = [make_entry(make_mention(food), "good") for food in ("dinner", "meal", "wine")]
    entries += [make_entry(make_mention(noun), "bad") for noun in ["bread", "meat", *OTHERS]]
    assert fit_model(entries).explanation == ([], [])


def test_bad_ratings_favour_untested_subjects_over_the_words_of_bad_quotes():
    ratings = ["good", *["bad"] * 24]
    model = fit_model([make_entry(make_mention("zorblatt"), rating) for rating in ratings])

    def compute_untested_ratio(weights):
        texts = [make_mention(noun).text for noun in ("dinner", "zorblatt")]
        log_odds = weights.features.compute_log_odds(weights.features.sum_texts(texts))
        untested, repeated = weights.compute_probability(log_odds, 0.9)
        return untested / repeated

    exploring = model.sample_weights(Random(1))
    assert compute_untested_ratio(exploring) > 2 * compute_untested_ratio(model.posterior_mean)


@pytest.mark.parametrize("reason", ["grammar", "sense", "repeat"])
def test_reason_other_than_dull_does_not_blame_the_subject(reason):
    entries = [make_entry(make_mention(food, 0.5), "bad", reason) for food in FOODS * 2]
    liked = [make_entry(make_mention(food, 0.95), "good") for food in FOODS]
    disliked = [make_entry(make_mention(other, 0.95), "bad") for other in OTHERS]
    model, baseline = fit_model(disliked + liked + entries), fit_model(disliked + liked)
    assert compute_food_advantage(model) > 0.8 * compute_food_advantage(baseline) > 0.3
    is_stricter = model.posterior_mean.strictness > baseline.posterior_mean.strictness
    assert is_stricter == (reason != "repeat")


def test_unexplained_bad_rating_of_an_incoherent_quote_blames_the_subject_less():
    def compute_blame(coherence, reason):
        entries = [make_entry(make_mention(food, coherence), "bad", reason) for food in FOODS]
        entries += [make_entry(make_mention(other, 0.9), "good") for other in OTHERS]
        return -compute_food_advantage(fit_model(entries))

    assert compute_blame(0.1, None) < 0.5 * compute_blame(0.9, None)
    assert compute_blame(0.1, None) < compute_blame(0.1, "dull")


@pytest.mark.parametrize(
    ("liked", "disliked", "name"), [(0.9, 0.2, "making sense"), (0.2, 0.9, "absurdity")]
)
def test_tolerance_of_absurdity_is_learned(liked, disliked, name):
    model = fit_model(
        [
            make_entry(make_mention(noun, coherence), rating)
            for noun in FOODS + OTHERS
            for coherence, rating in ((liked, "good"), (disliked, "bad"))
        ]
    )
    scores = [model.score_quote(make_mention("carpet", each)) for each in (liked, disliked)]
    assert scores[0] > scores[1] + 0.4
    assert model.explanation == ([name], [])


def test_choices_alone_train_the_model():
    choices = [
        Choice(0, "", make_mention(food), tuple(map(make_mention, OTHERS[:4]))) for food in FOODS
    ]
    assert compute_food_advantage(fit_model([], choices)) > 0.2


@pytest.mark.parametrize("text", ["", "?!", "🐕", "猫", "word " * 400])
@pytest.mark.parametrize("rating", [("good",), ("bad",), ("bad", "grammar")])
def test_any_single_rating_gives_a_probability(text, rating):
    model = fit_model([make_entry(make_quote(text), *rating)])
    assert 0 < model.score_quote(make_quote(text)) < 1
    assert model.explanation == ([], [])


def test_corpus_spans_and_their_texts_have_equal_totals():
    model = fit_model(rate_sentences(lambda sentence: "team" in sentence))
    weights = model.posterior_mean.features
    texts = ["The team won, and we didn’t mind!", "Does Ann know of 12 well-known zorblatts?"]
    corpus = build_text_corpus("input", texts, "en")
    span_totals = weights.sum_spans(corpus, corpus.starts, corpus.stops)
    np.testing.assert_allclose(span_totals, weights.sum_texts(texts), atol=1e-3)


def test_join_from_a_bad_quote_is_accepted_less_often():
    pieces = (Piece("We won", "input"), Piece(" at home.", "input"))
    entry = make_entry(replace(make_quote("We won at home."), pieces=pieces), "bad")
    weights = fit_model([entry]).posterior_mean
    assert weights.compute_join_acceptance(["They won", " at noon."]) == pytest.approx(0.2)
    assert weights.compute_join_acceptance(["They won at", " noon."]) == 1


def test_many_trigger_words_are_avoided():
    rng, words = Random(1), FOODS + OTHERS
    triggers = set(words[::2])
    bags = [rng.sample(words, 2) for _ in range(100)]
    quotes = [make_mention(" and the ".join(bag)) for bag in bags]
    ratings = ["good" if triggers.isdisjoint(bag) else "bad" for bag in bags]
    model = fit_model(list(map(make_entry, quotes, ratings, strict=True)))
    scores = {word: model.score_quote(make_mention(word)) for word in words}
    assert len(triggers.intersection(sorted(scores, key=scores.get)[: len(triggers)])) >= 7
