"""Every option takes effect or is refused, from whichever layer it comes."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from engine import OptionError, Options, SourceError, Voice
from tests.support.processes import SAMPLE_PATH, make_voice_directory
from tests.support.ratings import make_quote, split_words


def write_voice(name, settings):
    directory = make_voice_directory(Path(name))
    (directory / "voice.toml").write_text(settings)
    return directory


def resolve_voices(*settings, **options):
    directories = [write_voice(f"voice-{index}", text) for index, text in enumerate(settings)]
    with Voice.open(*directories, options=Options(**options)) as voice:
        return voice.options


@pytest.fixture
def voice():
    directory = write_voice("voice", 'ban = ["we"]\nmax_chars = 120')
    with Voice.open(directory, options=Options(seed=1, ban="our", about="team")) as voice:
        yield voice


def test_assignment_keeps_byline_bans_and_file_settings(voice):
    voice.options = Options(min_chars=20)
    assert voice.options == Options(1, "A coach", 20, 120, ban=("we", "our"))
    for quote in [voice.quote() for _ in range(10)]:
        assert (quote.byline, len(quote.text) <= 120) == ("A coach", True)
        assert {"we", "our"}.isdisjoint(split_words(quote.text))


def test_set_steering_replaces_bans_and_can_be_reverted(voice):
    previous = voice.options
    voice.set_steering(ban=["our"])
    assert (voice.options.ban, voice.options.max_chars) == (("our",), None)
    voice.set_steering()
    voice.options = Options()
    assert voice.options == Options(1, "A coach")
    voice.options = previous
    assert voice.options == previous


@pytest.mark.parametrize(
    "changes", [{"seed": 2}, {"speaker": "Ann"}, {"keep_contacts": True}, {"language": "de"}]
)
def test_fixed_option_cannot_change(voice, changes):
    with pytest.raises(OptionError, match="fixed"):
        voice.quote(**changes)
    with pytest.raises(OptionError, match="fixed"):
        voice.options = replace(voice.options, **changes)


def test_unknown_keyword_is_refused(voice):
    with pytest.raises(OptionError, match="maxchars"):
        voice.quote(maxchars=5)


@pytest.mark.parametrize(
    ("settings", "overrides", "expected"),
    [
        ("order = 2", {"style": "smooth"}, ("smooth", None)),
        ('style = "classic"', {"order": 2}, (None, 2)),
        ("order = 2", {"style": "ngram"}, ("ngram", 2)),
    ],
)
def test_override_unsets_contradicting_file_option(settings, overrides, expected):
    options = resolve_voices(settings, **overrides)
    assert (options.style, options.order) == expected


def test_mashup_satisfies_every_voice():
    options = resolve_voices(
        'ban = "we"\nmax_chars = 200\nmin_chars = 30\nallow_copies = true\nstyle = "classic"',
        'ban = "our"\nmax_chars = 100\nsources = "input"\nweight = [3, 1]',
        ban="team",
    )
    assert (options.ban, options.min_chars, options.max_chars) == (("we", "our", "team"), 30, 100)
    assert (options.style, options.allow_copies) == ("classic", False)
    assert options.weight == (1, 1.5, 0.5)


@pytest.mark.parametrize(
    "settings", [("sentences = 1", "sentences = 2"), ("min_chars = 90", "max_chars = 80")]
)
def test_conflicting_mashup_is_refused(settings):
    with pytest.raises(OptionError, match=r"voice\.toml"):
        resolve_voices(*settings)


def test_override_resolves_mashup_conflict():
    assert resolve_voices("sentences = 1", "sentences = 2", sentences=3).sentences == 3


@pytest.mark.parametrize(
    "line",
    [
        "max_chars = 0",
        "length_range = [5, 3]",
        "length_range = [2, 101]",
        "units = '('",
        "marker = 'a b'",
        "sources = ['']",
        "colour = 1",
    ],
)
def test_invalid_setting_is_reported_by_file_and_key(line):
    with pytest.raises(OptionError) as raised:
        resolve_voices(line)
    message = raised.value.format_message(lambda name: "FLAG")
    assert "voice.toml" in message
    assert line.split()[0] in message


def test_length_past_limit_is_refused(open_text_voice):
    with pytest.raises(OptionError, match="line 2"):
        open_text_voice("We won.", {"lengths": "100\n101\n"}).quote()


def test_invalid_starter_does_not_block_reading_ratings(open_text_voice):
    voice = open_text_voice("We won.", {"starters": "Zebra\n!!!\n"})
    voice.rate(make_quote("We lost."), "good")
    assert (voice.stats().ratings["good"], len(voice.good_quotes())) == (1, 1)


@pytest.mark.parametrize("sources", [[""], [" \t"], [SAMPLE_PATH, ""], ["a\0b"]])
def test_blank_source_is_refused(sources):
    shutil.copy(SAMPLE_PATH, "letters.txt")
    with pytest.raises(SourceError, match="not a path"):
        Voice.open(*sources)


@pytest.mark.parametrize("keep_contacts", [False, True])
def test_contacts_in_names_and_good_quotes_require_keep_contacts(keep_contacts):
    source = shutil.copy(SAMPLE_PATH, "Chat with +1 415-555-0134.txt")
    with Voice.open(source, options=Options(keep_contacts=keep_contacts)) as voice:
        voice.rate(voice.edit(voice.quote(), "Call +1 415-555-0134 today. We won."), "good")
        [quote] = voice.good_quotes()
        for text in (
            voice.name,
            voice.byline,
            repr(voice.stats()),
            repr(voice.quote()),
            repr(quote),
        ):
            assert ("555-0134" in text) == keep_contacts
    assert "".join(piece.text for piece in quote.pieces) == " ".join(quote.sentences) == quote.text


def test_contact_in_stored_byline_is_redacted():
    source = shutil.copy(SAMPLE_PATH, "Chat with +1 415-555-0134.txt")
    with Voice.open(source, options=Options(keep_contacts=True)) as voice:
        voice.rate(voice.quote(), "good")
    with Voice.open(source) as voice:
        assert voice.history()[0].quote.byline == voice.byline
