"""A mashup of many sources behaves like one of a few, although its sources share corpora."""

from collections import Counter
from itertools import batched
from pathlib import Path

import pytest

from engine import OptionError, Options, SourceError, Voice
from engine.common.paths import get_cache_directory
from engine.corpus import cache, collection, pooling
from tests.support.corpora import SEA_TEXT
from tests.support.invariants import SAMPLE_TEXT, assert_invariants, build_freshness_evaluator


def write_source(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


@pytest.fixture
def posts(open_text_voice):
    """The paths of 40 short files of different sizes."""
    groups = list(batched(open_text_voice(SAMPLE_TEXT).sentences(), 3, strict=False))
    return [write_source(f"{index}.txt", " ".join(groups[index])) for index in range(40)]


def open_voice(sources, **options):
    return Voice.open(*sources, options=Options(seed=1, **options))


def capture_text(sources):
    with open_voice(sources) as voice:
        return list(voice.sentences()), voice.stats().files, voice.follow("the"), voice.language


def count_prefix_sources(voice, quote_count=40, **options):
    return Counter(voice.quote(**options).pieces[0].source for _ in range(quote_count))


def test_default_byline_is_abridged(posts):
    with open_voice(posts) as many, open_voice(posts[:4]) as few:
        assert (many.byline, few.byline) == ("0 & 1 & 2 & 37 others", "0 & 1 & 2 & 3")


def test_voice_uses_one_cache_file_and_evicts_no_other(posts, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_FILES", 2)
    [other_file] = get_cache_directory().iterdir()
    with open_voice(posts) as voice:
        expected = voice.quote()
    assert other_file.exists()
    monkeypatch.setitem(vars(collection), "build_pools", lambda *_: pytest.fail("cache miss"))
    with open_voice(posts) as voice:
        assert voice.quote() == expected


def test_edit_of_one_source_invalidates_the_cache(posts):
    capture_text(posts)
    write_source(posts[7], "We ate the pickles.")
    assert "We ate the pickles." in capture_text(posts)[0]


@pytest.mark.parametrize("max_pool_chars", [1000, 1 << 20])
def test_text_and_file_order_equal_those_of_separate_sources(posts, monkeypatch, max_pool_chars):
    monkeypatch.setattr(pooling, "_MAX_POOL_CHARS", max_pool_chars)
    write_source("marked/voice.toml", 'marker = "++"')
    write_source("marked/input", "We went to North++Dakota, and it was the best trip.")
    write_source("german/input", "Er kam am 3. Oktober zu uns, und das ist nicht wahr. " * 30)
    # The first corpus sets the style of quotation marks.
    sources = [
        write_source("first.txt", "I said, “It is the end.”"),
        *posts[:20],
        "marked",
        "german",
        *posts[20:],
    ]
    actual = capture_text(sources)
    monkeypatch.setattr(collection, "MAX_SEPARATE_SOURCES", len(sources))
    assert actual == capture_text(sources)


def test_short_source_takes_the_language_of_the_others(posts):
    with open_voice([write_source("short.txt", "Do come, do."), *posts]) as voice:
        assert (voice.language, voice.supports_high_quality()) == ("en", True)


def test_sentences_are_fresh_and_mix_files(posts):
    # Equal sizes put all the sources in one pool.
    for name in posts:
        write_source(name, Path(name).read_text("utf-8")[:127].rpartition(" ")[0] + ".")
    with open_voice(posts, sentences=1) as voice:
        evaluator = build_freshness_evaluator(voice)
        for _ in range(20):
            assert_invariants(quote := voice.quote(), evaluator)
            assert len({piece.source for piece in quote.pieces}) > 1


def test_long_source_counts_as_one_source(posts):
    with open_voice([*posts[:15], write_source("long.txt", SEA_TEXT * 20)]) as voice:
        assert count_prefix_sources(voice)["long.txt"] < 10


@pytest.mark.parametrize("is_set_on_opening", [True, False])
def test_weights_apply_to_each_source(posts, is_set_on_opening):
    sources, weight = [write_source("sea.txt", SEA_TEXT), *posts], (60, *(0, 1) * 20)
    with open_voice(sources, weight=weight if is_set_on_opening else ()) as voice:
        counts = count_prefix_sources(voice, weight=weight)
    assert 20 < counts["sea.txt"] < 40
    assert counts.keys().isdisjoint(posts[::2])


def test_wrong_number_of_weights_is_reported(posts):
    with open_voice(posts, weight=(1, 2)) as voice, pytest.raises(OptionError, match="40 here"):
        voice.quote()


def test_count_table_is_reported(posts):
    table = write_source("counts.txt", "".join(f"{n}\twe\twon\tit\n" for n in range(1, 40)))
    with open_voice([*posts, table]) as voice, pytest.raises(SourceError, match=r"counts\.txt"):
        voice.quote()
