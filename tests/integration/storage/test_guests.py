"""A guest's words are stored with the voice's ratings, and never join its text."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from engine import Options, StorageError, Voice
from engine.storage import schema
from engine.storage.repository import RatingRepository
from tests.support.databases import read_format
from tests.support.guests import find_guest_words
from tests.support.processes import ROOT, make_voice_directory


@pytest.fixture
def voice(voice_directory):
    with Voice.open(voice_directory, options=Options(seed=1)) as voice:
        yield voice


@pytest.fixture
def guest_quote(voice):
    """Its first piece is the guest's, and has a word that the voice lacks."""
    quotes = voice.generate_quotes(20, guest=("ships-log",), opener="guest")
    return next(quote for quote in quotes if find_guest_words(quote.pieces[0].text))


def assert_has_no_guest_words(directory):
    with Voice.open(directory, options=Options(seed=1)) as voice:
        assert voice.list_library()
        quotes = [voice.quote(humor=level).text for level in ("none", "mild") for _ in range(3)]
        assert not find_guest_words(*voice.sentences(), *voice.stats().starters, *quotes)
        words = find_guest_words(*(entry.text for entry in voice.list_library()))
        assert words
        assert not any(map(voice.follow, words))


def test_rating_and_choice_keep_guest_pieces_and_humor(voice, voice_directory, guest_quote):
    voice.rate(guest_quote, "good")
    voice.record_choice(guest_quote, [voice.quote()])
    with closing(RatingRepository(voice_directory / "ratings.db")) as repository:
        [entry], [choice], _ = repository.load()
    for stored in (entry.quote, choice.chosen):
        assert [piece.is_guest for piece in stored.pieces] == [True, False]
        assert stored.humor == guest_quote.humor > 0
    assert (choice.rejected[0].has_guest, choice.rejected[0].humor) == (False, None)


def test_opening_decodes_no_pieces(voice, voice_directory, guest_quote, monkeypatch):
    voice.rate(guest_quote, "good")
    monkeypatch.setattr(schema, "_decode_pieces", lambda *_: pytest.fail("pieces were decoded"))
    with Voice.open(voice_directory) as reopened:
        assert [entry.has_guest for entry in reopened.history()] == [True]


def test_guest_rating_changes_neither_starters_nor_lengths(voice, guest_quote):
    before = voice.stats()
    for rating in ("good", "good", "bad"):
        voice.rate(guest_quote, rating)
    after = voice.stats()
    assert (after.starters, after.lengths, after.words) == (
        before.starters,
        before.lengths,
        before.words,
    )


@pytest.mark.parametrize(
    "revise",
    [
        lambda voice, quote: quote,
        lambda voice, quote: voice.edit(quote, f"Frankly: {quote.text}"),
        lambda voice, quote: voice.suggest_endings(quote, 1)[0],
        lambda voice, quote: voice.suggest_endings(voice.edit(quote, f"So {quote.text}"), 1)[0],
        lambda voice, quote: voice.keep_sentence(voice.append_sentence(quote), 0),
        lambda voice, quote: voice.reroll(voice.append_sentence(quote), 1),
    ],
    ids=["unchanged", "edit", "ending", "edit and ending", "keep", "reroll"],
)
def test_good_guest_quote_stays_out_of_the_text(voice, voice_directory, guest_quote, revise):
    voice.rate(revise(voice, guest_quote), "good")
    assert_has_no_guest_words(voice_directory)


def test_entry_that_is_edited_and_rerated_stays_out(voice, voice_directory, guest_quote):
    voice.edit_entry(voice.rate(guest_quote, "bad"), f"So {guest_quote.text}", "good")
    assert_has_no_guest_words(voice_directory)


def test_undoing_the_removal_of_a_guest_restores_its_flag(voice, voice_directory, guest_quote):
    entry = voice.rate(voice.append_sentence(guest_quote), "good")
    own_sentence = entry.sentences[1]
    voice.edit_entry(entry, own_sentence)
    assert own_sentence in voice.sentences()
    voice.undo()
    assert_has_no_guest_words(voice_directory)


def test_malformed_pieces_keep_the_flag(voice, voice_directory, guest_quote):
    voice.rate(guest_quote, "good")
    with closing(sqlite3.connect(voice_directory / "ratings.db", autocommit=True)) as connection:
        connection.execute("UPDATE ratings SET pieces = '[1]'")
    voice.edit_entry(voice.history()[0], f"So {guest_quote.text}")
    assert_has_no_guest_words(voice_directory)


@pytest.mark.parametrize("grown", [True, False])
def test_saved_voice_has_the_rating_but_not_its_words(voice, guest_quote, grown):
    voice.rate(guest_quote, "good")
    assert_has_no_guest_words(voice.save_as("copy", grown, keep_ratings=True))


def test_attached_ratings_keep_the_flag(voice, voice_directory, guest_quote, tmp_path):
    voice.rate(guest_quote, "good")
    other = make_voice_directory(tmp_path / "other")
    Voice.open(other, options=Options(attach_ratings=str(voice_directory / "ratings.db"))).close()
    assert_has_no_guest_words(other)


def test_migration_keeps_an_extra_column_with_a_new_name_or_changes_nothing(tmp_path):
    directory = shutil.copytree(ROOT / "tests" / "fixtures" / "format-2", tmp_path / "old")
    with (
        closing(sqlite3.connect(directory / "ratings.db", autocommit=True)) as connection,
        Voice.open(directory) as voice,
    ):
        connection.executescript("""
            ALTER TABLE ratings ADD Humor TEXT DEFAULT 'dry';
            CREATE TRIGGER refuse BEFORE INSERT ON ratings BEGIN SELECT raise(ABORT, 'no'); END;
        """)
        with pytest.raises(StorageError):
            voice.rate(voice.quote(), "good")
        assert read_format(directory) == 2
        connection.execute("DROP TRIGGER refuse")
        voice.rate(voice.quote(), "good")
        assert read_format(directory) == 3
        assert {entry.humor for entry in voice.history()} == {None}
        assert connection.execute("SELECT format_2_humor FROM ratings").fetchone() == ("dry",)
