"""Passes JSON to the reader of the service that wrote it, or flattens it into a table."""

import re
from collections import defaultdict

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.formats import record_formats, x
from engine.readers.formats.json_values import Record, get_records, get_text, get_value, parse_json
from engine.readers.formats.record_hooks import list_telegram_chats
from engine.readers.formats.records import read_records
from engine.readers.formats.table import (
    Cell,
    Table,
    find_speaker_column,
    is_prose_column,
    is_restricted,
    read_table,
    reject_direct_conversation,
)

_ID_KEY = re.compile(r"\d++|(?=.{0,40}\d)[\da-f-]{8,40}")
# The paths at which services put their list of posts or messages.
_LIST_PATHS = (
    "orderedItems messages feed records posts statuses events chunk data db.0.data.posts "
    "data.posts comments_v2 status_updates group_posts_v2 comments_reels_comments ig_reels_media "
    "text_post_app_text_posts"
)
_SAMPLE_RECORDS = 50
_DIRECT_MESSAGE_KEYS = ("dmConversation", "message_create", "dm_conversation_id", "convoId")
_REPOST_KEYS = ("forwarded_from", "retweeted_status", "reblog")
# Inside a post, these hold another person's post or a link preview.
_REFERENCE_KEYS = (
    *("quote", "quoted_status", "quotedTweet", "quoted_tweet", "retweetedTweet", "renote", "reply"),
    *("parent", "in_reply_to", "referenced_message", "card", "embed", "embeds", "attachments"),
)


def read_json(text: str, builder: DocumentBuilder) -> None:
    root = parse_json(text)
    lists = (get_records(root, *path.split(".")) for path in _LIST_PATHS.split())
    records = get_records(root) or next(filter(None, lists), []) or get_records([root])
    sample = records[:_SAMPLE_RECORDS]
    if any(key in record for record in sample for key in _DIRECT_MESSAGE_KEYS):
        raise ReadError("it holds private direct messages, which are never read. Use your posts")
    # Discord's has the user's notes on other people.
    has_notes = isinstance(get_value(root, "notes"), dict) and get_text(root, "username")
    if has_notes or get_text(root, "preferredUsername"):
        raise ReadError("it is the private account file of an export. Use the whole export")
    reject_direct_conversation({*record for record in sample}, builder)
    chats, telegram = list_telegram_chats(root), record_formats.TELEGRAM
    messages = [*get_records(chat, "messages")[:_SAMPLE_RECORDS] for chat in chats]
    formats = (each for each in record_formats.FORMATS if any(map(each.match_record, sample)))
    if any(map(telegram.match_record, messages)):
        is_public = chats == [root] and get_text(root, "type").startswith("public_")
        read_records(telegram._replace(is_private=not is_public), root, records, builder)
    elif any(map(x.is_tweet, sample)):
        x.read_tweets(records, builder)
    elif record_format := next(formats, None):
        read_records(record_format, root, records, builder)
    else:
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
