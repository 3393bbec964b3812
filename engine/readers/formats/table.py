"""Selects and reads the prose column of a table that was parsed from CSV or JSON."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError, format_names
from engine.readers.formats.json_values import get_text, parse_json
from engine.readers.formats.messages import read_message
from engine.readers.plain import heuristics
from engine.readers.service_exports import DISCORD_CHANNEL, get_companion_names
from engine.readers.speakers import Speaker
from engine.text.normalization import has_unspaced, is_unspaced

_PROSE_COLUMN = re.compile(
    r"(?:full[_ ]?|tweet[_ ]?)?text|content(?:s|_html)?|body|message|quote|sentence|comment|tweet"
    r"|post",
    re.I,
)
# Without case and separators, so "sendername" also matches "Sender Name" and "sender_name".
_SPEAKER_COLUMNS = (
    *("speaker", "author", "authorname", "sender", "sendername", "from", "fromname", "character"),
    *("username", "screenname", "user", "creator", "account", "name", "role"),
)
# Columns of message exports: Telegram, Messenger, Slack, Discord, Reddit, Google Chat and SMS.
_PRIVATE_COLUMN = re.compile(
    r"(?:^|\.)(?:sender(?:[_ ]?(?:name|id))?|from(?:[_ ]?name)?|recipients?|participants|ts|guild"
    r"|authorid|dest|conversation_type|channel_url|topic_id)(?:\.|$)",
    re.I,
)
_RECIPIENT_COLUMN = re.compile(r"(?:^|\.)(?:to|recipients?|receiver|dest)$", re.I)
# By column, the values of a post that is restricted, a draft, or behind a content warning.
_RESTRICTIONS = frozendict(
    dict.fromkeys(
        ("visibility", "privacy", "audience"),
        "direct|private|limited|specified|mutual|circle|followers|friends|only.?(?:me|paid)|self"
        "|paid|premium|members|founding",
    )
    | dict.fromkeys(("status", "poststatus", "state"), "(?:draft|private|trash|scheduled|future)$")
    | dict.fromkeys(("cw", "spoilertext", "contentwarning"), "(?!(?:false|none|null)$).")
    | {"draft": "true", "isdraft": "true", "published": "false", "ispublished": "false"}
)
_DISCORD_PACKAGE_COLUMNS = frozenset(("ID", "Timestamp", "Contents"))
_DIRECT_CHANNEL_TYPES = ("DM", "GROUP_DM", "1", "3")
_TITLE_KEYS = ("title", "name", "threadName")
_REDDIT_COLUMNS = ("title", "selftext", "body")
_NEWSLETTER_COLUMN = "content_html"
_SAMPLE_CELLS = 300
_WORD = re.compile(r"[^\W\d_]++(?:['’-][^\W\d_]++)*+[.,;:!?…]*")


class Cell(NamedTuple):
    """A value, and the speaker of its row, or "" if the table names none."""

    text: str
    speaker: str


type Table = Mapping[str, Sequence[Cell]]


def read_table(table: Table, builder: DocumentBuilder) -> None:
    """Read the requested column, or else the only one that contains prose."""
    if not table:
        raise ReadError("it contains no text. Use a table with a column of sentences")
    column = builder.content_filter.column
    names = _match_columns(column, table) if column else _detect_prose_columns(table)
    if not column and (reddit_names := _find_reddit_columns(table)):
        names = reddit_names
    elif _NEWSLETTER_COLUMN in names:
        names = [_NEWSLETTER_COLUMN]
    elif len(names) > 1:
        choices = format_names(names)
        raise ReadError(t"several columns hold prose. Set {'column':option} to one of {choices}")
    builder.used_column = True
    builder.count_skipped("other columns", len(table) - len(names))
    cells, get_speaker = [*table[name] for name in names], cache(Speaker)
    turns = [(get_speaker(speaker), text) for text, speaker in cells if text.strip()]
    builder.count_skipped("empty cells", len(cells) - len(turns))
    # A chat export has its type and title in top-level keys.
    metadata = {name: cells[0].text for name, cells in table.items() if len(cells) == 1}
    is_private = (
        any(map(_PRIVATE_COLUMN.search, table))
        and not metadata.get("type", "").startswith("public_")
        and any(speaker.name for speaker, _ in turns)
    )
    if is_private and (title := next(filter(None, map(metadata.get, _TITLE_KEYS)), None)):
        builder.speaker_index.add_chat_title(title, {cell.speaker for cell in cells})
    # Messages that all go to one recipient may as well be that recipient's inbox.
    recipient_cells = [*table[name] for name in filter(_RECIPIENT_COLUMN.search, table)]
    recipients = {cell.text for cell in recipient_cells}
    builder.speaker_index.may_be_received |= is_private and len(recipients - {""}) == 1
    builder.set_turns(turns, read_message, is_private=is_private)


def is_prose_column(name: str) -> bool:
    """Return whether exports commonly use `name` for their text column."""
    return bool(_PROSE_COLUMN.fullmatch(name.strip().rpartition(".")[2]))


def find_speaker_column(names: Iterable[str]) -> str | None:
    names_by_key = {_normalize_column(name): name for name in names}
    return next((names_by_key[key] for key in _SPEAKER_COLUMNS if key in names_by_key), None)


def is_restricted(row: Mapping[str, object]) -> bool:
    """Return whether `row` is a post that its author did not publish to everyone."""
    return any(
        isinstance(value, str | bool)
        and (pattern := _RESTRICTIONS.get(_normalize_column(name)))
        and re.match(pattern, str(value).strip(), re.I)
        for name, value in row.items()
    )


def reject_direct_conversation(columns: Iterable[str], builder: DocumentBuilder) -> None:
    """Raise `ReadError` for one in a Discord data package, unless that file is the source."""
    path, is_package = builder.path, _DISCORD_PACKAGE_COLUMNS.issubset(columns)
    if is_package and len(path.parts) > 2 and DISCORD_CHANNEL in get_companion_names(path.name):
        channel = builder.load_companion(DISCORD_CHANNEL, parse_json)
        if get_text(channel, "type") in _DIRECT_CHANNEL_TYPES:
            raise ReadError("it is a direct conversation. To read your side of it, name that file")


@lru_cache(maxsize=1024)
def _normalize_column(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _find_reddit_columns(table: Table) -> list[str]:
    """Return the titles and bodies of Reddit posts and comments, which are all the author's."""
    prefixes = [name.removesuffix("subreddit") for name in table if name.endswith("subreddit")]
    return [*(p + name for name in _REDDIT_COLUMNS if p + name in table) for p in prefixes]


def _match_columns(column: str, table: Table) -> list[str]:
    """Return the names equal to `column`, or else the nested names that end with it."""
    key = column.strip().casefold()
    matches = [name for name in table if name.casefold() == key] or [
        name for name in table if name.casefold().endswith(f".{key}")
    ]
    if not matches:
        choices = format_names(table)
        raise ReadError(t'it has no column "{column}". Set {"column":option} to one of {choices}')
    return matches


def _detect_prose_columns(table: Table) -> list[str]:
    samples = {name: _sample_cells(cells) for name, cells in table.items()}
    distinct_counts = {
        name: len(set(sample)) for name, sample in samples.items() if _has_prose(name, sample)
    }
    if not distinct_counts:
        remedy = t"To read one anyway, set {'column':option} to one of {format_names(table)}"
        raise ReadError(t"no column holds prose. {remedy}")
    # A column with few distinct values is a category or a description of the whole table.
    max_count = max(distinct_counts.values())
    return [name for name, count in distinct_counts.items() if 4 * count > max_count]


def _sample_cells(cells: Sequence[Cell]) -> list[str]:
    texts = [cell.text[:500] for cell in cells if cell.text.strip()]
    return texts[:: len(texts) // _SAMPLE_CELLS + 1]


def _has_prose(name: str, sample: list[str]) -> bool:
    if is_prose_column(name):
        return any(character.isalpha() for text in sample for character in text)
    return bool(sample) and 2 * sum(map(_is_sentence, sample)) >= len(sample)


def _is_sentence(text: str) -> bool:
    """Return whether `text` is a sentence, as opposed to a name, date, address or code."""
    if has_unspaced(text):
        return sum(map(is_unspaced, text)) >= 8 or heuristics.ends_sentence(text)
    tokens = text.split()
    word_count = sum(bool(_WORD.fullmatch(token.strip("\"'“”‘’„«»()"))) for token in tokens)
    min_words = 2 if heuristics.ends_sentence(text) else 3
    is_title = heuristics.is_title_case(text) and not (text.isupper() and word_count > 4)
    return word_count >= max(min_words, len(tokens) / 2) and not is_title
