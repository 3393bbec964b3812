"""Which paths an export may be written to, and in which format."""

import re
from pathlib import Path

import pytest

from engine import ConstraintError, OptionError, Voice, WriteError
from engine.common.provenance import is_own_export
from engine.export import render_export, resolve_format, save_gallery, write_export
from tests.support.processes import make_voice_directory, read_directory

FOREIGN_SUFFIXES = "JPG csv pdf md docx svg yaml jsonl html.gz"

parametrize_formats = pytest.mark.parametrize("export_format", ["html", "json", "text", "fortune"])


def export_content(path, content="New.\n", force=False):
    return write_export(Path(path), content, lambda _: False, force=force)


@parametrize_formats
def test_moved_export_is_recognized_and_replaceable(make_quotes, export_format):
    content = render_export(make_quotes("We win.", 'Мы "верим".'), export_format, "en")
    path = export_content("original", content).rename("moved")
    assert is_own_export(path)
    assert export_content(path).read_text() == "New.\n"


@parametrize_formats
def test_edited_export_requires_force(make_quotes, export_format):
    content = render_export(make_quotes("We win."), export_format, "en")
    path = export_content("quotes", content)
    path.write_text(content.replace("We win", "We won"))
    with pytest.raises(WriteError, match="force"):
        export_content(path)
    assert "We won" in path.read_text()
    assert export_content(path, force=True).read_text() == "New.\n"


QUOTE_TEXTS = [f"We always win the {sport} in the end." for sport in ("golf", "polo", "judo")]


def test_source_that_shares_lines_with_an_export_is_read():
    export_content("quotes", "\n".join(QUOTE_TEXTS))
    Path("posts").mkdir()
    Path("posts/short.txt").write_text("\n".join(reversed(QUOTE_TEXTS)))
    with Voice.open("posts") as voice:
        assert set(voice.sentences()) == set(QUOTE_TEXTS)


def test_saved_gallery_is_replaceable_without_export_log(make_quotes):
    path = save_gallery(make_quotes("We win."), "Me", "en")
    assert export_content(path).read_text() == "New.\n"


def test_page_without_checksum_requires_force(make_quotes):
    page = render_export(make_quotes("We win."), "html", "en")
    Path("page").write_text(re.sub(r'<meta name="fast-markov-sha256".*\n', "", page))
    assert is_own_export(Path("page"))
    with pytest.raises(WriteError, match="force"):
        export_content("page")


@pytest.mark.parametrize(
    "content",
    [
        "Old.\n",
        '[\n  {\n    "text": "A post",\n    "byline": "Me"\n  }\n]\n',
        '<!doctype html><body><pre><meta name="generator" content="fast-markov"></pre>',
    ],
    ids=["same size as an export", "similar JSON", "page that cites the marker"],
)
def test_user_file_is_not_recognized(content):
    export_content("export")
    Path("mine").write_text(content)
    assert not is_own_export(Path("mine"))
    with pytest.raises(WriteError, match="force"):
        export_content("mine")


def test_empty_file_is_replaceable():
    Path("reserved").touch()
    assert export_content("reserved").read_text() == "New.\n"


@pytest.mark.parametrize(
    "target",
    [
        "other/input",
        "other/byline",
        "other/starters",
        "other/voice.toml",
        "other/ratings.db",
        "other/ratings.db-journal",
        "backup",
        "backup-wal",
        "symlink",
        "other/extra.txt",
        "other/posts/one.txt",
        "input",
    ],
)
def test_voice_files_and_databases_are_never_written(tmp_path, target):
    directory = make_voice_directory(tmp_path / "other")
    with Voice.open(directory) as voice:
        voice.rate(voice.quote(), "good")
    (directory / "ratings.db").copy("backup")
    (directory / "posts").mkdir()
    for name in ("extra.txt", "posts/one.txt"):
        (directory / name).write_text("My own text.")
    (directory / "voice.toml").write_text('sources = ["extra.txt", "posts"]')
    Path("symlink").symlink_to(directory / "byline")
    before = read_directory(tmp_path)
    with pytest.raises(WriteError, match="never"):
        export_content(target, force=True)
    assert read_directory(tmp_path) == before


def test_unwritable_export_log_blocks_only_formats_that_need_it(isolated_home, make_quotes):
    (isolated_home / "data").write_text("not a directory")
    with pytest.raises(WriteError, match="FAST_MARKOV_HOME"):
        export_content("quotes.txt")
    export_content("quotes.html", render_export(make_quotes("We win."), "html", "en"))
    assert list(Path().iterdir()) == [Path("quotes.html")]


@parametrize_formats
def test_empty_export_is_an_error(export_format):
    with pytest.raises(ConstraintError):
        render_export([], export_format, "en")


@pytest.mark.parametrize(
    ("name", "requested_format", "expected"),
    [
        ("a.HTM", None, "html"),
        ("a.fortune", None, "fortune"),
        ("a.txt", "fortune", "fortune"),
        ("a.2027-01", None, "html"),
        ("mr.smith", "folder", "folder"),
    ],
)
def test_format_is_resolved_from_suffix_and_request(name, requested_format, expected):
    assert resolve_format(Path(name), requested_format) == expected


@pytest.mark.parametrize(
    ("name", "requested_format"),
    [
        *((f"a.{suffix}", None) for suffix in FOREIGN_SUFFIXES.split()),
        ("a.csv", "text"),
        ("a.html", "json"),
        ("a.txt", "html"),
        ("a.json", "folder"),
    ],
)
def test_suffix_of_another_format_is_refused(name, requested_format):
    with pytest.raises(OptionError, match=name):
        resolve_format(Path(name), requested_format)
