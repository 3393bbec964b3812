"""The real language model. It is downloaded once, into pytest's cache."""

import os
import re
from statistics import mean

import numpy as np
import pytest

from engine import ModelError, Options, Voice, get_model_status, install_model
from engine.scoring.language_model import LanguageModelScorer
from tests.support.invariants import assert_invariants, build_freshness_evaluator

COHERENT = [
    "We opened the new library on Monday, and the children were the first through the door.",
    "I have thought about your letter all week, but I still do not know what to say.",
    "The rain stopped at noon. We put on our boots and went out to look at the river.",
]
INCOHERENT = [
    "We opened the new library on Monday, and the children were a kilogram of flour.",
    "I have thought about your letter all week, but I still do not the committee voted.",
    "The rain stopped at noon. Quarterly dividends are taxed in the following year.",
]


@pytest.fixture(scope="module")
def models_directory(pytestconfig):
    directory = pytestconfig.cache.mkdir("models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAST_MARKOV_MODELS", str(directory))
        try:
            install_model()
        except ModelError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return directory


@pytest.fixture(autouse=True)
def installed_model(models_directory, isolated_home, monkeypatch):
    monkeypatch.setenv("FAST_MARKOV_MODELS", str(models_directory))


def test_coherent_text_scores_higher_than_its_corruption():
    scorer = LanguageModelScorer(get_model_status().directory)
    assert (scorer.score(COHERENT)["coherence"] > scorer.score(INCOHERENT)["coherence"] + 1).all()


def test_score_does_not_depend_on_the_batch():
    scorer, texts = LanguageModelScorer(get_model_status().directory), COHERENT + INCOHERENT
    separate = np.concatenate([scorer.score([text])["coherence"] for text in texts])
    assert scorer.score(texts)["coherence"] == pytest.approx(separate, abs=0.25)


def test_high_quality_quotes_keep_the_invariants_and_repeat_with_a_seed():
    runs = []
    for _ in range(2):
        with Voice.open(options=Options(seed=1, quality="high")) as voice:
            evaluator = build_freshness_evaluator(voice)
            runs.append([voice.quote() for _ in range(3)])
    for quote in runs[0]:
        assert_invariants(quote, evaluator)
        assert quote.quality == "high"
    assert runs[0] == runs[1]
    assert mean(quote.coherence for quote in runs[0]) > 0.6


def test_topic_finds_a_subject_by_words_that_the_text_lacks():
    with Voice.open(options=Options(seed=1, quality="high")) as voice:
        assert not voice.follow("automobiles")
        texts = [voice.quote(topic="automobiles").text.lower() for _ in range(3)]
    pattern = r"\b(cars?\b|vehicle|vans?\b|bus\b|truck|driv|park|wheel|road|traffic)"
    assert sum(bool(re.search(pattern, text)) for text in texts) >= 2


def test_joke_scores_higher_for_humor_than_a_plain_or_a_broken_sentence():
    opening = "Our strategic plan for the coming year is to "
    endings = "hide in the cellar with the goats.", "improve our services.", "the goats in of."
    scorer = LanguageModelScorer(get_model_status().directory)
    scores = scorer.score([opening + ending for ending in endings])
    assert scores["humor"][0] > max(scores["humor"][1:]) + 1
    assert scores["grammar"][2] < min(scores["grammar"][:2]) - 1
