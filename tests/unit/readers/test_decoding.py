"""Encodings, compressed files and unsupported markup."""

import bz2
import gzip
import lzma
from compression import zstd

import pytest

from tests.support.format_samples import build_tar

FRENCH = "Le garçon a été très étonné de dîner près de la forêt."
RUSSIAN = "Мы пошли к реке, и день был хороший. Потом все вернулись домой и пили чай."
ENGLISH = "We didn’t like the café, and the rest of the town was closed for the winter."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(FRENCH, "cp1252"), (FRENCH, "mac-roman"), (FRENCH, "cp850"), (RUSSIAN, "cp866")],
)
def test_legacy_encoding_is_detected(read_paragraphs, text, encoding):
    assert read_paragraphs("a.txt", text.encode(encoding)) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("It rained all day.", "utf-16-le"), ("今日は天気がいいですね。", "iso-2022-jp")],
)
def test_encoding_whose_bytes_are_valid_utf8_is_detected(read_paragraphs, text, encoding):
    assert read_paragraphs("a.txt", text.encode(encoding)) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It was Müller that we saw first, and then we walked home.", "CP850"),
        ("We sailed before the storm came in. " * 9 + "It hit Gdańsk.", "cp1250"),
        ("We sailed before the storm came in. " * 9 + "We had crème.", "cp850"),
        (
            "We met Dvořák before the storm came in. The crew was tired of the tide in Łódź.",
            "cp1250",
        ),
    ],
)
def test_unclear_encoding_is_rejected_until_it_is_named(
    read_error, read_paragraphs, text, encoding
):
    data = text.encode(encoding)
    assert "line 1" in (message := read_error("a.txt", data))
    assert "--encoding" in message
    assert read_paragraphs("a.txt", data, encoding=encoding) == [text]


@pytest.mark.parametrize("encoding", [None, "utf8"])
@pytest.mark.parametrize("text", [ENGLISH, FRENCH, RUSSIAN])
def test_stray_byte_in_utf8_is_rejected_with_its_line(read_error, text, encoding):
    data = f"{text}\r\n".encode() * 50 + "Herr Müller did.".encode("cp1252")
    assert "line 51 has the byte 0xFC" in (message := read_error("a.txt", data, encoding=encoding))
    assert "--encoding" in message


def test_truncated_last_character_is_dropped(read_paragraphs):
    assert read_paragraphs("a.txt", f"{FRENCH}é".encode()[:-1]) == [FRENCH]


def test_mail_with_a_stray_byte_is_skipped(read_document):
    header = b"From a Mon Jan 1 10:00:00 2024\nFrom: a@example.com\n\n"
    message = header + f"{ENGLISH}\n".encode()
    document = read_document("a.mbox", message + b"It\x92s late.\n" + message)
    assert [paragraph.strip() for paragraph in document.paragraphs] == [ENGLISH]


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-8", "not valid utf-8: line 1"), ("rot13", "not a character"), ("x", "not a character")],
)
def test_wrong_encoding_is_rejected(read_error, encoding, cause):
    assert cause in read_error("a.txt", FRENCH.encode("cp1252"), encoding=encoding)


@pytest.mark.parametrize("module", [gzip, bz2, lzma, zstd])
def test_compressed_file_is_read_by_its_inner_name(read_paragraphs, read_error, module):
    data = module.compress(b"It *rained*.")
    assert read_paragraphs("a.md.z", data) == ["It rained."]
    assert "damaged" in read_error("a.md.z", data[:-3])


def test_tar_that_ends_between_members_is_rejected(read_error):
    data = build_tar({"a.txt": "One.", "b.txt": "Two."}, compression="")
    assert "damaged tar" in read_error("a.tar", data[:1024])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("XML", '<?xml version="1.0"?>\n<smses><sms body="It rained."/></smses>'),
        ("LaTeX", "\\documentclass{article}\n\\begin{document}\nIt rained.\n\\end{document}"),
        ("wiki markup", "== Weather ==\nIt [[rain|rained]].{{citation needed}}"),
        ("BBCode", "[quote=Bo]It snowed.[/quote]\nIt rained."),
        ("vCard", "BEGIN:VCARD\nNOTE:It rained.\nEND:VCARD"),
    ],
)
def test_unsupported_markup_is_rejected(read_error, name, text):
    assert f"it is {name}" in read_error("a.txt", text)


def test_prose_that_mentions_markup_is_read(read_paragraphs):
    text = "Type <b> or [bold] or \\begin{quote} and see [[what]] happens."
    assert read_paragraphs("a.txt", text) == [text]
