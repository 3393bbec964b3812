"""Extracts the sender's own text from a post, chat message or table cell."""

import re

lazy import pyromark

from engine.readers.builder import DocumentBuilder
from engine.readers.markup import unescape_entities
from engine.readers.plain import layout
lazy from engine.readers.formats.html import extract_fragment_text

# The rest of a post after "RT @name" or '"@name:' is that account's text.
_REPOST = re.compile(r"(?:\b(?:[RM]T|rt|Rt|QT):? ?[\"“]?@\w|[\"“]@\w{1,30}:|♻\ufe0f? ?@\w).*", re.S)
_HTML_TAG = re.compile(r"</(?:p|a|div|span|li|blockquote|em|strong|[bi])>|<br ?/?>|<p>", re.I)
# ">>> " quotes the rest of a Discord message. ">:(", ">_<" and ">5" are not quotations.
_QUOTATION = re.compile(r"^>>> (?s:.*)|^ {0,3}>++(?![:;=_<\d!]|\.<).*", re.M)
_MARKUP_CHARACTER = re.compile(r"[`#<|\[*_~\\]")
_BLOCK_MARKUP = re.compile(
    r"```(?s:.*?)(?:```|\Z)|^#{1,6} |(?<!\S)>!|!<(?!\S)|(?<!\S)\|\|(?=\w)|(?<=[\w.!?])\|\|(?![\w|])"
    r"|<(?:@[!&]?|#|a?:\w++:|t:)\d++(?::\w)?>"  # Discord mentions, emoji and times
    r"|</?(?:small|center|plain)>"  # Misskey
    r"|\[/?(?:[biu]|url|img|color|size)(?:=[^\[\]]*+)?\]",
    re.M,
)
_MISSKEY_FUNCTION = re.compile(r"\$\[[a-z][\w.,=-]*+ ([^\[\]]*+)\]")
_INLINE_MARKDOWN = re.compile(r"(?<![\w*\\])(?:\*{1,3}|_{1,3}|~~|`)\w|\]\(|\\[*_#\[.-]")
# Chat bots have further prefixes, with which a post or a cell may start by chance.
_COMMAND = re.compile(r"[!/][A-Za-z]{2}[\w@-]*+(?:\s|$)")
_CHAT_COMMAND = re.compile(r"(?:[$?%;+.-]{1,2}(?<!\.\.|--)|!!|[a-z]!)[a-z]{2}[\w-]*+(?: .*)?$")
_MAX_FUNCTION_DEPTH = 8
_LINE_PREFIX = "\ufffe "
_PLACEHOLDER = re.compile(
    r"\[(?:deleted(?: by user)?|removed(?: by \w+)?| Removed by Reddit.*)\]|Pinned a message\."
    r"|Joined the server\.|Started a call that lasted .*|(?:Added|Removed) a recipient\."
)


def read_message(text: str, builder: DocumentBuilder) -> None:
    """Add a cell or forum post, in which lines may be wrapped."""
    builder.add_message(layout.split_paragraphs(_clean_message(text, builder)))


def read_chat_message(text: str, builder: DocumentBuilder) -> None:
    """Add a chat message, in which each line stands alone."""
    builder.add_message(_clean_message(text, builder).splitlines())


def read_post(text: str, builder: DocumentBuilder) -> None:
    """Add a post from a service that has no markup."""
    builder.add_message(_remove_quoted_text(text, builder).splitlines())


def read_html_post(text: str, builder: DocumentBuilder) -> None:
    read_post(extract_fragment_text(text, builder), builder)


def _remove_quoted_text(text: str, builder: DocumentBuilder) -> str:
    if _COMMAND.match(text) or (builder.is_private and _CHAT_COMMAND.match(text)):
        builder.count_skipped("bot commands")
        return ""
    text = builder.remove_matches(_REPOST, text, "reposts") if "@" in text else text
    return builder.remove_matches(_QUOTATION, text, "quoted replies") if ">" in text else text


def _clean_message(text: str, builder: DocumentBuilder) -> str:
    if _PLACEHOLDER.fullmatch(text.strip()):
        builder.count_skipped("system lines")
        return ""
    if not _HTML_TAG.search(text):
        text = unescape_entities(text)
    if _HTML_TAG.search(text):
        text = extract_fragment_text(text, builder)
    if "[/" in text and (end := text.lower().rfind("[/quote]")) >= 0:
        start = text.lower().find("[quote")
        text = f"{text[: max(start, 0)]}\n\n{text[end + len('[/quote]') :]}"
    text = _remove_quoted_text(text, builder)
    if not _MARKUP_CHARACTER.search(text):
        return text
    text = _BLOCK_MARKUP.sub("", text)
    for _ in range(_MAX_FUNCTION_DEPTH if "$[" in text else 0):
        text = _MISSKEY_FUNCTION.sub(r"\1", text)
    return _remove_inline_markdown(text) if _INLINE_MARKDOWN.search(text) else text


def _remove_inline_markdown(text: str) -> str:
    # The prefix makes the message one paragraph, so "1." or "-" at a line start remains text.
    paragraph = _LINE_PREFIX + text.replace("\n", f"\n{_LINE_PREFIX}")
    parts, is_struck = [], False
    for event in pyromark.events(paragraph, options=pyromark.Options.ENABLE_STRIKETHROUGH):
        match event:
            case {"Start": "Strikethrough"} | {"End": "Strikethrough"}:
                is_struck = "Start" in event
            case "SoftBreak" | "HardBreak":
                parts.append("\n")
            case {"Text": str(part)} | {"Code": str(part)} | {"InlineHtml": str(part)}:
                parts.append("" if is_struck else part)
    return re.sub(f"{_LINE_PREFIX}?", "", "".join(parts))
