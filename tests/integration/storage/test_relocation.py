"""Ratings follow their voice, and never a different text."""

import hashlib
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from engine import Options, StorageError, Voice, list_voices
from engine.export import write_export
from tests.support.processes import SAMPLE_PATH
from tests.support.ratings import make_quote

PARAGRAPHS = [
    paragraph for paragraph in SAMPLE_PATH.read_text().split("\n\n") if len(paragraph) > 150
]
TEXTS = [PARAGRAPHS[index::4] for index in range(4)]
SENDERS = ("Ann Lee <ann@example.org>", "Ben Roe <ben@example.org>")


def write_text(name, text_index):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(TEXTS[text_index]))
    return path


def write_mailbox(name, sender_count=2, has_owner=False):
    messages = (
        f"From x Mon Jan  1 00:00:00 2024\nFrom: {SENDERS[index]}\nSubject: News\n"
        + (f"X-Gmail-Labels: {'Inbox' if index else 'Sent'}\n" if has_owner else "")
        + f"Content-Type: text/plain; charset=utf-8\n\n{paragraph}\n\n"
        for index in range(sender_count)
        for paragraph in TEXTS[index]
    )
    Path(name).write_text("".join(messages))


def get_status(*sources, **options):
    """Return the good rating count and the notices."""
    with Voice.open(*sources, options=Options(**options)) as voice:
        return voice.stats().ratings["good"], voice.notices


def rate_voice(*sources, **options):
    """Add three good ratings, and return the database path."""
    with Voice.open(*sources, options=Options(seed=1, **options)) as voice:
        for quote in [voice.quote(sentences=2) for _ in range(3)]:
            voice.rate(quote, "good")
        return Path(voice.stats().ledger)


def remove_signatures(database):
    """Leave voice.json as release 0.2.0 wrote it."""
    identity = json.loads((path := database.parent / "voice.json").read_text())
    del identity["signatures"]
    path.write_text(json.dumps(identity))


@pytest.fixture(params=["current", "release 0.2.0"])
def rate_sources(request):
    def rate_as_release(*sources, **options):
        database = rate_voice(*sources, **options)
        if request.param != "current":
            remove_signatures(database)
        return database

    return rate_as_release


def assert_only_notice(database, *sources, **options):
    """Assert that the voice is unrated, and that the ratings of `database` remain reachable."""
    good_count, notices = get_status(*sources, **options)
    assert good_count == 0
    assert any(notice.endswith(f"attach_ratings {database}") for notice in notices)
    assert str(database) in [voice.ledger for voice in list_voices()]


@pytest.mark.parametrize("destination", ["old/b.txt", "old/sub/a.txt", "new/b.txt", "b.txt"])
def test_ratings_follow_moved_file(rate_sources, destination):
    source = write_text("old/a.txt", 0)
    rate_sources(source)
    Path(destination).parent.mkdir(exist_ok=True)
    source.rename(destination)
    assert get_status(destination) == get_status(destination) == (3, [])


def test_ratings_follow_file_that_was_edited_and_moved(rate_sources):
    rate_sources(write_text("a.txt", 0))
    Path("b.txt").write_text(Path("a.txt").read_text() + "\n\nThis sentence is new.")
    Path("a.txt").unlink()
    assert get_status("b.txt") == (3, [])


@pytest.mark.parametrize(
    "paragraphs",
    [TEXTS[0][::-1], PARAGRAPHS, TEXTS[0][: len(TEXTS[0]) // 4], [*TEXTS[0][3:], *TEXTS[1][:3]]],
    ids=["reordered", "extended", "trimmed", "edited"],
)
def test_edited_file_keeps_ratings(paragraphs):
    rate_voice(write_text("a.txt", 0))
    Path("a.txt").write_text("\n\n".join(paragraphs))
    assert get_status("a.txt") == (3, [])


@pytest.mark.parametrize("other_count", [0, 1, 13])
def test_replaced_text_has_no_ratings_until_restored(rate_sources, other_count):
    others = [Path(f"other-{index}.txt") for index in range(other_count)]
    for index, path in enumerate(others):
        path.write_text("\n\n".join(TEXTS[2][index::other_count]))
    database = rate_sources(write_text("a.txt", 0), *others, weight=(99, *[1] * other_count))
    assert_only_notice(database, write_text("a.txt", 1), *others)
    assert [voice.is_available for voice in list_voices()] == [True, False]
    assert get_status(write_text("a.txt", 0), *others) == (3, [])


def test_unrated_texts_at_one_path_share_a_database_that_hides_no_ratings():
    rate_voice(write_text("a.txt", 0))
    databases = set()
    for text_index in (1, 2):
        with Voice.open(write_text("a.txt", text_index)) as voice:
            voice.post_next(lambda quote: None, generate=True)
            databases.add(voice.stats().ledger)
    assert len(databases) == 1
    assert get_status(write_text("a.txt", 0)) == (3, [])


def test_ratings_of_replaced_text_can_be_attached():
    database = rate_voice(write_text("a.txt", 0))
    get_status(write_text("a.txt", 1), attach_ratings=str(database))
    assert get_status("a.txt") == (3, [])


@pytest.mark.parametrize("names", [("a.txt", "b.txt"), ("b.txt", "a.txt")])
def test_ratings_follow_renamed_file_whose_path_was_reused(rate_sources, names):
    rate_sources(write_text("a.txt", 0))
    Path("a.txt").rename("b.txt")
    write_text("a.txt", 1)
    assert {name: get_status(name)[0] for name in names} == {"a.txt": 0, "b.txt": 3}


def test_copy_does_not_take_ratings_of_edited_original(rate_sources):
    database = rate_sources(write_text("a.txt", 0))
    shutil.copy("a.txt", "b.txt")
    Path("a.txt").write_text(Path("a.txt").read_text() + "\n\nThis sentence is new.")
    assert_only_notice(database, "b.txt")
    assert get_status("a.txt") == (3, [])


def test_format_1_ratings_stay_with_path_and_text():
    database = rate_voice(write_text("a.txt", 0))
    (database.parent / "voice.json").unlink()
    assert_only_notice(database, Path("a.txt").rename("b.txt"))
    assert_only_notice(database, write_text("a.txt", 1))
    assert get_status(write_text("a.txt", 0)) == (3, [])


def test_ratings_without_source_pieces_follow_moved_file():
    with Voice.open(write_text("a.txt", 0)) as voice:
        voice.rate(make_quote("Zebras are not in the text."), "good")
    assert get_status(Path("a.txt").rename("b.txt")) == (1, [])


def test_new_file_at_previous_path_has_separate_ratings(rate_sources):
    rate_sources(write_text("a.txt", 0))
    assert get_status(Path("a.txt").rename("b.txt")) == (3, [])
    assert get_status(write_text("a.txt", 1)) == (0, [])
    rate_voice("a.txt")
    assert get_status("a.txt") == get_status("b.txt") == (3, [])


def test_ratings_follow_file_back_to_original_path(rate_sources):
    rate_sources(write_text("a.txt", 0))
    for old, new in ("ab", "ba", "ac"):
        assert get_status(Path(f"{old}.txt").rename(f"{new}.txt")) == (3, [])


def test_ratings_follow_renamed_directory(rate_sources):
    write_text("posts/a.txt", 0), write_text("posts/b.txt", 1)
    rate_sources("posts")
    assert get_status(Path("posts").rename("articles")) == (3, [])


def test_ratings_follow_renamed_mashup_source(rate_sources):
    rate_sources(write_text("a.txt", 0), write_text("b.txt", 1))
    assert get_status("a.txt", Path("b.txt").rename("c.txt")) == (3, [])


@pytest.mark.parametrize("rated_count", [1, 2])
def test_added_source_makes_another_voice(rate_sources, rated_count):
    paths = [write_text(f"posts/{index}.txt", index) for index in range(rated_count)]
    database = rate_sources(*paths)
    assert_only_notice(database, *paths, added := write_text("posts/added.txt", 3))
    rate_voice(*paths, added)
    assert get_status(*paths) == get_status(*paths, added) == (3, [])


@pytest.mark.parametrize("kept_count", [1, 2])
def test_removed_source_makes_another_voice(rate_sources, kept_count):
    *kept, removed = (write_text(f"{index}.txt", index) for index in range(kept_count + 1))
    database = rate_sources(*kept, removed)
    removed.unlink()
    assert_only_notice(database, *kept)


def test_database_that_release_0_2_shared_belongs_to_its_larger_mashup():
    paths = [write_text(f"{index}.txt", index) for index in range(3)]
    smaller, larger = rate_voice(*paths[:2]), rate_voice(*paths)
    remove_signatures(larger)
    (larger.parent / "voice.json").replace(smaller.parent / "voice.json")
    larger.replace(smaller)
    assert_only_notice(smaller, *paths[:2])
    assert get_status(*paths) == (3, [])


def test_export_matched_by_pattern_is_skipped():
    rate_voice(write_text("posts/a.txt", 0))
    write_export(Path("posts/out.txt"), "Zebras won the game.\n", lambda path: False)
    assert get_status(*Path("posts").glob("*.txt")) == (
        3,
        ["Skipped out.txt: fast-markov exported it."],
    )


def test_notices_follow_skipped_files_of_cached_source():
    write_text("posts/a.txt", 0)
    assert get_status("posts") == (0, [])
    Path("posts/+1 415-555-0134 scan.pdf").touch()
    [notice] = get_status("posts")[1]
    assert notice.startswith("Skipped scan.pdf:")
    Path("posts/+1 415-555-0134 scan.pdf").unlink()
    assert get_status("posts") == (0, [])


def test_ratings_move_into_directory_when_input_is_added(rate_sources):
    write_text("posts/a.txt", 0)
    rate_sources("posts")
    write_text("posts/input", 0)
    assert get_status("posts") == get_status("posts") == (3, [])
    Path("posts/input").unlink()
    assert get_status("posts")[0] == 3
    assert get_status(Path("posts").rename("voice")) == (3, [])


def test_copy_gets_notice_whose_database_can_be_attached(rate_sources):
    database = rate_sources(write_text("old/a.txt", 0))
    copy = shutil.copytree("old", "new") + "/a.txt"
    count, [notice] = get_status(copy)
    assert count == 0
    assert notice.startswith("3 ratings")
    assert shlex.split(notice.partition(" use ")[2]) == ["attach_ratings", str(database)]
    for _ in range(2):
        assert get_status(copy, attach_ratings=str(database)) == (3, [])
    rate_voice(copy)
    assert (get_status(copy), get_status("old/a.txt")) == ((6, []), (3, []))


def test_attaching_missing_database_is_refused():
    with pytest.raises(StorageError, match=r"attach_ratings: missing\.db"):
        get_status(write_text("a.txt", 0), attach_ratings="missing.db")


def test_two_orphaned_databases_are_both_listed(rate_sources):
    databases = [rate_sources(write_text(name, 0)) for name in ("a.txt", "b.txt")]
    Path("a.txt").unlink()
    count, notices = get_status(Path("b.txt").rename("c.txt"))
    assert count == 0
    assert [notice.split()[-1] for notice in notices] == list(map(str, databases))


def test_unrelated_file_of_same_name_has_no_ratings(rate_sources):
    rate_sources(write_text("old/a.txt", 0))
    shutil.rmtree("old")
    assert get_status(write_text("new/a.txt", 1)) == (0, [])


def test_mashup_and_directory_do_not_inherit_from_one_file(rate_sources):
    rate_sources(write_text("a.txt", 0))
    other = write_text("posts/b.txt", 1)
    assert get_status("a.txt", other)[0] == 0
    moved = Path("a.txt").rename("posts/a.txt")
    assert get_status(moved, other)[0] == get_status("posts")[0] == 0
    assert get_status(moved) == (3, [])


@pytest.mark.parametrize("names", [("Ann Lee", "ANN@example.org"), ("ann@example.org", "ann lee")])
def test_speaker_name_and_address_share_ratings(rate_sources, names):
    write_mailbox("mail.mbox")
    rate_sources("mail.mbox", speaker=names[0])
    assert get_status("mail.mbox", speaker="Ben Roe") == (0, [])
    assert get_status("mail.mbox", all_speakers=True)[0] == 0
    assert get_status("mail.mbox", speaker=names[1]) == (3, [])
    assert get_status("mail.mbox", speaker=names[0]) == (3, [])


def test_ratings_of_all_speakers_are_excluded_from_detected_owners_voice(rate_sources):
    write_mailbox("mail.mbox", has_owner=True)
    database = rate_sources("mail.mbox", all_speakers=True)
    key = hashlib.sha256(f"{Path('mail.mbox').resolve()}\0\0".encode()).hexdigest()[:16]
    assert database.parent.name.endswith(key)
    count, [notice] = get_status("mail.mbox")
    assert count == 0
    assert "all_speakers" in notice
    assert get_status("mail.mbox", all_speakers=True) == (3, [])


def test_detected_owner_keeps_ratings_of_own_words(rate_sources):
    write_mailbox("mail.mbox", sender_count=1, has_owner=True)
    rate_sources("mail.mbox", all_speakers=True)
    assert get_status("mail.mbox") == get_status("mail.mbox", speaker="Ann Lee") == (3, [])


def test_all_speakers_gets_notice_of_detected_owners_ratings():
    write_mailbox("mail.mbox", has_owner=True)
    assert_only_notice(rate_voice("mail.mbox"), "mail.mbox", all_speakers=True)


@pytest.mark.parametrize(
    "content", ["", "[]", '{"paths": 1}', '{"paths": [[]], "speakers": [], "column": ""}']
)
def test_damaged_identity_file_loses_no_rating(content):
    (rate_voice(write_text("a.txt", 0)).parent / "voice.json").write_text(content)
    assert get_status("a.txt") == (3, [])


def test_macos_default_directory_is_searched_when_xdg_data_home_is_set(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("FAST_MARKOV_HOME", "~/Library/Application Support/fast-markov")
    rate_voice(write_text("a.txt", 0))
    monkeypatch.delenv("FAST_MARKOV_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg"))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert get_status("a.txt") == (3, [])


def test_stored_data_is_private():
    rate_voice(write_text("a.txt", 0))
    data_directory = Path(os.environ["FAST_MARKOV_HOME"])
    paths = [data_directory, *data_directory.rglob("*")]
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in paths}
    assert modes == {(True, 0o700), (False, 0o600)}
