"""Reads n-gram count tables, whose rows are a count and its words."""

import csv
import re
from contextlib import suppress

from engine.readers.builder import DocumentBuilder

_COUNT = re.compile(r"\d{1,15}(?:\.0)?|\d{1,3}(?:[,. \xa0\u202f']\d{3}){1,4}")
_COUNT_HEADER = re.compile(r"counts?|freq(?:uency)?|n|occurrences", re.I)
_FIRST_ROW = re.compile(r'^[ "]*\d[\d,. \xa0\u202f]{0,18}?"?([\t,;])(?!\d{3}\b)', re.M)
_SAMPLE_CHARS = 4096
_MAX_TITLE_ROWS = 5


def is_count_table(text: str) -> bool:
    """Distinguish a count table from other tables whose rows start with a number."""
    sample = text if len(text) <= _SAMPLE_CHARS else text[:_SAMPLE_CHARS].rpartition("\n")[0]
    rows = _split_rows(sample)
    parsed_rows = list(map(_parse_row, rows))
    start = next((index for index, ngram in enumerate(parsed_rows) if ngram), None)
    ngrams = [ngram for ngram in parsed_rows if ngram]
    if start is None or start > _MAX_TITLE_ROWS or len(ngrams) < 0.7 * (len(rows) - start):
        return False
    if start and len(rows[start - 1]) > 1:
        return bool(_COUNT_HEADER.fullmatch(rows[start - 1][0]))
    counts = [count for count, _ in ngrams]
    words = [*ngram_words for _, ngram_words in ngrams]
    is_sequence = len(counts) > 2 and counts == list(range(counts[0], counts[0] + len(counts)))
    are_row_ids = is_sequence and (len(words) == len(ngrams) or not "".join(words).islower())
    numeric_count = sum(any(map(str.isdigit, word)) for word in words)
    return len(ngrams) > start and not are_row_ids and 4 * numeric_count <= len(words)


def read_count_table(text: str, builder: DocumentBuilder) -> None:
    for row in builder.track_progress(_split_rows(text)):
        ngram = _parse_row(row)
        if ngram and ngram[0]:
            builder.document.counts.append(ngram)
        else:
            builder.count_skipped("rows without a count")


def _split_rows(text: str) -> list[list[str]]:
    first_row = _FIRST_ROW.search(text, 0, _SAMPLE_CHARS)
    if first_row is None:
        return []
    delimiter = "\t" if "\t" in text[:_SAMPLE_CHARS] else first_row[1]
    # Most tables have no quoting and no padding, so that a row needs only one split.
    if not any(part in text for part in ('"', " ", "\xa0", 2 * delimiter, f"\n{delimiter}")):
        lines = text.replace(f"{delimiter}\n", "\n").strip(delimiter).split("\n")
        return [line.split(delimiter) for line in lines if line]
    return [row for line in text.split("\n") if (row := _split_cells(line, delimiter))]


def _split_cells(line: str, delimiter: str) -> list[str]:
    """Parse each line separately, because an unpaired quotation mark is a valid word."""
    cells = line.split(delimiter)
    if line.count('"') > 1:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=delimiter, strict=True))
    return list(filter(None, map(str.strip, cells)))


def _parse_row(row: list[str]) -> tuple[int, tuple[str, ...]] | None:
    count, words = row[0], tuple(row[1:])
    if not words or not _COUNT.fullmatch(count) or " " in "".join(words):
        return None
    return int(count if count.isdigit() else re.sub(r"\.0$|\D", "", count)), words
