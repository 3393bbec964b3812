"""The steps that a `RecordFormat` cannot express as conditions and paths."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from engine.readers.builder import DocumentBuilder
from engine.readers.formats.json_values import Record, get_records, get_text, get_value, parse_json
from engine.readers.service_exports import SLACK_USERS, get_companion_names
from engine.readers.speakers import Speaker

type Records = list[Record]

# ActivityPub allows all three spellings of the Public address.
_PUBLIC_ADDRESSES = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")
_SKIPPED_SPANS = ("blockquote", "expandable_blockquote", "pre", "strikethrough")
# Slack escapes typed angle brackets, so every pair is a mention, channel, command or link.
_SLACK_SEQUENCE = re.compile(r"<([@#!]?+)([^<>|]*+)(?:\|([^<>]*+))?>")
_META_MENTION = re.compile(r"@\[\d++:\d++:([^\[\]]*+)\]")
_MAX_NOTICE_WORDS = 8


def prepare_mastodon(_: object, activities: Records, __: DocumentBuilder) -> Iterator[Record]:
    for activity in activities:
        audiences = (activity.get("to"), activity.get("cc"))
        addresses = [*(each if isinstance(each, list) else [each]) for each in audiences]
        yield activity | {"is_private": not any(each in _PUBLIC_ADDRESSES for each in addresses)}


def prepare_bluesky(_: object, items: Records, __: DocumentBuilder) -> Records:
    """Unwrap pages and posts. A pinned post is listed twice."""
    posts = {}
    for index, item in enumerate([*(get_records(page, "feed") or [page]) for page in items]):
        post = item | (item["post"] if isinstance(item.get("post"), dict) else {})
        posts[get_text(post, "uri") or index, get_text(post, "reason", "by", "did")] = post
    return list(posts.values())


def prepare_discord(root: object, messages: Records, builder: DocumentBuilder) -> Records:
    if get_text(root, "channel", "type") == "DirectTextChat":
        # The title is the other party's display name or user name.
        title = get_text(root, "channel", "name")
        names = {get_text(m, "author", "nickname"): get_text(m, "author", "name") for m in messages}
        builder.speaker_index.add_chat_title(names.get(title, title), names.values())
    return messages


def prepare_matrix(_: object, events: Records, __: DocumentBuilder) -> Iterator[Record]:
    """Replace each edited message by its last version."""
    versions = {}
    for index, event in enumerate(events):
        relation = get_value(event, "content", "m.relates_to")
        if get_text(relation, "rel_type") == "m.replace":
            content = get_value(event, "content", "m.new_content")
            versions[get_text(relation, "event_id")] = event | {"content": content}
        else:
            versions.setdefault(get_text(event, "event_id") or str(index), event)
    for event in versions.values():
        yield event | {"name": get_text(event, "sender").partition(":")[0].lstrip("@")}


def prepare_slack(_: object, messages: Records, builder: DocumentBuilder) -> Iterator[Record]:
    has_users = SLACK_USERS in get_companion_names(builder.path.name)
    users = (has_users and builder.load_companion(SLACK_USERS, _parse_slack_users)) or {}
    convert_sequence = partial(_convert_slack_sequence, users)
    for message in messages:
        user_id = get_text(message, "user")
        name, *aliases = users.get(user_id) or _list_names(message.get("user_profile")) or [""]
        # With no turns of their own, these only become aliases of the same id.
        builder.speaker_index.add_turn_counts(Counter({Speaker(a, user_id): 0 for a in aliases}))
        text = _SLACK_SEQUENCE.sub(convert_sequence, source := get_text(message, "text"))
        yield message | {"name": name, "text": text, "source": source}


def _parse_slack_users(text: str) -> dict[str, list[str]]:
    return {get_text(user, "id"): _list_names(user) for user in get_records(parse_json(text))}


def _list_names(user: object) -> list[str]:
    full_name = get_text(user, "real_name") or get_text(user, "profile", "real_name")
    return list(filter(None, (full_name, get_text(user, "name"))))


def _convert_slack_sequence(users: dict[str, list[str]], match: re.Match[str]) -> str:
    sigil, target, label = match.groups("")
    if sigil == "@":
        label = (users.get(target) or [label])[-1]
    return label and sigil.strip("!") + label if sigil else label or target


def prepare_telegram(root: object, _: Records, builder: DocumentBuilder) -> Iterator[Record]:
    chats = list_telegram_chats(root)
    owner_id = f"user{get_text(root, 'personal_information', 'user_id')}"
    senders = {
        _get_sender_id(message): get_text(message, "from")
        for chat in chats
        for message in get_records(chat, "messages")
        if message.get("type") == "message"
    }
    # Many people have only a first name, so a repeated one gets its id.
    names, used_keys = {}, {""}
    for sender_id in sorted(senders, key=lambda sender_id: sender_id != owner_id):
        name = senders[sender_id]
        names[sender_id] = (
            f"{name} ({sender_id})".strip() if Speaker(name).key in used_keys else name
        )
        used_keys.add(Speaker(name).key)
    if owner_id in names:
        builder.speaker_index.owner_keys.add(Speaker(names[owner_id]).key)
    for chat in chats:
        messages = [
            message | {"from": names.get(_get_sender_id(message), ""), "text": _join_spans(message)}
            for message in get_records(chat, "messages")
        ]
        if owner_id not in names and get_text(chat, "type") in ("personal_chat", "bot_chat", ""):
            title = names.get(f"user{get_text(chat, 'id')}", get_text(chat, "name"))
            builder.speaker_index.add_chat_title(title, (message["from"] for message in messages))
        yield from messages


def list_telegram_chats(root: object) -> Records:
    chats = get_records(root, "chats", "list") + get_records(root, "left_chats", "list")
    return chats or get_records([root])


def _get_sender_id(message: Record) -> str:
    sender_id = get_text(message, "from_id")
    # Older exports have bare numbers.
    return f"user{sender_id}" if sender_id.isdigit() else sender_id or get_text(message, "from")


def _join_spans(message: Record) -> str:
    spans = text if isinstance(text := message.get("text"), list) else [text]
    retained = (span for span in spans if get_text(span, "type") not in _SKIPPED_SPANS)
    return "".join(get_text(span) or get_text(span, "text") for span in retained)


def prepare_messenger(
    root: object, messages: Records, builder: DocumentBuilder
) -> Iterator[Record]:
    names = set()
    # Meta lists the newest message first.
    for message in reversed(messages):
        name, text = (_repair_text(get_text(message, key)) for key in ("sender_name", "content"))
        names.add(name)
        # In any language, the notice of an attachment is a short sentence that names its sender.
        is_notice = "share" in message and text.startswith(f"{name.partition(' ')[0]} ")
        if is_notice and len(text.split()) <= _MAX_NOTICE_WORDS:
            text = ""
        predicate = text.removeprefix(f"{name} ").strip()
        yield message | {"sender_name": name, "content": text, "predicate": predicate}
    if len(get_records(root, "participants")) <= 2:
        builder.speaker_index.add_chat_title(_repair_text(get_text(root, "title")), names)


def prepare_meta_posts(_: object, posts: Records, __: DocumentBuilder) -> Iterator[Record]:
    """Facebook's "title" is a generated notice, but Instagram's is the caption."""
    for post in posts:
        items = get_records(post, "data")
        texts = [get_text(item, "post") or get_text(item, "comment", "comment") for item in items]
        texts.append(get_text(post, "string_map_data", "Comment", "value"))
        if media := [item for item in get_records(post, "media") if "creation_timestamp" in item]:
            texts += [get_text(item, "title") for item in (post, *media)]
        yield {
            "post": _META_MENTION.sub(r"\1", _repair_text("\n".join(dict.fromkeys(texts)).strip()))
        }


def _repair_text(text: str) -> str:
    """Meta writes each UTF-8 byte as a separate \\u00XX escape."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text
