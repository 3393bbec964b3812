"""`topic` and `reply` with stubs in place of the language model and its embedder."""

from itertools import pairwise

import pytest

from engine import OptionError, install_model
from engine.scoring.provider import ScorerProvider
from engine.scoring.word_vectors import embed_texts
from tests.support.evaluator import split_words
from tests.support.invariants import SAMPLE_TEXT, SHORT_TEXT, assert_invariants

TOPIC, MEANING = "zxqv", "parking cars garage lot"
"""Only the stub embedder knows that `TOPIC` means `MEANING`."""
COUNT_TABLE = "".join(f"2\t{a}\t{b}\n" for a, b in pairwise(split_words(SHORT_TEXT)))


@pytest.fixture
def voice(open_text_voice, scorer, monkeypatch):
    def embed_with_synonym(self, texts, quality):
        return embed_texts([text.replace(TOPIC, MEANING) for text in texts])

    install_model()
    monkeypatch.setattr(ScorerProvider, "embed_texts", embed_with_synonym)
    return open_text_voice(SAMPLE_TEXT, quality="high")


def measure_similarity(voice, index, **options):
    """Return the mean similarity to `MEANING` of sentence `index` of several quotes."""
    quotes = [voice.quote(sentences=index + 1, **options) for _ in range(5)]
    vectors = embed_texts([MEANING, *(quote.sentences[index] for quote in quotes)])
    return (vectors[1:] @ vectors[0]).mean()


@pytest.mark.parametrize(("name", "index"), [("topic", 0), ("reply", 0), ("topic", 1)])
def test_sentence_is_near_the_embedding_of_the_subject(voice, name, index):
    similarity = measure_similarity(voice, index, **{name: TOPIC})
    assert similarity > measure_similarity(voice, index) + 0.15


@pytest.mark.parametrize(
    "options",
    [{"about": "team"}, {"start": "We"}, {"ban": ("parking",), "max_chars": 90}],
    ids=str,
)
def test_topic_combines_with_other_steering(voice, options):
    assert_invariants(voice.quote(topic=TOPIC, **options), **options)


def test_topic_applies_to_every_style(voice):
    similarity = measure_similarity(voice, 0, topic=MEANING, style="classic")
    assert similarity > measure_similarity(voice, 0, style="classic")


def test_topic_is_refused_without_the_model_and_downloads_nothing(open_text_voice, hub):
    voice = open_text_voice(SHORT_TEXT)
    with pytest.raises(OptionError, match=r"not installed.*quality.*about") as error:
        voice.quote(topic="cars")
    assert (error.value.name, error.value.value) == ("topic", "cars")
    assert not hub.requests
    assert_invariants(voice.quote())


@pytest.mark.parametrize(
    ("text", "options"),
    [(SHORT_TEXT, {"language": "de"}), (COUNT_TABLE, {})],
    ids=["other language", "count table"],
)
def test_topic_is_refused_without_english_running_text(open_text_voice, text, options):
    install_model()
    with pytest.raises(OptionError, match=r"English.*about") as error:
        open_text_voice(text, **options).quote(topic="cars")
    assert error.value.name == "topic"
