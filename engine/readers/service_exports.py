"""Recognizes the data exports of online services by their file names.

An export is read by an allow-list, because most of its files hold private or other people's text.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

X_POSTS, X_LONG_POSTS, X_CIRCLE_POSTS = "tweets.js", "note-tweet.js", "twitter-circle-tweet.js"
X_MANIFEST, SLACK_USERS, DISCORD_CHANNEL = "manifest.js", "../users.json", "channel.json"
SUBSTACK_INDEX = "../posts.csv"


class ServiceExport(NamedTuple):
    """Patterns for paths relative to the root directory of an export.

    Attributes:
        service: The name in notices.
        markers: A directory is the root of an export if each of these matches one of its paths.
        allow_lists: The first of these that matches any path selects the files to read.
    """

    service: str
    markers: tuple[str, ...]
    allow_lists: tuple[str, ...]


_X_POSTS = r"tweets?(?:-part\d+)?\.js"
_OLD_X_POSTS = r"\d{4}_\d\d\.js"
_SUBSTACK_POST = r"\d++\.[^/]*\.html"
_WHATSAPP_CHAT = r"(?:_chat|[^/]*WhatsApp[ _-](?:Chat|(?:co[nm]|avec|с)[ _])[^/]*)\.txt"
_ELEMENT_CHAT = r"export\.(?:txt|json)"
_DISCORD_MESSAGES = r"messages\.(?:json|csv)"
_SLACK_DAY = r"\d{4}-\d\d-\d\d\.json"
_META_ACTIVITY = r"(?:your_\w+_activity/|your_activity_across_facebook/)"
_META_CHATS = r"messages/(?:inbox|archived_threads|e2ee_cutover)/[^/]+/message_\d+"
_META_POSTS = (
    r"posts/your_posts\w*\.json|comments(?:_and_reactions)?/(?:post_|reels_)?comments(?:_\d+)?\.json"
    r"|(?:content|media)/(?:posts_\d+|reels)\.json|threads/threads_and_replies\.json"
)
_REDDIT_PRIVATE = (
    r"(?:messages(?:_archive)?|chat_history|drafts|ip_logs|statistics|user_preferences"
    r"|(?:comment|post|message)_(?:headers|votes))\.csv"
)
_EXPORTS = (
    ServiceExport("X", (rf"data/(?:{_X_POSTS}|direct-messages\.js)",), (rf"data/{_X_POSTS}",)),
    ServiceExport("X", (_X_POSTS, r"(?:manifest|account|direct-messages|like)\.js"), (_X_POSTS,)),
    ServiceExport("X", (rf"data/js/tweets/{_OLD_X_POSTS}",), (rf"data/js/tweets/{_OLD_X_POSTS}",)),
    ServiceExport("Medium", (r"profile/profile\.html", r"posts/.*"), (r"posts/[^/]+\.html",)),
    ServiceExport("Substack", (rf"posts/{_SUBSTACK_POST}", r"posts\.csv"), (r"posts/[^/]+\.html",)),
    ServiceExport("Signal", (r"chat\.md", r"data\.json|index\.html|media/.*"), (r"chat\.md",)),
    ServiceExport("Signal", (r"[^/]+/chat\.md", r"style\.css"), (r"[^/]+/chat\.md",)),
    ServiceExport("iMessage", (r"attachments/\d+/[^/]+", r"[^/]+\.txt"), (r"[^/]+\.txt",)),
    ServiceExport("Element", (_ELEMENT_CHAT, r"(?:files|images|videos)/.*"), (_ELEMENT_CHAT,)),
    ServiceExport(
        "Mastodon", (r"outbox\.json", r"(?:actor|likes|bookmarks)\.json"), (r"outbox\.json",)
    ),
    ServiceExport("WhatsApp", (r"_chat\.txt",), (_WHATSAPP_CHAT,)),
    ServiceExport(
        "Discord",
        (r"(?:[^/]+/)?c?\d+/channel\.json|account/user\.json",),
        (rf"(?:[^/]+/)?c?\d+/{_DISCORD_MESSAGES}",),
    ),
    ServiceExport("Discord", (r"channel\.json", _DISCORD_MESSAGES), (_DISCORD_MESSAGES,)),
    ServiceExport(
        "Slack", (r"(?:users|channels)\.json", rf"[^/]+/{_SLACK_DAY}"), (rf"[^/]+/{_SLACK_DAY}",)
    ),
    ServiceExport(
        "Reddit", (r"(?:comments|posts)\.csv", _REDDIT_PRIVATE), (r"(?:comments|posts)\.csv",)
    ),
    ServiceExport(
        "Facebook or Instagram JSON",
        (rf"{_META_ACTIVITY}[^/]+/[^/]+|{_META_ACTIVITY}?(?:{_META_POSTS}|{_META_CHATS}\.\w+)",),
        (rf"{_META_ACTIVITY}?(?:{_META_POSTS})", rf"{_META_ACTIVITY}?{_META_CHATS}\.json"),
    ),
    ServiceExport(
        "Facebook or Instagram JSON", (r"message_1\.(?:json|html)",), (r"message_\d+\.json",)
    ),
    ServiceExport(
        "Telegram",
        (
            r"result\.json",
            r"(?:chats|files|photos|video_files|voice_messages|stickers)/[^/]+(?:/[^/]+/[^/]+)?",
        ),
        (r"result\.json",),
    ),
    ServiceExport("Telegram JSON", (r"messages\.html", r"css/style\.css"), ()),
)
_MAIN_FILE = re.compile(rf"{_X_POSTS}|{_OLD_X_POSTS}|outbox\.json|{_WHATSAPP_CHAT}", re.I)
_COMPANIONS = (
    (r".*\.js", (X_POSTS, X_LONG_POSTS, X_CIRCLE_POSTS, X_MANIFEST)),
    (_SUBSTACK_POST, (SUBSTACK_INDEX,)),
    (_SLACK_DAY, (SLACK_USERS,)),
    (_DISCORD_MESSAGES, (DISCORD_CHANNEL,)),
)


def is_main_file(path: str) -> bool:
    """Return whether the name of `path` identifies an export without any other file."""
    return bool(_MAIN_FILE.fullmatch(posixpath.basename(path)))


def get_companion_names(file_name: str) -> tuple[str, ...]:
    """Return the relative paths of the files that the reader of `file_name` may consult."""
    return next((names for pattern, names in _COMPANIONS if re.fullmatch(pattern, file_name)), ())


def apply_allow_lists(paths: list[str]) -> tuple[list[str], dict[tuple[str, str], list[str]]]:
    """Return the `paths` that may be read, and the others by their export's root and service."""
    exports_by_root = _find_exports(paths)
    members = defaultdict(list)
    for path in paths if exports_by_root else ():
        roots = (root for root in _list_roots(path) if root in exports_by_root)
        if (root := next(roots, None)) is not None:
            members[root].append(path)
    excluded = {}
    for root, member_paths in members.items():
        exports = exports_by_root[root]
        allowed = {*_select_allowed(export, root, member_paths) for export in exports}
        if others := [path for path in member_paths if path not in allowed]:
            excluded[root, exports[0].service] = others
    excluded_paths = {*others for others in excluded.values()}
    return [path for path in paths if path not in excluded_paths], excluded


def _find_exports(paths: list[str]) -> dict[str, list[ServiceExport]]:
    exports_by_root = defaultdict(list)
    for export in _EXPORTS:
        roots = _find_roots(export.markers[0], paths)
        for marker in export.markers[1:] if roots else ():
            roots &= _find_roots(marker, paths)
        for root in roots:
            exports_by_root[root].append(export)
    return exports_by_root


def _find_roots(marker: str, paths: list[str]) -> set[str]:
    pattern = re.compile(rf"((?:[^/]*+/)*?)(?:{marker})", re.I)
    return {match[1] for path in paths if (match := pattern.fullmatch(path))}


def _list_roots(path: str) -> Iterator[str]:
    """Yield the directory prefixes of `path`, outermost first."""
    yield ""
    yield from (path[: match.end()] for match in re.finditer("/", path))


def _select_allowed(export: ServiceExport, root: str, paths: list[str]) -> list[str]:
    for allow_list in export.allow_lists:
        pattern = re.compile(allow_list, re.I)
        if allowed := [path for path in paths if pattern.fullmatch(path, len(root))]:
            return allowed
    return []
