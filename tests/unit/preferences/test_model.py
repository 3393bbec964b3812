from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest

from engine import Piece
from engine.corpus.build import build_text_corpus
from engine.corpus.splices import Spans
from engine.preferences.examples import build_examples
from engine.preferences.model import PreferenceModel
from engine.preferences.parameters import PARAMETERS
from engine.storage.records import Choice
from tests.support.ratings import make_entry, make_quote

SENTENCES = [
    f"The {noun} {verb} {time}{mark}"
    for time, verb, mark, noun in product(
        ["today", "at noon", "all of the time"], ["sings", "waits"], ".?", ["team", "town", "tide"]
    )
]
FOODS = ["soup", "cheese", "bacon", "pudding", "butter", "salad", "cake", "beef"]
OTHERS = ["ladder", "senator", "violin", "engine", "cousin", "river", "pencil", "horse"]


def fit_model(entries, choices=()):
    return PreferenceModel(build_examples(entries, choices, PARAMETERS), "en")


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
def test_preference_is_explained_and_predicted(is_liked, expected):
    model = fit_model(rate_sentences(is_liked))
    assert tuple(names[:1] for names in model.explanation) == expected
    for sentence in ("The team sings at noon.", "The town sings at noon?"):
        assert (model.score_quote(make_quote(sentence)) > 0) == is_liked(sentence)


def test_subject_generalizes_to_unrated_words_and_is_named():
    assert compute_food_advantage(fit_model(rate_foods_bad())) < -0.4
    assert fit_model(2 * rate_foods_bad()).explanation == ([], ["food and drink"])


@pytest.mark.parametrize("follows_coherence", [False, True])
def test_rater_without_a_preference_is_given_none(follows_coherence):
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
    assert follows_coherence or sum(model.scorer.is_active for model in models) <= 6


def test_weak_evidence_is_not_named():
    entries = [make_entry(make_mention(food), "good") for food in ("dinner", "meal", "wine")]
    entries += [make_entry(make_mention(noun), "bad") for noun in ["bread", "meat", *OTHERS]]
    assert fit_model(entries).explanation == ([], [])


@pytest.mark.parametrize("reason", ["grammar", "sense", "repeat"])
def test_reason_other_than_dull_does_not_blame_the_subject(reason):
    entries = [make_entry(make_mention(food, 0.5), "bad", reason) for food in FOODS * 2]
    liked = [make_entry(make_mention(food, 0.95), "good") for food in FOODS]
    disliked = [make_entry(make_mention(other, 0.95), "bad") for other in OTHERS]
    model, baseline = fit_model(disliked + liked + entries), fit_model(disliked + liked)
    assert compute_food_advantage(model) > 0.8 * compute_food_advantage(baseline) > 0.3
    assert ("making sense" in model.explanation[0]) == (reason != "repeat")


def test_unexplained_bad_rating_of_an_incoherent_quote_blames_the_subject_less():
    def compute_blame(coherence, reason):
        entries = [make_entry(make_mention(food, coherence), "bad", reason) for food in FOODS]
        entries += [make_entry(make_mention(other, 0.9), "good") for other in OTHERS]
        return -compute_food_advantage(fit_model(entries))

    assert compute_blame(0.1, None) < 0.5 * compute_blame(0.9, None)
    assert compute_blame(0.1, None) < compute_blame(0.1, "dull")


def test_choices_alone_train_the_model():
    choices = [
        Choice(
            0, "", make_mention(f"{food} 1"), tuple(make_mention(f"{other} {n}") for n in range(4))
        )
        for food, other in zip(FOODS, OTHERS, strict=True)
    ]
    assert compute_food_advantage(fit_model([], choices)) > 0.2


@pytest.mark.parametrize("text", ["", "?!", "🐕", "猫", "word " * 400])
@pytest.mark.parametrize("rating", [("good",), ("bad",), ("bad", "grammar"), ("bad", "dull")])
def test_any_single_rating_gives_a_finite_score(text, rating):
    model = fit_model([make_entry(make_quote(text), *rating)])
    assert np.isfinite(model.score_quote(make_quote(text)))
    assert model.explanation == ([], [])


def test_many_trigger_words_are_avoided():
    rng, words = Random(1), FOODS + OTHERS
    triggers = set(words[::2])
    bags = [rng.sample(words, 2) for _ in range(100)]
    quotes = [make_mention(" and the ".join(bag)) for bag in bags]
    ratings = ["good" if triggers.isdisjoint(bag) else "bad" for bag in bags]
    model = fit_model(list(map(make_entry, quotes, ratings, strict=True)))
    scores = {word: model.score_quote(make_mention(word)) for word in words}
    assert len(triggers.intersection(sorted(scores, key=scores.get)[: len(triggers)])) >= 7


def test_ratings_before_a_change_of_preference_are_discounted():
    rounds = [(OTHERS, "bad"), *[(FOODS, "good")] * 5, *[(FOODS, "bad")] * 2, (OTHERS[:3], "good")]
    entries = [make_entry(make_mention(noun), rating) for nouns, rating in rounds for noun in nouns]
    assert compute_food_advantage(fit_model(entries)) < 0


def test_coherence_is_preferred_once_ratings_follow_it():
    model = fit_model(
        [
            make_entry(make_mention(noun, coherence), rating)
            for noun in FOODS + OTHERS
            for coherence, rating in ((0.9, "good"), (0.2, "bad"))
        ]
    )
    high, low = (model.score_quote(make_mention("carpet", each)) for each in (0.9, 0.2))
    assert high > low + 0.5
    assert model.explanation == (["making sense"], [])


def test_more_of_a_liked_feature_adds_nothing_once_a_good_rating_is_probable():
    scorer = fit_model(rate_sentences(lambda sentence: "team" in sentence)).scorer
    texts = ["The town sings.", "The team sings.", "The team sings to the team."]
    absent, once, twice = scorer.score_texts(texts, ())
    assert absent < once == twice


def test_dull_ratings_favor_rarer_words():
    def compute_rarity_advantage(reason):
        entries = [make_entry(make_mention("thing"), "bad", reason) for _ in range(5)]
        model = fit_model(entries + [make_entry(make_mention("thing"), "good")] * 5)
        rare, common = (model.score_quote(make_mention(each)) for each in ("walrus", "way"))
        return rare - common

    assert compute_rarity_advantage("dull") > compute_rarity_advantage(None) + 0.05


@pytest.mark.parametrize("max_presummed_tokens", [0, 1000])
def test_spans_score_as_their_texts(max_presummed_tokens, monkeypatch):
    monkeypatch.setattr("engine.preferences.scorer._MAX_PRESUMMED_TOKENS", max_presummed_tokens)
    scorer = fit_model(rate_sentences(lambda sentence: "team" in sentence)).scorer
    texts = ["The team won, and we didn’t mind!", "Does Ann know of 12 well-known zorblatts?"]
    corpus = build_text_corpus("input", texts, "en")
    cuts = corpus.starts + 2
    groups = [Spans.from_ranges(corpus, *r) for r in ((corpus.starts, cuts), (cuts, corpus.stops))]
    expected = scorer.score_texts(texts, ["We sing."])
    assert expected[0] > expected[1] + 0.5
    np.testing.assert_allclose(scorer.score_spans(groups, 2, ["We sing."]), expected, atol=1e-3)


def make_splice(ending, guest, guest_opens=False):
    pieces = Piece("We need", "input"), Piece(f" the {ending}.", "input")
    pieces = tuple(
        replace(piece, source=guest, is_guest=True) if (index == 0) == guest_opens else piece
        for index, piece in enumerate(pieces)
    )
    return replace(make_quote(f"We need the {ending}."), pieces=pieces)


@pytest.mark.parametrize(
    ("is_liked", "expected"),
    [
        (lambda ending, guest, guest_opens: guest == "ships-log", "the ship’s log"),
        (lambda ending, guest, guest_opens: guest_opens, "the guest opening"),
        (lambda ending, guest, guest_opens: not guest_opens, "the voice opening"),
        (lambda ending, guest, guest_opens: ending in FOODS, "endings about food and drink"),
    ],
)
def test_liked_part_of_a_splice_is_named(is_liked, expected):
    cases = list(product(FOODS + OTHERS, ["ships-log", "saga", "detective"], [False, True]))
    cases = Random(1).sample(cases, 40)
    entries = [make_entry(make_splice(*c), "good" if is_liked(*c) else "bad") for c in cases]
    likes, dislikes = fit_model(entries).explanation
    assert (likes[0], dislikes) == (expected, [])
