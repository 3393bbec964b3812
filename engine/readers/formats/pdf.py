"""Extracts the lines of a PDF's text layer, with their positions."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_double
from math import hypot
from threading import Lock

import pypdfium2
from pypdfium2 import raw

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.formats.pdf_layout import Line, build_paragraphs
from engine.readers.plain import read_plain_text
from engine.readers.size_limit import SizeLimit

# PDFium replaces a hyphen and the line end after it with U+FFFE.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*+\ufffe?")
_STREAM_START = re.compile(rb">>\s{0,8}stream\r?\n")
_MAX_DICTIONARY_BYTES = 1024
_TRAILER_BYTES = 4096
_CHUNK_BYTES = 16384
_MIN_LETTER_RATIO = 0.4
_RIGHT_TO_LEFT_LETTER = re.compile(r"[\u05d0-\u05ea\u0621-\u06d3]")
_MARK = re.compile(r"[\u0591-\u05c7\u064b-\u065f\u0670]")
# Hebrew, Arabic and Urdu have letters that end a word and never start one. Persian has none, so
# its commonest words serve.
_FINAL_LETTER = r"[\u05da\u05dd\u05df\u05e3\u05e5\u0629\u0649\u06ba\u06d2]"
_PERSIAN_WORDS = "از|که|این|است|برای"
_FORWARD_WORD = re.compile(rf"{_FINAL_LETTER}\b|\b(?:{_PERSIAN_WORDS})\b")
_REVERSED_WORD = re.compile(rf"\b{_FINAL_LETTER}\B|\b(?:{_PERSIAN_WORDS[::-1]})\b")
_MAX_REVERSED_RATIO = 0.25
# PDFium is not thread-safe.
_PDFIUM_LOCK = Lock()


def read_pdf(data: bytes, builder: DocumentBuilder) -> None:
    if b"%%EOF" not in data.rstrip(b"\0")[-_TRAILER_BYTES:]:
        raise ReadError("it is a truncated PDF. Download or save it again")
    _check_stream_sizes(data, builder.size_limit)
    pages = _extract_pages(data, builder)
    text = " ".join(line.text for page in pages for line in page)
    characters = text.replace(" ", "")
    if not characters:
        raise ReadError(
            "it is a PDF without a text layer, such as a scan. Add one with an OCR program"
        )
    if sum(map(str.isalpha, characters)) < _MIN_LETTER_RATIO * len(characters):
        raise ReadError("its text layer is mostly symbols or numbers. If it shows prose, run OCR")
    if _has_reversed_words(text):
        raise ReadError("its text layer has reversed words. Save it as DOCX or plain text")
    builder.count_skipped("pages without text", pages.count([]))
    read_plain_text("\n\n".join(build_paragraphs(pages, builder)), builder)


def _has_reversed_words(text: str) -> bool:
    """Return whether `text` is mainly right-to-left, with its letters in visual order."""
    if 2 * len(_RIGHT_TO_LEFT_LETTER.findall(text)) <= len(text):
        return False
    text = _MARK.sub("", text)
    forward_count = len(_FORWARD_WORD.findall(text))
    return len(_REVERSED_WORD.findall(text)) > _MAX_REVERSED_RATIO * forward_count


def _check_stream_sizes(data: bytes, size_limit: SizeLimit) -> None:
    """Measure the compressed streams other than images, since PDFium inflates without a limit."""
    total_size, view = 0, memoryview(data)
    position = 0
    while match := _STREAM_START.search(data, position):
        start = max(position, match.start() - _MAX_DICTIONARY_BYTES)
        dictionary = data[start : match.start()].rpartition(b"obj")[2]
        position, inflater = match.end(), zlib.decompressobj()
        with suppress(zlib.error):
            while not re.search(rb"/Subtype ?/Image\b", dictionary) and position < len(data):
                chunk = view[position : position + _CHUNK_BYTES]
                size_limit.check_size(total_size := total_size + len(inflater.decompress(chunk)))
                position += len(chunk) - len(inflater.unused_data)
                if inflater.eof:
                    break


def _extract_pages(data: bytes, builder: DocumentBuilder) -> list[list[Line]]:
    pages = []
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            for index in builder.track_progress(range(len(document))):
                with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
                    builder.size_limit.consume_bytes(text_page.count_chars())
                    pages.append(list(_extract_lines(text_page)))
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise ReadError("it needs a password. Save a copy without one") from error
        raise ReadError("it is a damaged PDF. Download or save it again") from error
    return pages


def _extract_lines(text_page: pypdfium2.PdfTextPage) -> Iterator[Line]:
    text = text_page.get_text_range()
    # PDFium counts UTF-16 code units.
    astral_count = 0
    for match in _LINE.finditer(text):
        line, start = match[0].rstrip(), match.start() + astral_count
        unit_count = len(line.encode("utf-16-le")) // 2
        astral_count += unit_count - len(line)
        offsets = (0, unit_count // 4, unit_count // 2, unit_count - 1)
        glyphs = [_measure_glyph(text_page.raw, start + offset) for offset in offsets]
        # The median ignores a drop cap, a superscript, and a space that PDFium generated.
        _, baseline, font_size = sorted(glyphs, key=lambda glyph: glyph[2])[2]
        left, right = sorted((glyphs[0][0], glyphs[-1][0]))
        yield Line(line, left, right, baseline, font_size)


def _measure_glyph(text_page: raw.FPDF_TEXTPAGE, text_index: int) -> tuple[float, float, float]:
    """Return the x and y of the glyph's origin and its font size, in points."""
    index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, text_index)
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    return x.value, y.value, raw.FPDFText_GetFontSize(text_page, index) * hypot(matrix.c, matrix.d)
