"""`Voice.post_next`."""

import shutil
from unittest.mock import Mock

import pytest

from engine import Options, Voice
from tests.support.ratings import make_quote


def post_all(voice):
    quotes = []
    while voice.post_next(quotes.append):
        pass
    return [quote.text for quote in quotes]


def test_each_good_quote_is_posted_once_in_queue_order(voice, entries):
    voice.rate(make_quote("Di lost."), "bad")
    voice.rate(make_quote("Ben won."), "good")
    voice.move_entry(entries[2], entries[0])
    assert post_all(voice) == ["Cy won.", "Ann won.", "Ben won."]
    assert voice.stats().queue_length == 0


def test_failure_and_dry_run_keep_quote_queued(voice, entries):
    with pytest.raises(ConnectionError):
        voice.post_next(Mock(side_effect=ConnectionError))
    assert voice.post_next(None).text == "Ann won."
    assert len(post_all(voice)) == 3


def test_interrupted_quote_is_posted_only_by_retry(voice, entries, other_voice):
    with pytest.raises(KeyboardInterrupt):
        voice.post_next(Mock(side_effect=KeyboardInterrupt))
    edited = other_voice.edit_entry(entries[0], "Ann drew.")
    assert post_all(other_voice) == ["Ben won.", "Cy won."]
    with pytest.raises(ConnectionError):
        other_voice.post_next(Mock(side_effect=ConnectionError), retry=True)
    assert other_voice.list_interrupted() == [edited]
    assert other_voice.post_next(Mock(), retry=True).text == "Ann drew."
    assert voice.list_interrupted() == []


def test_edit_rerating_and_undo_do_not_repost(voice, entries):
    post_all(voice)
    voice.rate(voice.edit(voice.undo().quote, "Cy drew."), "good")
    voice.edit_entry(entries[0], "Ann drew.")
    voice.rerate(voice.rerate(entries[1], "bad"), "good")
    assert post_all(voice) == []


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda voice, entry: None, id="none"),
        pytest.param(lambda voice, entry: voice.edit_entry(entry, "Ann drew."), id="edit"),
        pytest.param(lambda voice, entry: voice.rate(voice.undo().quote, "good"), id="undo"),
    ],
)
def test_quote_being_posted_is_not_posted_by_another(voice, other_voice, change):
    entry = voice.rate(make_quote("Ann won."), "good")

    def publish(quote):
        change(other_voice, entry)
        other_voice.rate(make_quote("Ben won."), "good")
        assert post_all(other_voice) == ["Ben won."]
        assert other_voice.list_interrupted() == []

    assert voice.post_next(publish)
    assert post_all(voice) == post_all(other_voice) == []


def test_constraints_and_contacts_hold_quotes_back_unaltered(voice, entries, voice_directory):
    held = voice.rate(make_quote("Write to ann@example.org now."), "good")
    voice.rate(make_quote("We won " + "and won " * 9 + "again."), "good")
    voice.options = Options(ban=("ben",), max_chars=40)
    assert post_all(voice) == ["Ann won.", "Cy won."]
    assert (voice.list_held(), voice.stats().queue_length) == ([held], 3)
    with Voice.open(voice_directory, options=Options(keep_contacts=True)) as permissive_voice:
        assert post_all(permissive_voice)[1] == held.text


@pytest.fixture(params=["init", "grown export", "attach", "file copy"])
def voice_copy(request, voice, entries, voice_directory):
    options = Options(attach_ratings=str(voice_directory) if request.param == "attach" else None)
    if request.param == "file copy":
        shutil.copytree(voice_directory, "copy")
    else:
        voice.save_as("copy", request.param == "grown export", request.param == "init")
    with Voice.open("copy", options=options) as copy:
        yield copy


def test_copies_post_each_quote_once(voice, voice_copy, voice_directory):
    assert voice.post_next(Mock()).text == "Ann won."
    assert voice_copy.post_next(None).text == "Ben won."
    voice_copy.edit_entry(voice_copy.list_library()[1], "Ben drew.")
    assert post_all(voice_copy) == ["Ben drew.", "Cy won."]
    with Voice.open(voice_directory) as reopened:
        assert reopened.stats().queue_length == 0
    assert post_all(voice) == []


def test_copy_skips_quote_that_is_being_posted_or_was_interrupted(voice, voice_copy):
    def publish(quote):
        assert voice_copy.list_interrupted() == []
        assert post_all(voice_copy) == ["Ben won.", "Cy won."]
        raise TimeoutError

    with pytest.raises(TimeoutError):
        voice.post_next(publish)
    assert post_all(voice) == post_all(voice_copy) == []
    assert voice_copy.post_next(Mock(), retry=True).text == "Ann won."
    assert voice.list_interrupted() == []


def test_seeded_copies_generate_different_quotes(voice_directory):
    quotes = []
    for directory in (shutil.copytree(voice_directory, "copy"), voice_directory):
        with Voice.open(directory, options=Options(seed=1)) as voice:
            voice.post_next(quotes.append, generate=True)
    assert quotes[0] != quotes[1]


def test_skipped_quote_stays_good_and_unposted_until_edited(voice, entries, other_voice):
    assert voice.skip_next(dry_run=True).is_queued
    skipped = voice.skip_next()
    assert (skipped.text, skipped.rating, skipped.posted_at) == ("Ann won.", "good", None)
    assert post_all(other_voice) == ["Ben won.", "Cy won."]
    assert (voice.stats().queue_length, voice.skip_next()) == (0, None)
    assert voice.edit_entry(skipped, "Ann drew.").is_queued
    assert post_all(other_voice) == ["Ann drew."]


def test_seeded_runs_generate_no_posted_sentence(voice_directory):
    quotes = []
    for _ in range(4):
        with Voice.open(voice_directory, options=Options(seed=1, sentences=2)) as voice:
            voice.post_next(quotes.append, generate=True)
            assert voice.history() == []
    assert len({*quote.sentences for quote in quotes}) == 8


def test_retry_never_generates_a_quote(voice, entries):
    publish = Mock()
    assert voice.post_next(publish, generate=True, retry=True) is None
    publish.assert_not_called()
