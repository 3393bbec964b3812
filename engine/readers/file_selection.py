"""Selects the files of a directory or archive by name."""

import re
from pathlib import PurePosixPath

from engine.readers.service_exports import apply_allow_lists, is_main_file

_SUFFIXES_BY_REASON = {
    "it is an image, not text": "avif bmp gif heic ico jpeg jpg png psd svg tif tiff webp",
    "it is audio or video, not text": "aac avi flac m4a mkv mov mp3 mp4 ogg opus wav webm",
    "it is not a text file. Save it as plain text": "doc key mobi pages ppt pptx xls xlsx",
    "it is an unsupported archive. Extract it": "7z dmg iso rar",
    "it is code or data, not prose": (
        "bin c cfg cpp css db dll exe go h ics ini java js lock msf otf plist py pyc rb rs scss sh "
        "so sql sqlite toml ts ttf vcf woff woff2 yaml yml"
    ),
}
_SKIP_REASONS = frozendict(
    (f".{suffix}", reason)
    for reason, suffixes in _SUFFIXES_BY_REASON.items()
    for suffix in suffixes.split()
)
_SETTINGS_FILE = re.compile(r"(?:byline|starters|lengths)(?:\.txt)?", re.I)
_SETTINGS_REASON = "it belongs in a voice directory. To make this one, name its text file input"
# Maildir++ stores sent mail in a dot directory. DiscordChatExporter saves attachments in *_Files.
_HIDDEN = re.compile(
    r"\.(?!Sent(?: \w+)?$)|~\$|__MACOSX|dovecot[.-](?:index|uid|keywords|list|mailbox)"
    r"|(?:Thumbs\.db|desktop\.ini|msgFilterRules\.dat|popstate\.dat|.*\.(?:json|html|csv|txt)_Files)$"
)
_WHATSAPP_MEDIA = re.compile(r"(?:^|/)(?:\d{8}-[^/]+|[A-Z]{3}-\d{8}-WA[^/]+)$")


def is_hidden(name: str) -> bool:
    """Return whether `name` is a dot file, or metadata of a file manager or mail program."""
    return bool(_HIDDEN.match(name))


def is_media(path: str) -> bool:
    """Return whether `path` is neither read nor consulted by a reader."""
    return not path.endswith(".js") and PurePosixPath(path).suffix.lower() in _SKIP_REASONS


def select_files(paths: list[str], *, is_archive: bool) -> tuple[list[str], dict[str, str]]:
    """Return the `paths` to read, and a mapping from skipped paths to the reason.

    A directory may hold the user's own files beside an export, so there the exclusion is reported.
    """
    paths, excluded = apply_allow_lists(paths)
    main_files = set(filter(is_main_file, paths))
    if is_archive and main_files and not excluded:
        return sorted(main_files), {}
    selected, skip_reasons = [], {}
    for (_, service), (first, *others) in excluded.items() if not (is_archive and paths) else ():
        name = f"{first} and {len(others):,} more" if others else first
        skip_reasons[name] = f"only your posts and messages are read from {service} exports"
    chat_directories = {PurePosixPath(path).parent for path in main_files if path.endswith(".txt")}
    for path in paths:
        if path in main_files:
            selected.append(path)
        elif _WHATSAPP_MEDIA.search(path) and PurePosixPath(path).parent in chat_directories:
            continue
        elif reason := _SKIP_REASONS.get(PurePosixPath(path).suffix.lower()):
            skip_reasons[path] = reason
        elif _SETTINGS_FILE.fullmatch(path):
            skip_reasons[path] = _SETTINGS_REASON
        else:
            selected.append(path)
    return selected, skip_reasons
