"""The formats of the ratings database, and the conversion between its rows and records."""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

from engine.common.quote import Piece, Quote, Rating
from engine.storage.entry import REASONS, Entry
from engine.storage.records import Choice

SCHEMA_VERSION = 3
APPLICATION_ID = int.from_bytes(b"fmkv")
# AUTOINCREMENT never reuses an id, so one process's undo cannot delete another's later rating.
_CREATE_RATINGS = """
    CREATE TABLE ratings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        rated_at TEXT NOT NULL,
        rating TEXT NOT NULL CHECK (rating IN ('good', 'bad', 'neutral')),
        text TEXT NOT NULL,
        sentences TEXT NOT NULL,
        fragment_length INTEGER NOT NULL,
        byline TEXT NOT NULL,
        pieces TEXT NOT NULL,
        original TEXT
    )
"""
_CREATE_CHOICES = """
    CREATE TABLE choices (
        id INTEGER PRIMARY KEY AUTOINCREMENT, chosen_at TEXT NOT NULL, quotes TEXT NOT NULL
    )
"""
_CREATE_POSTS = """
    CREATE TABLE posts (digest TEXT PRIMARY KEY, posted_at TEXT NOT NULL) WITHOUT ROWID
"""
# Only a database that is found by its location, and not by voice.json, has this table.
CREATE_RATED_TEXT = "CREATE TABLE IF NOT EXISTS rated_text (identity TEXT NOT NULL)"
CLEAR_UNRATED_TEXT = "DELETE FROM rated_text WHERE NOT EXISTS (SELECT * FROM ratings)"
REPLACE_RATED_TEXT = "REPLACE INTO rated_text (rowid, identity) VALUES (?, ?)"
_FORMAT_1_COLUMNS = (
    "id, rated_at, rating, text, sentences, fragment_length, byline, pieces, original"
)
_ADDED_COLUMNS = frozendict(
    {
        2: frozendict(reason="TEXT", coherence="REAL", queue_position="INTEGER", posted_at="TEXT"),
        3: frozendict(humor="REAL", has_guest="INTEGER"),
    }
)
"""The types of the columns of `ratings`, by the format that added them."""
# SQLite stores any value in any column, so the last result column checks the types.
_SELECT_ENTRIES = f"""
    SELECT {_FORMAT_1_COLUMNS},
        reason, coherence, coalesce(queue_position, id), posted_at, humor, has_guest,
        rating IN ('good', 'bad', 'neutral') AND typeof(fragment_length) = 'integer'
        AND typeof(text) = 'text' AND typeof(sentences) = 'text' AND typeof(byline) = 'text'
        AND typeof(original) IN ('text', 'null') AND typeof(rated_at) = 'text'
        AND typeof(pieces) = 'text' AND json_valid(pieces)
        AND (reason IS NULL OR reason IN {REASONS}) AND typeof(coherence) IN ('real', 'null')
        AND typeof(queue_position) IN ('integer', 'null') AND typeof(posted_at) IN ('text', 'null')
        AND typeof(humor) IN ('real', 'null') AND coalesce(has_guest, 0) IN (0, 1)
    FROM (SELECT {_FORMAT_1_COLUMNS}, {{}} FROM ratings) ORDER BY id DESC LIMIT ?
"""
_RATINGS = frozendict({rating.value: rating for rating in Rating})


def list_migration_statements(version: int, column_names: Iterable[str]) -> list[str]:
    """Return the statements that upgrade format `version`, which is 0 for an empty database."""
    added = {**columns for since, columns in _ADDED_COLUMNS.items() if since > version}
    # Every format allows extra columns, whose names may collide with the new ones.
    collisions = [name for name in map(str.lower, column_names) if name in added]
    return [
        *[_CREATE_RATINGS, f"PRAGMA application_id = {APPLICATION_ID}"] * (version == 0),
        *(f"ALTER TABLE ratings RENAME {name} TO format_{version}_{name}" for name in collisions),
        *(f"ALTER TABLE ratings ADD {name} {kind}" for name, kind in added.items()),
        *[_CREATE_CHOICES, _CREATE_POSTS] * (version < 2),
        f"PRAGMA user_version = {SCHEMA_VERSION}",
    ]


def format_entry_query(version: int) -> str:
    """Return the query for the newest entries. Its parameter is the limit."""
    expressions = (
        name if since <= version else f"NULL AS {name}"
        for since, columns in _ADDED_COLUMNS.items()
        for name in columns
    )
    return _SELECT_ENTRIES.format(", ".join(expressions))


def encode_entry(entry: Entry) -> dict[str, object]:
    """Return the values by column name, except `id` and `queue_position`."""
    return {
        "rated_at": entry.rated_at,
        "rating": entry.rating,
        "text": entry.text,
        "sentences": "\n".join(entry.sentences),
        "fragment_length": entry.fragment_length,
        "byline": entry.byline,
        "pieces": json.dumps(_encode_pieces(entry.quote), ensure_ascii=False),
        "original": entry.original,
        "reason": entry.reason,
        "coherence": entry.coherence and float(entry.coherence),
        "posted_at": entry.posted_at,
        "humor": entry.humor and float(entry.humor),
        "has_guest": entry.has_guest,
    }


def decode_entry(row: tuple[Any, ...]) -> Entry:
    """Return the entry in a row of the entry query. Raise `ValueError` if the row is invalid."""
    entry_id, rated_at, rating, text, lines, length, byline, pieces, original, *rest = row
    is_valid = rest.pop()
    has_guest = rest[-1] = bool(rest[-1])
    if not is_valid:
        raise ValueError(f"rating {entry_id} has an invalid value")
    datetime.fromisoformat(rated_at)
    sentences = tuple(lines.split("\n"))
    load = partial(_decode_pieces, pieces, sentences, has_guest)
    values = entry_id, rated_at, _RATINGS[rating], text, sentences, length, byline, original, load
    return Entry(*values, *rest)


def encode_choice(choice: Choice) -> tuple[str, str]:
    """Return the values of `chosen_at` and `quotes`."""
    quotes = [
        {
            "text": quote.text,
            "sentences": quote.sentences,
            "fragment_length": quote.fragment_length,
            "pieces": _encode_pieces(quote),
            "coherence": quote.coherence and float(quote.coherence),
            "humor": quote.humor and float(quote.humor),
        }
        for quote in (choice.chosen, *choice.rejected)
    ]
    return choice.chosen_at, json.dumps(quotes, ensure_ascii=False)


def decode_choice(row: tuple[Any, ...]) -> Choice:
    """Return the choice in a row of `choices`. Raise `ValueError` if the row is invalid."""
    choice_id, chosen_at, quotes = row
    try:
        chosen, *rejected = map(_decode_quote, json.loads(quotes))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise ValueError(f"choice {choice_id} has an invalid value") from error
    return Choice(choice_id, chosen_at, chosen, tuple(rejected))


def _decode_quote(values: dict[str, Any]) -> Quote:
    sentences, pieces = tuple(map(str, values["sentences"])), _build_pieces(values["pieces"])
    coherence, humor = (each and float(each) for each in (values["coherence"], values.get("humor")))
    text, length = str(values["text"]), int(values["fragment_length"])
    return Quote(text, "", sentences, length, pieces, coherence=coherence, humor=humor)


def _encode_pieces(quote: Quote) -> list[tuple[str, str, int, bool]]:
    return [(piece.text, piece.source, piece.sentence, piece.is_guest) for piece in quote.pieces]


def _build_pieces(rows: Iterable[list[Any]]) -> tuple[Piece, ...]:
    """A row from before format 3 has no guest flag."""
    return tuple(Piece(text, source, "", index, any(flags)) for text, source, index, *flags in rows)


def _decode_pieces(encoded: str, sentences: tuple[str, ...], has_guest: bool) -> tuple[Piece, ...]:
    """Pieces only record provenance, so a rating remains usable if they are malformed."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        rows = json.loads(encoded)
        is_typed = {tuple(map(type, row[:3])) for row in rows} == {(str, str, int)}
        if is_typed and all(0 <= row[2] < len(sentences) for row in rows):
            return _build_pieces(rows)
    return tuple(
        Piece(" " * bool(index) + text, "unknown", sentence=index, is_guest=has_guest)
        for index, text in enumerate(sentences)
    )
