"""Recognizes the data exports of online services by their file names.

An export is read by an allow-list, because most of its files hold private or other people's text.
"""

import posixpath
import re
from collections import defaultdict
from itertools import islice

X_POSTS, X_LONG_POSTS, X_CIRCLE_POSTS = "tweets.js", "note-tweet.js", "twitter-circle-tweet.js"
X_MANIFEST, SLACK_USERS, DISCORD_CHANNEL = "manifest.js", "../users.json", "channel.json"
SUBSTACK_INDEX = "../posts.csv"


_X_POSTS = r"tweets?(?:-part\d+)?\.js"
_OLD_X_POSTS = r"\d{4}_\d\d\.js"
_SUBSTACK_POST = r"\d++\.[^/]*\.html"
_WHATSAPP_CHAT = r"(?:_chat|[^/]*WhatsApp[\s_-](?:Chat|(?:co[nm]|avec|с)[\s_])[^/]*)\.txt"
_TELEGRAM_MEDIA = r"(?:chats|files|photos|video_files|voice_messages|stickers)"
_CHANNEL, _DISCORD_MESSAGES = r"(?:[^/]+/)?c?\d+/", r"messages\.(?:json|csv)"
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
# A service, markers and allow-lists. Spaces separate patterns, which are relative to the export's
# root: a directory where each marker matches a path. The first allow-list with a match applies.
_EXPORTS = (
    ("X", rf"data/(?:{_X_POSTS}|direct-messages\.js)", rf"data/{_X_POSTS}"),
    ("X", rf"{_X_POSTS} (?:manifest|account|direct-messages|like)\.js", _X_POSTS),
    ("X", rf"data/js/tweets/{_OLD_X_POSTS}", rf"data/js/tweets/{_OLD_X_POSTS}"),
    ("Medium", r"profile/profile\.html posts/.*", r"posts/[^/]+\.html"),
    ("Substack", rf"posts/{_SUBSTACK_POST} posts\.csv", r"posts/[^/]+\.html"),
    ("Signal", r"chat\.md data\.json|index\.html|media/.*", r"chat\.md"),
    ("Signal", r"[^/]+/chat\.md style\.css", r"[^/]+/chat\.md"),
    ("iMessage", r"attachments/\d+/[^/]+ [^/]+\.txt", r"[^/]+\.txt"),
    ("Element", r"export\.(?:txt|json) (?:files|images|videos)/.*", r"export\.(?:txt|json)"),
    ("Mastodon", r"outbox\.json (?:actor|likes|bookmarks)\.json", r"outbox\.json"),
    ("WhatsApp", r"_chat\.txt", _WHATSAPP_CHAT),
    ("Discord", rf"{_CHANNEL}channel\.json|account/user\.json", _CHANNEL + _DISCORD_MESSAGES),
    ("Discord", rf"channel\.json {_DISCORD_MESSAGES}", _DISCORD_MESSAGES),
    ("Slack", rf"(?:users|channels)\.json [^/]+/{_SLACK_DAY}", rf"[^/]+/{_SLACK_DAY}"),
    ("Reddit", rf"(?:comments|posts)\.csv {_REDDIT_PRIVATE}", r"(?:comments|posts)\.csv"),
    (
        "Facebook or Instagram JSON",
        rf"{_META_ACTIVITY}[^/]+/[^/]+|{_META_ACTIVITY}?(?:{_META_POSTS}|{_META_CHATS}\.\w+)",
        rf"{_META_ACTIVITY}?(?:{_META_POSTS}) {_META_ACTIVITY}?{_META_CHATS}\.json",
    ),
    ("Facebook or Instagram JSON", r"message_1\.(?:json|html)", r"message_\d+\.json"),
    ("Telegram", rf"result\.json {_TELEGRAM_MEDIA}/[^/]+(?:/[^/]+/[^/]+)?", r"result\.json"),
    ("Telegram JSON", r"messages\.html css/style\.css", ""),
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
    exports_by_root, members, excluded = defaultdict(list), defaultdict(list), {}
    for service, markers, allow_lists in _EXPORTS:
        for root in _find_roots(markers.split(), paths):
            exports_by_root[root].append((service, allow_lists.split()))
    for path in paths if exports_by_root else ():
        prefixes = ("", *(path[: match.end()] for match in re.finditer("/", path)))
        for root in islice(filter(exports_by_root.__contains__, prefixes), 1):
            members[root].append(path)
    for root, member_paths in members.items():
        exports = exports_by_root[root]
        allowed = {*_select_allowed(allow_lists, root, member_paths) for _, allow_lists in exports}
        if others := [path for path in member_paths if path not in allowed]:
            excluded[root, exports[0][0]] = others
    excluded_paths = {*others for others in excluded.values()}
    return [path for path in paths if path not in excluded_paths], excluded


def _find_roots(markers: list[str], paths: list[str]) -> set[str]:
    pattern = re.compile(rf"((?:[^/]*+/)*?)(?:{markers[0]})", re.I)
    roots = {match[1] for path in paths if (match := pattern.fullmatch(path))}
    return roots & _find_roots(markers[1:], paths) if roots and markers[1:] else roots


def _select_allowed(allow_lists: list[str], root: str, paths: list[str]) -> list[str]:
    patterns = (re.compile(allow_list, re.I) for allow_list in allow_lists)
    matches = ([path for path in paths if each.fullmatch(path, len(root))] for each in patterns)
    return next(filter(None, matches), [])
