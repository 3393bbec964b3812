"""Directories, zips, streams, invalid files, the size limit and inapplicable filters."""

import os

import pytest

from engine.common.errors import SourceError
from engine.common.provenance import log_export
from engine.readers import (
    ContentFilter,
    list_source,
    read_bytes,
    read_source,
    read_text,
    size_limit,
)
from tests.support.format_samples import build_zip

PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256))
NO_FILTER = ContentFilter()


def get_names(result):
    return [document.name for document in result.documents]


def test_directory_is_read_in_order_with_notices(write_file, tmp_path):
    expected = [write_file("a/post.md", "It rained."), write_file("b.txt", "It snowed.")]
    for name in (".hidden.txt", ".git/x.txt", "snapshots/q.html", "ratings.db"):
        write_file(name, "Not this.")
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "a/up").symlink_to(tmp_path.parent)
    write_file("photo.png", PNG)
    assert list_source(tmp_path).files == expected

    write_file("broken.zip", b"PK\x03\x04 and no more")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    result = read_source(tmp_path, NO_FILTER)
    assert get_names(result) == ["a/post.md", "b.txt"]
    broken, photo, link = result.notices
    assert "broken.zip: it is a damaged zip" in broken
    assert "photo.png: it is an image" in photo
    assert "self: it is a broken symlink" in link


def test_settings_files_are_skipped_when_input_is_misnamed(write_file, tmp_path):
    write_file("input.txt", "It rained.")
    write_file("byline", "The Director")
    result = read_source(tmp_path, NO_FILTER)
    assert get_names(result) == ["input.txt"]
    assert "name its text file input" in result.notices[0]


def test_directory_without_prose_is_rejected(write_file, tmp_path):
    write_file("photo.png", PNG)
    with pytest.raises(SourceError, match=r"no file with prose.*photo\.png"):
        read_source(tmp_path, NO_FILTER)


def test_speaker_filter_skips_files_without_that_speaker(write_file, tmp_path):
    write_file("1.txt", "ANN: Hello.\nBO: Hi.")
    write_file("2.txt", "CY: Hello.\nBO: Bye.")
    write_file("3.txt", "Nobody speaks here.")
    result = read_source(tmp_path, ContentFilter(speaker="ann"))
    assert (get_names(result), len(result.notices)) == (["1.txt"], 2)
    with pytest.raises(SourceError, match='"BO", "ANN", "CY"'):
        read_source(tmp_path, ContentFilter(speaker="eve"))


def test_zip_is_read_like_a_directory(write_file):
    members = {"b.txt": "Two.", "a.md": "One.", "__MACOSX/a": "x", "c.zip": build_zip({"d": "No."})}
    result = read_source(write_file("posts.zip", build_zip(members)), NO_FILTER)
    assert get_names(result) == ["posts.zip/a.md", "posts.zip/b.txt"]
    assert "archive inside an archive" in result.notices[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "empty"),
        ("a.txt", "", "empty"),
        ("a.csv", "", "empty"),
        ("a.txt", PNG, "image"),
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.epub", "Not a zip.", "damaged zip"),
        ("a.md", "# Only a heading", "only headings"),
    ],
)
def test_invalid_file_error_gives_cause(read_error, name, content, cause):
    assert cause in read_error(name, content)


def test_corrupt_zip_raises_only_source_error():
    data = build_zip({"a.txt": "It rained all day. " * 20})
    error_count = 0
    for index in range(4, len(data)):
        try:
            read_bytes(data[:index] + b"\xff" + data[index + 1 :], "a.zip", NO_FILTER)
        except SourceError:
            error_count += 1
    assert error_count


@pytest.mark.parametrize(
    "read_function", [list_source, read_text, lambda path: read_source(path, NO_FILTER)]
)
def test_missing_and_oversized_files_are_rejected(tmp_path, read_function):
    path = tmp_path / "big.txt"
    with pytest.raises(SourceError, match=r"big\.txt: there is no such file"):
        read_function(path)
    with path.open("wb") as sparse:
        sparse.truncate(size_limit.MAX_SOURCE_BYTES + 1)
    with pytest.raises(SourceError, match=r"big\.txt.*256 MB"):
        read_function(path)


def test_size_limit_counts_uncompressed_text_but_not_media(
    monkeypatch, read_paragraphs, read_error
):
    monkeypatch.setattr(size_limit, "MAX_SOURCE_BYTES", 1000)
    assert "too large" in read_error(
        "a.zip", build_zip({"a.txt": "Go. " * 200, "b.txt": "Go. " * 200})
    )
    assert read_paragraphs("b.zip", build_zip({"a.txt": "Go.", "b.mp4": os.urandom(5000)})) == [
        "Go."
    ]
    with pytest.raises(SourceError, match=r"standard input.*too large"):
        read_bytes(b"Go. " * 300, "standard input", NO_FILTER)


@pytest.mark.parametrize(
    "content",
    [
        b"It rained.",
        b"# Title\n\nIt *rained*.",
        b"<html><p>It rained.",
        b"From: a@b.c\n\nIt rained.",
    ],
)
def test_stream_format_is_detected_by_content(content):
    [document] = read_bytes(content, "standard input", NO_FILTER).documents
    assert document.paragraphs == ["It rained."]


def test_progress_increases_to_one(write_file, tmp_path):
    write_file("a.csv", "text\n" + "It rained.\n" * 200)
    write_file("b.txt", "It snowed.")
    reports = []
    read_source(tmp_path, NO_FILTER, lambda activity, fraction: reports.append(fraction))
    assert reports == sorted(reports)
    assert len(set(reports)) > 10
    assert reports[-1] == 1


def test_read_text_does_not_clean(write_file, encode_text):
    assert (
        read_text(write_file("byline", encode_text("CHAPTER I, the café owner\n")))
        == "CHAPTER I, the café owner\n"
    )
    assert read_text(write_file("starters", "")) == ""


def test_exports_in_directory_are_neither_listed_nor_read(write_file, tmp_path):
    expected = [write_file("a.txt", "It rained.")]
    write_file(
        "page.html", '<!doctype html><meta name="generator" content="fast-markov"><p>Made up.'
    )
    log_export(write_file("quotes.txt", "It was made up.").read_bytes())
    assert list_source(tmp_path).files == expected
    assert get_names(read_source(tmp_path, NO_FILTER)) == ["a.txt"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "It rained."),
        ("a.md", "It rained."),
        ("a.eml", "From: a@example.com\n\nIt rained."),
        ("a.tsv", "4\tit\trained\n2\tit\tsnowed\n"),
        ("tweets.js", 'window.YTD.tweets.part0 = [{"full_text": "It rained."}]'),
    ],
)
def test_column_is_rejected_for_file_without_columns(read_error, name, content):
    assert "Omit --column" in read_error(name, content, column="remark")


def test_column_requires_one_file_of_directory_to_have_it(write_file, tmp_path):
    write_file("a.txt", "It rained.")
    write_file("b.csv", "id,remark\n1,It snowed.\n")
    assert get_names(read_source(tmp_path, ContentFilter(column="remark"))) == ["a.txt", "b.csv"]
    with pytest.raises(SourceError, match=r'no column "note".*"id", "remark"'):
        read_source(tmp_path, ContentFilter(column="note"))


@pytest.mark.parametrize("unit", ["a", "a.", "a@", "1 ", "1,", "(", "[", "_a ", "A: [", "a-", " "])
@pytest.mark.parametrize("header", ["", "From: a@example.com\n\n", "8/8/19, 1:25 PM - Ann: "])
def test_very_long_line_is_read(header, unit):
    data = f"{header}It began {unit * 30_000} and ended.".encode()
    [first_document] = read_bytes(data, "a.txt", NO_FILTER).documents
    assert first_document.paragraphs[0].startswith("It began")
