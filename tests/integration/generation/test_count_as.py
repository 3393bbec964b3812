"""`count_as` and wildcard bans, in generation and in the queue."""

from random import Random

import pytest

from engine import OptionError, Options
from engine.text.counting import count_chars
from tests.support.processes import SAMPLE_PATH
from tests.support.ratings import make_quote


def make_chinese_text():
    rng, words = (
        Random(1),
        [
            "我们",
            "今天",
            "学校",
            "比赛",
            "大家",
            "一起",
            "努力",
            "喜欢",
            "朋友",
            "时候",
            "看见",
            "回家",
        ],
    )
    return "\n\n".join("".join(rng.choices(words, k=rng.randint(6, 16))) + "。" for _ in range(400))


@pytest.mark.parametrize("style", ["smooth", "classic", "ngram"])
@pytest.mark.parametrize(("min_chars", "max_chars"), [(None, 40), (200, None)])
def test_quotes_meet_bounds_as_x_counts(open_text_voice, style, min_chars, max_chars):
    bounds = {"min_chars": min_chars, "max_chars": max_chars}
    voice = open_text_voice(make_chinese_text(), count_as="x", style=style, **bounds)
    for quote in voice.generate_quotes(4):
        assert (min_chars or 0) <= count_chars(quote.text, "x") <= (max_chars or 280)


def test_uneven_weights_never_exceed_the_bound(open_text_voice):
    text = SAMPLE_PATH.read_text().replace(" the ", " the 🏆🏆🏆🏆 ")
    voice = open_text_voice(text, count_as="x", max_chars=70)
    for quote in voice.generate_quotes(15):
        assert count_chars(quote.text, "x") <= 70
        assert count_chars(voice.reroll(quote, 0).text, "x") <= 70


def test_queue_applies_limit_from_voice_toml(open_text_voice):
    voice = open_text_voice("We won.", {"voice.toml": 'count_as = "x"'})
    for text in ("赢" * 141, "赢" * 140):
        voice.rate(make_quote(text), "good")
    assert len(voice.post_next(None).text) == 140
    voice.options = Options(count_as="bluesky")
    assert len(voice.post_next(None).text) == 141


def test_minimum_above_the_limit_is_refused(open_text_voice):
    with pytest.raises(OptionError, match="count_as x, 280"):
        open_text_voice("We won.").quote(count_as="x", min_chars=281)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("Boat*", ["A lifeboat.", "Oh f***.", "A #tag."]),
        ("*boat", ["Two boats.", "Oh f***.", "A #tag."]),
        ("two b*", ["A boat.", "A lifeboat.", "Oh f***.", "A #tag."]),
        ("f***,#", ["A boat.", "Two boats.", "A lifeboat."]),
    ],
)
def test_asterisk_at_an_end_of_a_ban_is_a_wildcard(open_text_voice, entry, expected):
    quotes = map(make_quote, ["A boat.", "Two boats.", "A lifeboat.", "Oh f***.", "A #tag."])
    voice = open_text_voice("We won.", ban=(entry,))
    assert [quote.text for quote in voice.filter_quotes(quotes)] == expected
