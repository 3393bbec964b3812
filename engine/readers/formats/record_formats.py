"""The records of each service that exports JSON. The first matching format applies."""

from engine.readers.formats import record_hooks as hooks
from engine.readers.formats.messages import read_chat_message, read_html_post
from engine.readers.formats.records import RecordFormat
lazy from engine.readers.formats import blogs

_MESSENGER_NOTICE = (
    r"(?!I |We )(?:[^\sa-z]\S{0,30}+ ){0,4}"
    r"(?:[Rr]eacted \S{1,16} to your message|[Ll]iked a message"
    r"|sent an? (?:attachment|photo|video|GIF|sticker|link|voice message|(?:live )?location)\."
    r"|(?:unsent|pinned) a message\.|shared a (?:story|post|reel)\.|left the (?:group|chat)\."
    r"|(?:named the group|set the emoji to|changed the (?:group photo|(?:chat )?theme)"
    r"|set (?:the|your|his|her|their) (?:own )?nickname|created a poll:).*\.?"
    r"|(?:added|removed) .{1,100} (?:to|from) the group\.|voted for \".*\" in the poll\."
    r"|(?:started|joined|missed) (?:an?|the|your) (?:audio |video )?(?:call|chat)\.)"
    r"|You are now connected on Messenger\.?|The video chat ended\."
    r"|This poll is no longer available\."
)
TELEGRAM = RecordFormat(
    "type=message|service; text?; from? or actor?",
    "text",
    "from",
    skip_rules={"system lines": "type!=message; via_bot?", "forwarded messages": "forwarded_from?"},
    is_private=True,
    prepare=hooks.prepare_telegram,
)
_MESSENGER = RecordFormat(
    "sender_name?; timestamp_ms?",
    "content",
    "sender_name",
    skip_rules={
        "system lines": "content=; is_unsent; missed; users; call_duration?; "
        f"predicate={_MESSENGER_NOTICE}"
    },
    is_private=True,
    prepare=hooks.prepare_messenger,
)
_DISCORD = RecordFormat(
    "content?; author.isBot? or author.discriminator?",
    "content",
    "author.name author.username",
    # DiscordChatExporter writes the names of types, and the API their numbers.
    skip_rules={
        "bot messages": "author.isBot; author.bot",
        "system lines": "type!=|Default|Reply|0|19",
    },
    read_text=read_chat_message,
    is_private=True,
    prepare=hooks.prepare_discord,
)
_SLACK = RecordFormat(
    "type=message; ts?",
    "text",
    "name",
    "user",
    {
        "system lines": "subtype!=|thread_broadcast|file_share; bot_id; user=|USLACKBOT; "
        "source=<@[^<>]++> (uploaded|shared) a file.*"
    },
    read_chat_message,
    is_private=True,
    prepare=hooks.prepare_slack,
)
_SIGNAL = RecordFormat(
    "sender?; body?; quote?; sticker?",
    "body",
    "sender",
    skip_rules={"system lines": r"deleted; call; body=(Incoming|Outgoing) call\s*"},
    read_text=read_chat_message,
    is_private=True,
    owner="Me",
)
_MATRIX = RecordFormat(
    r"type=m\.room\..*; sender=@.*",
    "content.body",
    "name",
    "sender",
    {"system lines": r"type!=m\.room\.message; content.msgtype!=m\.text"},
    read_chat_message,
    is_private=True,
    prepare=hooks.prepare_matrix,
)
_MASTODON_OUTBOX = RecordFormat(
    "type=Create|Announce; object?",
    "object.content",
    skip_rules={
        "reposts": "type!=Create",
        "private posts": "is_private",
        "posts with a content warning": "object.summary",
    },
    read_text=read_html_post,
    prepare=hooks.prepare_mastodon,
)
_MASTODON_API = RecordFormat(
    "visibility?; content=<p.*",
    "content",
    "account.username",
    "account.acct",
    {
        "reposts": "reblog",
        "private posts": "visibility!=public|unlisted",
        "posts with a content warning": "spoiler_text",
    },
    read_html_post,
)
_BLUESKY_PATHS = ("record.", "value.", "commit.record.", "post.record.", "feed.0.post.record.", "")
_BLUESKY = RecordFormat(
    " or ".join(f"{path}$type=app.bsky.feed.post" for path in _BLUESKY_PATHS),
    " ".join(f"{path}text" for path in _BLUESKY_PATHS),
    "author.displayName",
    "author.handle",
    {
        "reposts": "reason.$type=.*Repost.*; reason.by",
        "posts with a content warning": "record.labels; value.labels",
    },
    prepare=hooks.prepare_bluesky,
)
_META_POSTS = RecordFormat(
    "data.0.post or data.0.comment.comment or string_map_data.Comment"
    " or media.0.creation_timestamp?",
    "post comment title value",
    prepare=hooks.prepare_meta_posts,
)
_GHOST = RecordFormat(
    "slug?; html?; visibility? or status?",
    "html plaintext",
    "primary_author.name",
    skip_rules={"drafts": "status!=|published", "private posts": "visibility!=|public"},
    read_text=lambda text, builder: blogs.read_article(text, builder),
)
FORMATS = (
    *(_MESSENGER, _DISCORD, _SLACK, _SIGNAL, _MATRIX),
    *(_MASTODON_OUTBOX, _MASTODON_API, _BLUESKY, _META_POSTS, _GHOST),
)
