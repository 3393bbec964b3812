import re

import pytest

from engine import Options, VoiceError
from engine.config.options import STYLES
from tests.support.corpora import LANGUAGE_TEXTS
from tests.support.invariants import assert_invariants, build_freshness_evaluator

UNIQUE_WORDS = {"ru": "самовар", "de": "Apfel", "zh": "月亮"}
STEERING = {
    "ru": {"start": "его брат", "ban": ("ЗИМА",)},
    "de": {"start": "die schwester", "ban": ("KÜCHE",)},
    "zh": {"start": "我的母親", "ban": ("天氣",)},
}


@pytest.fixture
def read_sentences(open_text_voice):
    return lambda text, **options: list(open_text_voice(text, **options).sentences())


@pytest.mark.parametrize("language", LANGUAGE_TEXTS)
def test_language_is_detected_and_text_is_unchanged(open_text_voice, language):
    voice = open_text_voice(LANGUAGE_TEXTS[language])
    space = "" if language == "zh" else " "
    assert voice.language == language
    assert space.join(voice.sentences()) == LANGUAGE_TEXTS[language].replace("\n\n", space)
    assert len(list(voice.sentences())) == 61


def test_language_option_selects_the_sentence_rules(read_sentences):
    text = "Er kam am 3. Oktober zu uns."
    assert len(read_sentences(text, language="de-AT")) == 1
    assert len(read_sentences(text, language="en")) == 2


def test_language_must_be_a_code():
    with pytest.raises(VoiceError, match="language"):
        Options(language="German, please")


def test_hard_wrap_in_chinese_is_not_a_space(read_sentences):
    text = LANGUAGE_TEXTS["zh"].replace("\n", "")
    wrapped = "\n".join(text[first : first + 35] for first in range(0, len(text), 35))
    assert read_sentences(wrapped) == read_sentences(text)


def test_follow_works_without_spaces_and_in_any_case(open_text_voice):
    assert open_text_voice(LANGUAGE_TEXTS["zh"]).follow("看見月") == {"亮": 1}
    assert open_text_voice(LANGUAGE_TEXTS["ru"]).follow("ПОСТАВИЛ") == {"самовар": 1}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("language", LANGUAGE_TEXTS)
def test_quotes_are_well_formed_and_steerable(open_text_voice, language, style):
    voice = open_text_voice(LANGUAGE_TEXTS[language], style=style)
    bounds = {"min_chars": 40, "max_chars": 60} if language == "zh" else {"max_chars": 140}
    evaluator = build_freshness_evaluator(voice)
    for options in [{}, {"about": UNIQUE_WORDS[language]}, STEERING[language], bounds] * 2:
        quote = voice.quote(**options)
        assert_invariants(quote, evaluator, **options)
        assert not re.search('["“”]', quote.text)
        assert (" " in quote.text) == (language != "zh")


def test_chinese_reply_contains_a_word_of_the_message(open_text_voice):
    assert "月亮" in open_text_voice(LANGUAGE_TEXTS["zh"]).quote(reply="今晚的月亮好嗎？").text
