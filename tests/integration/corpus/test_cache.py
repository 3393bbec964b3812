import os
from pathlib import Path

import pytest

from engine import Options, Voice
from engine.common.paths import get_cache_directory
from engine.corpus import cache
from tests.support.invariants import SHORT_TEXT


@pytest.fixture
def source_path(tmp_path):
    path = tmp_path / "input"
    path.write_text(SHORT_TEXT, "utf-8")
    return path


def capture_output(source):
    with Voice.open(source, options=Options(seed=1)) as voice:
        quotes = [voice.quote(style=style) for style in ("smooth", "classic", "ngram")]
        return quotes, list(voice.sentences()), voice.stats(), voice.notices, voice.language


def read_sentences(source, **options):
    with Voice.open(source, options=Options(**options)) as voice:
        return list(voice.sentences())


def is_built(source):
    """Open `source`, and return whether it was indexed instead of loaded from the cache."""
    steps = []
    Voice.open(source, progress=lambda step, _: steps.append(step)).close()
    return "Indexing" in steps


def list_cache_files():
    return sorted(get_cache_directory().iterdir())


def write_sources(directory, count):
    for index in range(count):
        path = directory / f"book-{index}.txt"
        path.write_text(SHORT_TEXT, "utf-8")
        yield path


def test_source_is_indexed_once(source_path):
    assert [is_built(source_path), is_built(source_path)] == [True, False]


def test_cache_hit_equals_the_build(source_path):
    (source_path.parent / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(200))
    source_path.rename(source_path.with_name("book.txt"))
    expected = capture_output(source_path.parent)
    assert not is_built(source_path.parent)
    assert capture_output(source_path.parent) == expected


def test_edit_with_the_same_size_and_mtime_invalidates_the_cache(source_path):
    read_sentences(source_path)
    before = source_path.stat()
    source_path.write_text(SHORT_TEXT.replace("nachos", "pickle"), "utf-8")
    os.utime(source_path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "pickle" in " ".join(read_sentences(source_path))


def test_added_or_removed_file_invalidates_the_cache(tmp_path):
    (tmp_path / "a.txt").write_text("We won the game.")
    assert read_sentences(tmp_path) == ["We won the game."]
    (tmp_path / "b.txt").write_text("They lost the bus.")
    assert read_sentences(tmp_path) == ["We won the game.", "They lost the bus."]
    (tmp_path / "a.txt").unlink()
    assert read_sentences(tmp_path) == ["They lost the bus."]


def test_language_is_part_of_the_key(source_path):
    source_path.write_text("Er kam am 3. Oktober zu uns.")
    assert [len(read_sentences(source_path, language=code)) for code in ("de", "en", "de")] == [
        1,
        2,
        1,
    ]


def test_column_is_part_of_the_key(tmp_path):
    table = tmp_path / "posts.csv"
    table.write_text("ours,theirs\nWe won the game today.,They lost the game today.\n")
    assert read_sentences(table, column="ours") == ["We won the game today."]
    assert read_sentences(table, column="theirs") == ["They lost the game today."]


@pytest.mark.parametrize("setting", ['marker = "++"', "units = ['Stop! Now']"])
def test_marker_and_units_are_part_of_the_key(source_path, setting):
    source_path.write_text("We went to North++Dakota. They cried Stop! Now we are home.")
    before = read_sentences(source_path.parent)
    (source_path.parent / "voice.toml").write_text(setting)
    assert read_sentences(source_path.parent) != before


CORRUPTIONS = {
    "emptied": lambda data: b"",
    "truncated header": lambda data: data[:11],
    "truncated body": lambda data: data[: len(data) // 2],
    "changed word": lambda data: data.replace(b"nachos", b"pickle"),
    "changed array": lambda data: data[:-900] + bytes(each ^ 1 for each in data[-900:]),
    "zeroed": lambda data: bytes(len(data)),
}


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_damaged_file_is_rebuilt(source_path, corruption):
    expected = capture_output(source_path)
    [file] = list_cache_files()
    damaged = CORRUPTIONS[corruption](file.read_bytes())
    assert damaged != file.read_bytes()
    file.write_bytes(damaged)
    assert capture_output(source_path) == expected
    assert not is_built(source_path)


def test_unwritable_cache_directory_is_ignored(source_path, monkeypatch):
    expected = capture_output(source_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(source_path / "under-a-file"))
    assert capture_output(source_path) == expected
    assert is_built(source_path)


def test_failed_write_leaves_no_file(source_path, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", raise_disk_full)
    assert read_sentences(source_path)
    assert list_cache_files() == []


def test_cache_is_readable_only_by_its_owner(source_path):
    umask = os.umask(0)
    try:
        read_sentences(source_path)
    finally:
        os.umask(umask)
    [file] = list_cache_files()
    assert [path.stat().st_mode & 0o077 for path in (file.parent, file)] == [0, 0]


def test_least_recently_used_file_is_evicted(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_FILES", 2)
    first, second, third = write_sources(tmp_path, 3)
    assert is_built(first) and is_built(second)
    for file in list_cache_files():
        os.utime(file, (1000, 1000))
    assert not is_built(first)
    assert is_built(third)
    assert len(list_cache_files()) == 2
    assert [is_built(first), is_built(third), is_built(second)] == [False, False, True]


def test_cache_stays_within_its_byte_limit(source_path, monkeypatch):
    read_sentences(source_path)
    size = list_cache_files()[0].stat().st_size
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", int(2.5 * size))
    for other in write_sources(source_path.parent, 4):
        read_sentences(other)
    assert len(list_cache_files()) == 2


def test_corpus_above_the_byte_limit_is_not_cached(source_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 1000)
    assert [is_built(source_path), is_built(source_path)] == [True, True]
