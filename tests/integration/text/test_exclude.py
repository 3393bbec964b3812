"""The option `exclude`, in the library and in voice.toml."""

from pathlib import Path

import pytest

from engine import MixPart, OptionError, Options, SourceError, Voice, mix_voices
from tests.support.ratings import make_quote

ADVERTS = " ".join(f"Subscribe to newsletter number {n} today." for n in range(40))
TEXT = f'Mr. Lee rowed us home. "We were late. Buy my book!" It rained all day.\n\n{ADVERTS}\n'


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "blog.txt"
    path.write_text(TEXT)
    return path


def test_matching_sentences_are_dropped_and_counted(source):
    with Voice.open(source, options=Options(exclude=("(?i)^subscribe", "my book"))) as voice:
        expected = ["Mr. Lee rowed us home.", '"We were late."', "It rained all day."]
        assert list(voice.sentences()) == expected
        assert voice.stats().files[0].skipped == {"excluded sentences": 41}


def test_patterns_of_voice_toml_and_caller_accumulate(tmp_path):
    (directory := tmp_path / "voice").mkdir()
    (directory / "input").write_text(TEXT)
    (directory / "voice.toml").write_text('exclude = ["Subscribe"]')
    with Voice.open(directory, options=Options(exclude=("book|late",))) as voice:
        assert list(voice.sentences()) == ["Mr. Lee rowed us home.", "It rained all day."]
        assert "Subscribe" not in Path(voice.save_as(tmp_path / "copy"), "input").read_text()


@pytest.mark.parametrize("order", [1, -1])
def test_ratings_do_not_depend_on_exclusions(source, order):
    first, second = [Options(), Options(exclude=("Subscribe",))][::order]
    with Voice.open(source, options=first) as voice:
        voice.rate(make_quote("We rowed all day."), "good")
    with Voice.open(source, options=second) as voice:
        assert voice.stats().ratings["good"] == 1


def test_invalid_or_total_exclusion_is_an_error(source):
    with pytest.raises(OptionError, match="not a regular expression"):
        Options(exclude=("(",))
    with pytest.raises(SourceError, match="only excluded sentences"):
        Voice.open(source, options=Options(exclude=(".",)))


def test_mix_keeps_the_exclusions_of_its_parts(source):
    _, options = mix_voices([MixPart(sources=[source], options=Options(exclude=("Subscribe",)))])
    assert options.exclude == ("Subscribe",)
