"""Parses CSV and TSV into a table: detects the delimiter, title rows and header."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import pairwise
from typing import NamedTuple

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.formats.table import (
    Cell,
    find_speaker_column,
    is_prose_column,
    is_restricted,
    read_table,
    reject_direct_conversation,
)
from engine.readers.plain.heuristics import ends_sentence
from engine.readers.size_limit import MAX_SOURCE_BYTES

_DELIMITERS = "\t;,|"
_EXCEL_SEPARATOR_LINE = re.compile(r'\A"?sep=."?\n', re.I)
_SAMPLE_CHARS = 50_000
_MAX_TITLE_ROWS = 12

type Row = list[str]


class _Record(NamedTuple):
    """A row, the number of its first line, and the lines that it was parsed from."""

    row: Row
    line_number: int
    lines: list[str]


def read_csv(text: str, builder: DocumentBuilder) -> None:
    text = _EXCEL_SEPARATOR_LINE.sub("\n", text)
    delimiter = _detect_delimiter(text)
    records = _parse_records(text, delimiter)
    if not records:
        return
    names, start = _detect_header([record.row for record in records], builder.content_filter.column)
    builder.count_skipped("header rows", start)
    reject_direct_conversation(names, builder)
    speaker_column = find_speaker_column(names) or ""
    table: dict[str, list[Cell]] = {name: [] for name in names}
    for record in builder.track_progress(records[start:]):
        if len(record.lines) > 1 or (record is records[-1] and delimiter != "\t"):
            _check_quoting(record, delimiter, len(names))
        cells = dict(zip(names, _merge_cells(record, delimiter, names), strict=False))
        if is_restricted(cells):
            builder.count_skipped("private posts")
            continue
        speaker = cells.get(speaker_column, "").strip()
        for name, cell in cells.items():
            table[name].append(Cell(cell, speaker))
    read_table(table, builder)


def is_table(text: str) -> bool:
    """Return whether `text` starts with a header that names a prose column."""
    rows = _parse_rows(text[:_SAMPLE_CHARS], _detect_delimiter(text))[:3]
    is_rectangular = len(rows) > 1 and len(set(map(len, rows))) == 1
    return is_rectangular and len(rows[0]) > 1 and any(map(is_prose_column, rows[0]))


def _detect_delimiter(text: str) -> str:
    """Prefer a delimiter that exposes a prose column name, then the most rows of equal width."""

    def score_delimiter(delimiter: str) -> tuple[bool, int]:
        rows = [row for row in _parse_rows(text[:_SAMPLE_CHARS], delimiter) if len(row) > 1]
        has_name = any(is_prose_column(cell) for row in rows[:_MAX_TITLE_ROWS] for cell in row)
        return has_name, max(Counter(map(len, rows)).values(), default=0)

    return max(_DELIMITERS, key=score_delimiter)


def _parse_rows(text: str, delimiter: str) -> list[Row]:
    return [record.row for record in _parse_records(text, delimiter)]


def _parse_records(text: str, delimiter: str) -> list[_Record]:
    csv.field_size_limit(MAX_SOURCE_BYTES)
    lines, records, start = StringIO(text).readlines(), [], 0
    reader = csv.reader(lines, delimiter=delimiter, strict=delimiter == "\t")
    try:
        for row in reader:
            records.append(_Record(row, start + 1, lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error:
        # Most TSV writers do not quote, so a quotation mark is part of its cell.
        records = [
            _Record(line.removesuffix("\n").split(delimiter), number, [line])
            for number, line in enumerate(lines, 1)
        ]
    return [record for record in records if any(map(str.strip, record.row))]


def _check_quoting(record: _Record, delimiter: str, column_count: int) -> None:
    """Raise `ReadError` if a stray quotation mark has merged rows, or the file ends in a cell."""
    try:
        next(csv.reader(record.lines, delimiter=delimiter, strict=True))
    except csv.Error as error:
        # Within one line, text after a closing mark harms no other row.
        is_valid = len(record.lines) == 1 and "end of data" not in str(error)
    else:
        # Two stray marks are valid CSV, but each line between them still has every column.
        separator = re.compile(rf"{re.escape(delimiter)}(?! |\d{{3}}\b)")
        lines = list(filter(str.strip, record.lines))
        has_all_columns = (len(separator.findall(line)) >= column_count - 1 for line in lines)
        is_valid = len(lines) == 1 or column_count == 1 or not all(has_all_columns)
    if not is_valid:
        raise ReadError(
            f"a quotation mark on line {record.line_number:,} is not closed within its row. "
            "Close or remove it, or export the table again if it is truncated"
        )


def _merge_cells(record: _Record, delimiter: str, names: list[str]) -> Row:
    """Rejoin text that was split at unquoted commas, as in a hand-written table."""
    row, last_index = record.row, len(names) - 1
    if not any(map(str.strip, row[len(names) :])):
        return row
    if not any(map(is_prose_column, names[:last_index])) and (
        not last_index
        or is_prose_column(names[-1])
        or all(cell.startswith(" ") for cell in row[len(names) :])
    ):
        return [*row[:last_index], delimiter.join(row[last_index:]).rstrip(delimiter)]
    # In prose, a space follows the comma.
    starts = [index for index, cell in enumerate(row) if not index or not cell.startswith(" ")]
    if len(starts) != len(names):
        raise ReadError(
            f"line {record.line_number:,} has {len(row):,} cells, but the table has "
            f'{len(names):,} columns. Quote each cell that contains "{delimiter}"'
        )
    return [delimiter.join(row[start:end]) for start, end in pairwise([*starts, len(row)])]


def _detect_header(rows: list[Row], column: str | None) -> tuple[list[str], int]:
    """Return the column names and the index of the first data row."""
    head = rows[:_MAX_TITLE_ROWS]
    cell_counts = [sum(bool(cell.strip()) for cell in row) for row in head]
    candidates = [i for i, row in enumerate(head) if _is_header(row) and _has_column(row, column)]
    if candidates:
        index = max(candidates, key=cell_counts.__getitem__)
        return _deduplicate_names(head[index]), index + 1
    widths = Counter(map(len, rows))
    width = 1 if _is_unquoted_prose(head) else max(widths, key=lambda width: (widths[width], width))
    min_cells = min(width, max(2, max(cell_counts) - 1))
    index = next((index for index, count in enumerate(cell_counts) if count >= min_cells), 0)
    if _is_header(head[index]):
        return _deduplicate_names(head[index]), index + 1
    return _deduplicate_names([""] * width), index


def _is_unquoted_prose(rows: list[Row]) -> bool:
    """Return whether each row is one sentence that was split at its commas."""
    return all(cell.startswith(" ") for row in rows for cell in row[1:]) and all(
        ends_sentence(row[-1]) and " " in row[0] for row in rows[1:]
    )


def _has_column(row: Row, column: str | None) -> bool:
    """Return whether `row` contains `column` or a common name of a prose column."""
    keys = [cell.strip().casefold() for cell in row]
    is_requested = column is not None and column.strip().casefold() in keys and not column.isdigit()
    return is_requested or any(map(is_prose_column, keys))


def _is_header(row: Row) -> bool:
    """Return whether `row` has no numbers, and no sentences other than questions."""
    cells = [cell.strip() for cell in row if cell.strip()]
    return all(
        any(map(str.isalpha, cell))
        and (cell.endswith("?") or (len(cell.split()) <= 4 and not ends_sentence(cell)))
        for cell in cells
    ) and not all(cell.endswith("?") for cell in cells)


def _deduplicate_names(header: Row) -> list[str]:
    """Append the column number to each empty or repeated name."""
    names: dict[str, None] = {}
    for number, cell in enumerate(map(str.strip, header), 1):
        names[cell if cell and cell not in names else f"{cell} {number}".strip()] = None
    return list(names)
