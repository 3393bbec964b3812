import errno
import os
import resource
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine.common.atomic_write import (
    create_directory,
    wrap_write_errors,
    write_atomically,
    write_files,
)
from engine.common.cache_file import read_cache_file, write_cache_file
from engine.common.errors import WriteError
from engine.export import save_snapshot
from tests.support.ratings import make_quote


def write_directory(directory, files, private=False):
    with wrap_write_errors(directory), create_directory(directory, private):
        contents = [(directory / name, content) for name, content in files.items()]
        write_files(contents, overwrite=False, private=private)


def read_tree(directory):
    """Map each path under `directory` to its content, or to None for a directory."""
    return {
        str(path.relative_to(directory)): None
        if path.is_dir()
        else path.read_text(encoding="utf-8")
        for path in directory.rglob("*")
    }


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(params=["with hard links", "without hard links"])
def any_file_system(request, monkeypatch):
    def refuse_link(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    if request.param == "without hard links":
        monkeypatch.setattr(os, "link", refuse_link)


def test_text_is_written_as_utf_8_to_the_returned_path(tmp_path):
    assert write_atomically(Path("a"), "梦") == tmp_path / "a"
    assert read_tree(tmp_path) == {"a": "梦"}


def test_replacement_preserves_mode_and_symlink(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("a longer, older page")
    target.chmod(0o604)
    link.symlink_to("target")
    write_atomically(link, "new")
    assert read_tree(tmp_path) == {"target": "new", "link": "new"}
    assert link.is_symlink()
    assert get_mode(target) == 0o604


def test_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "page").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # A mode would not stop root.
    with pytest.raises(WriteError, match="page is read-only"):
        write_atomically(tmp_path / "page", "new")
    assert read_tree(tmp_path) == {"page": "old"}


def test_fifo_is_written_in_place(tmp_path):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    with os.fdopen(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(fifo, "through")
        assert reader.read() == "through"


def test_lone_surrogate_is_replaced(tmp_path):
    assert write_atomically(tmp_path / "page", "caf\udce9").read_text() == "caf?"


@pytest.mark.usefixtures("any_file_system")
def test_concurrent_snapshots_get_distinct_names(tmp_path):
    quotes = [make_quote(f"One two three four five {number}.") for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda quote: save_snapshot(quote, "en", tmp_path), quotes))
    assert all(quote.text in path.read_text() for quote, path in zip(quotes, paths, strict=True))
    assert len(read_tree(tmp_path)) == 16


@pytest.mark.usefixtures("any_file_system")
def test_directory_is_written_only_if_no_name_exists(tmp_path):
    (tmp_path / "byline").write_text("mine")
    with pytest.raises(WriteError, match=r"already contains byline\. Move"):
        write_directory(tmp_path, {"input": "new", "byline": "new"})
    assert read_tree(tmp_path) == {"byline": "mine"}
    write_directory(tmp_path, {"input": "new"})
    assert read_tree(tmp_path) == {"byline": "mine", "input": "new"}


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("", "Name a file inside"),
        ("missing/page", "Create its parent"),
        ("x" * 300, "shorter name"),
    ],
    ids=["a directory", "no directory", "too long"],
)
def test_invalid_path_error_has_path_and_hint(tmp_path, name, hint):
    with pytest.raises(WriteError, match=hint) as failure:
        write_atomically(tmp_path / name, "page")
    assert str(tmp_path / name) in str(failure.value)
    assert read_tree(tmp_path) == {}


def test_file_at_directory_path_is_reported(tmp_path):
    (tmp_path / "snapshots").write_text("mine")
    with pytest.raises(WriteError, match=r"snapshots is not a directory"):
        write_directory(tmp_path / "snapshots", {"page": "page"})
    assert read_tree(tmp_path) == {"snapshots": "mine"}


@pytest.fixture
def group_umask():
    previous_umask = os.umask(0o027)
    yield
    os.umask(previous_umask)


@pytest.mark.usefixtures("any_file_system", "group_umask")
def test_new_files_follow_umask():
    write_atomically(Path("a"), "")
    write_directory(Path("c"), {"d": ""})
    assert [get_mode(Path(name)) for name in ("a", "c/d", "c")] == [0o640] * 2 + [0o750]


@pytest.mark.usefixtures("any_file_system", "group_umask")
def test_private_directory_and_cache_file_exclude_other_users():
    write_directory(Path("a"), {"b": ""}, private=True)
    write_cache_file(Path("c"), [b"one ", memoryview(b"two")])
    assert [get_mode(Path(name)) for name in ("a", "a/b", "c")] == [0o700, 0o600, 0o600]


def test_cache_file_is_read_only_intact_and_under_its_name():
    write_cache_file(path := Path("a"), [b"one ", memoryview(b"two")])
    path.copy("renamed")
    assert (read_cache_file(path), read_cache_file(Path("renamed"))) == (b"one two", None)
    assert [read_cache_file(path, remove=True) for _ in range(2)] == [b"one two", None]
    assert list(Path().iterdir()) == [Path("renamed")]


@pytest.mark.parametrize(
    "write_files",
    [
        lambda text: write_atomically(Path("old"), text),
        lambda text: write_atomically(Path("new"), text),
        lambda text: write_directory(Path("new/nested"), {"small": "x", "input": text}),
        lambda text: write_directory(Path(), {"small": "x", "input": text}),
    ],
)
def test_file_size_limit_leaves_directory_unchanged(tmp_path, write_files):
    Path("old").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(WriteError, match="another disk"):
            write_files("x" * 5000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read_tree(tmp_path) == {"old": "old"}
