"""Passes JSON to the reader of the service that wrote it, or flattens it into a table."""

import re
from collections import defaultdict

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.formats import bluesky, discord, mastodon, meta, slack, telegram, x
from engine.readers.formats.json_values import Record, get_records, parse_json
from engine.readers.formats.table import (
    Cell,
    Table,
    find_speaker_column,
    is_prose_column,
    is_restricted,
    read_table,
)

_ID_KEY = re.compile(r"\d++|(?=.{0,40}\d)[\da-f-]{8,40}")
# The keys under which services put their list of posts or messages.
_LIST_KEYS = (
    *("orderedItems", "messages", "feed", "records", "posts", "statuses", "events", "data"),
    *meta.POST_LIST_KEYS,
)
_SAMPLE_RECORDS = 50
_SERVICE_READERS = (
    (mastodon.is_activity, mastodon.read_activities),
    (mastodon.is_status, mastodon.read_statuses),
    (x.is_tweet, x.read_tweets),
    (bluesky.is_post, bluesky.read_posts),
    (slack.is_message, slack.read_messages),
    (meta.is_post, meta.read_posts),
)
_DIRECT_MESSAGE_KEYS = ("dmConversation", "message_create", "dm_conversation_id", "convoId")
_REPOST_KEYS = ("forwarded_from", "retweeted_status", "reblog")
# Inside a post, these hold another person's post or a link preview.
_REFERENCE_KEYS = (
    *("quote", "quoted_status", "quotedTweet", "quoted_tweet", "retweetedTweet", "renote", "reply"),
    *("parent", "in_reply_to", "referenced_message", "card", "embed", "embeds", "attachments"),
)


def read_json(text: str, builder: DocumentBuilder) -> None:
    root = parse_json(text)
    lists = (get_records(root, key) for key in _LIST_KEYS)
    records = get_records(root) or next(filter(None, lists), []) or get_records([root])
    sample = records[:_SAMPLE_RECORDS]
    if any(key in record for record in sample for key in _DIRECT_MESSAGE_KEYS):
        raise ReadError("it holds private direct messages, which are never read. Use your posts")
    if discord.is_account(root):
        raise ReadError("it is a private part of a Discord data package. Use the whole package")
    if any(record.keys() >= discord.PACKAGE_COLUMNS for record in sample):
        discord.reject_direct_conversation(builder)
    if telegram.is_export(root):
        telegram.read_export(root, builder)
    elif any(map(meta.is_message, sample)):
        meta.read_chat(root, records, builder)
    elif any(map(discord.is_message, sample)):
        discord.read_messages(root, records, builder)
    else:
        for is_match, read_records in _SERVICE_READERS:
            if any(map(is_match, sample)):
                read_records(records, builder)
                return
        read_table(_flatten_json(root, builder), builder)


def _flatten_json(root: object, builder: DocumentBuilder) -> Table:
    """Group the strings by key path, each with the speaker of its nearest enclosing object."""
    table: dict[str, list[Cell]] = defaultdict(list)
    stack: list[tuple[object, str, str]] = [(root, "", "")]
    while stack:
        value, path, speaker = stack.pop()
        if isinstance(value, str):
            table[path or "text"].append(Cell(value, speaker))
        elif isinstance(value, list):
            stack += [(item, path, speaker) for item in reversed(value)]
        elif not isinstance(value, dict):
            continue
        elif is_restricted(value):
            builder.count_skipped("private posts")
        elif any(map(value.get, _REPOST_KEYS)):
            builder.count_skipped("reposts")
        else:
            speaker = _find_speaker(value) or speaker
            # Keys that are ids identify rows, not columns.
            has_ids = len(value) > 1 and all(map(_ID_KEY.fullmatch, value))
            stack += [
                (_join_spans(item), path if has_ids else f"{path}.{key}".removeprefix("."), speaker)
                for key, item in reversed(value.items())
                if not _is_reference(value, key)
            ]
    return table


def _is_reference(record: Record, key: str) -> bool:
    # X's API puts quoted and reposted posts in "includes".
    if key == "includes":
        return "data" in record
    if key not in _REFERENCE_KEYS or isinstance(record[key], str):
        return False
    return any(is_prose_column(name) for name in record if name != key)


def _join_spans(value: object) -> object:
    """Join formatted text that is stored as a list of strings and {"text": …} spans."""
    if isinstance(value, list) and {str, dict} == set(map(type, value)):
        return "".join(str(span.get("text", "")) if type(span) is dict else span for span in value)
    return value


def _find_speaker(value: object) -> str:
    while isinstance(value, dict):
        key = find_speaker_column(value)
        value = None if key is None else value[key]
    return value if isinstance(value, str) else ""
