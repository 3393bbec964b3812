"""Reads a message or an mbox: senders, spam and trash, evidence of the owner, and MIME parts."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr
from functools import lru_cache, partial

from engine.readers.builder import DocumentBuilder
from engine.readers.decoding import decode_text
from engine.readers.errors import ReadError
from engine.readers.formats import mailboxes
from engine.readers.formats.email_body import extract_sender_text
from engine.readers.plain import annotations, headings, layout
from engine.readers.plain.heuristics import ends_sentence
from engine.readers.speakers import Speaker
from engine.text.punctuation import TERMINATORS
lazy from engine.readers.formats import html

# A body line that begins with "From " is not always escaped, but no header follows it.
_MESSAGE_SEPARATOR = re.compile(rb"\nFrom \S[^\n]*\n(?=[\w-]+:)")
_HEADERS_END = re.compile(rb"\n\r?\n|\Z")
_HEADER = re.compile(rb"^([\w-]++):[ \t]*+(.*+(?:\n[ \t].*+)*+)", re.M)
_MAX_HEADER_BYTES = 2000
_EMLX_LENGTH = re.compile(rb"(\d{1,12}) *\n")

_BOUNDARY = re.compile(rb'^multipart/.*?boundary=(?:"([^"]++)"|([^\s;"]++))', re.I | re.S)
_NAMED_ADDRESS = re.compile(rb'(?:^|(?<=,))\s*+((?:"[^"]*+"\s*+|[^",<>]++)<[^<>]++>)')
_RECIPIENT_HEADERS = (b"delivered-to", b"x-original-to", b"envelope-to", b"x-delivered-to")

_COMPLETE_TEXT = re.compile(rf".*(?:[{TERMINATORS}][\"'”’)]?(?=\s|\Z)|\n\n)|", re.S)
_ESCAPED_FROM = re.compile(r"^>(?=From )", re.M)
_FLOWED_BREAK = re.compile(r"^(?!>|-- $)(.*) \n(?!>|-- $)", re.M)
_SKIPPED_SELECTORS = {
    "quoted replies": "blockquote, .gmail_quote, .gmail_attr, .yahoo_quoted, .moz-cite-prefix, "
    ".moz-forward-container, .protonmail_quote, #divRplyFwdMsg, #divRplyFwdMsg ~ *",
    "signatures": ".gmail_signature, .moz-signature, #Signature",
}


def read_mail(data: bytes, builder: DocumentBuilder) -> None:
    """Scan the headers of each message. Only those of selected senders are parsed in full."""
    path, speaker_index = builder.path, builder.speaker_index
    if any(map(mailboxes.is_discarded_mailbox, path.parts)):
        raise ReadError("it is in a mailbox of drafts, spam or trash, which is never read")
    is_sent_mailbox = any(map(mailboxes.is_sent_mailbox, path.parts))
    messages, turns, recipient_lists = _split_messages(data), [], set()
    truncated_message = messages[-1] if messages and _is_truncated(data, messages[-1]) else None
    if truncated_message:
        builder.document.notices.append("it is truncated, so only its complete sentences were read")
    for message in builder.track_progress(messages):
        headers = _scan_headers(message)
        sender = _parse_address(headers.get(b"from", b""))
        labels = _parse_labels(headers.get(b"x-gmail-labels") or headers.get(b"x-folder", b""))
        has_label = any(map(mailboxes.is_discarded_mailbox, labels))
        if has_label or mailboxes.has_discarded_flag(headers):
            builder.count_skipped("drafts, spam and trash")
            continue
        turns.append((sender, message))
        recipient_lists |= {headers.get(b"to", b""), headers.get(b"cc", b"")}
        if any(map(mailboxes.is_sent_mailbox, labels)):
            speaker_index.owner_keys.add(sender.key)
        elif is_sent_mailbox:
            speaker_index.owner_votes["sent mailbox"][sender.key] += 1
        elif recipient := next(filter(None, map(headers.get, _RECIPIENT_HEADERS)), None):
            speaker_index.owner_votes["recipient"][_parse_address(recipient).key] += 1
            # A single message that the user names is read whoever wrote it.
            speaker_index.may_be_received |= len(turns) > 1 or len(path.parts) > 1
    recipients = {*_NAMED_ADDRESS.findall(header) for header in recipient_lists}
    speaker_index.recipients.update(map(_parse_address, recipients))
    builder.set_turns(turns, partial(_read_message, truncated_message), is_private=True)


def _split_messages(data: bytes) -> list[bytes]:
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        data = decode_text(data).encode()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if length := _EMLX_LENGTH.match(data):
        data = data[length.end() : length.end() + int(length[1])]
    messages = _MESSAGE_SEPARATOR.split(b"\n" + data.removeprefix(BOM_UTF8).lstrip())
    return list(filter(None, map(bytes.lstrip, messages)))


def _scan_headers(message: bytes) -> dict[bytes, bytes]:
    """Return the first value of each header, by lowercase name."""
    end = _HEADERS_END.search(message)
    fields = reversed(_HEADER.findall(message, 0, end.start() if end else 0))
    return {name.lower(): value[:_MAX_HEADER_BYTES] for name, value in fields}


def _is_truncated(data: bytes, last_message: bytes) -> bool:
    """A plain message in its own file has no length or end marker, so it never counts."""
    if length := _EMLX_LENGTH.match(data):
        return len(data) < length.end() + int(length[1])
    if boundary := _BOUNDARY.search(_scan_headers(last_message).get(b"content-type", b"")):
        return b"--%b--" % (boundary[1] or boundary[2]) not in last_message
    last_line = data[-_MAX_HEADER_BYTES:].decode(errors="ignore").rpartition("\n")[2]
    is_unterminated = bool(last_line.strip("\0")) and not data.endswith(b"\r")
    return data.startswith(b"From ") and is_unterminated and not ends_sentence(last_line)


@lru_cache(maxsize=1024)
def _parse_address(header: bytes) -> Speaker:
    with suppress(ReadError, RecursionError):
        text = " ".join(_decode_bytes(header, None).split())
        # parseaddr rejects an unquoted comma, as in `Park, Zoë <zoe@example.com>`.
        match = re.fullmatch(r'([^"<>]*)<([^<> ]+)>', text)
        name, address = match.groups() if match else parseaddr(text) if "@" in text else (text, "")
        return Speaker(_decode_header(name).strip(), address if name or address else text)
    return Speaker("")


@lru_cache(maxsize=1024)
def _parse_labels(header: bytes) -> tuple[str, ...]:
    text = _decode_header(" ".join(header.decode(errors="replace").split()))
    return tuple(label.strip(' "') for label in text.split(","))


def _decode_header(text: str) -> str:
    with suppress(ReadError, HeaderParseError):
        return "".join(
            part if isinstance(part, str) else _decode_bytes(part, charset)
            for part, charset in decode_header(text)
        )
    return text


def _read_message(truncated: bytes | None, message: bytes, builder: DocumentBuilder) -> None:
    try:
        parts = _find_text_parts(message_from_bytes(message), builder)
        bodies = [_decode_part(part, builder) for part in parts]
    except ReadError, RecursionError, HeaderParseError:
        builder.count_skipped("damaged messages")
        return
    builder.count_skipped("messages without text", not bodies)
    if bodies and message is truncated and (complete := _COMPLETE_TEXT.match(bodies[-1])):
        bodies[-1] = complete[0]
    for body in bodies:
        text = "".join(annotations.remove_annotations(extract_sender_text(body, builder), builder))
        paragraphs = [paragraph.replace("\n", " ") for paragraph in layout.split_paragraphs(text)]
        builder.add_message(builder.remove_items(headings.is_heading, paragraphs, "headings"))


def _find_text_parts(part: Message, builder: DocumentBuilder) -> list[Message]:
    """Return the inline text parts. Of alternatives, prefer text/plain."""
    content_type = part.get_content_type()
    if part.get_content_disposition() == "attachment" or content_type.startswith("message/"):
        builder.count_skipped("attachments")
        return []
    if not part.is_multipart():
        return [part] if content_type in ("text/plain", "text/html") else []
    children = (child for child in part.get_payload() if isinstance(child, Message))
    text_parts = [*_find_text_parts(child, builder) for child in children]
    if content_type != "multipart/alternative":
        return text_parts
    text_parts = [text for text in text_parts if str(text.get_payload()).strip()]
    return sorted(text_parts, key=lambda text: text.get_content_subtype() != "plain")[:1]


def _decode_part(part: Message, builder: DocumentBuilder) -> str:
    payload = part.get_payload(decode=True)
    charset = part.get_content_charset() or builder.content_filter.encoding
    text = _decode_bytes(payload if isinstance(payload, bytes) else b"", charset)
    if part.get_content_subtype() == "html":
        return html.extract_page_text(text, builder, _SKIPPED_SELECTORS)
    if " \n" in text and str(part.get_param("format")).lower() == "flowed":
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = _FLOWED_BREAK.sub(rf"\1{space}", text)
    return _ESCAPED_FROM.sub("", text) if ">From " in text else text


def _decode_bytes(data: bytes, charset: str | None) -> str:
    """Decode as `charset`, which may be mislabelled. As in browsers, Latin-1 means cp1252."""
    with suppress(ReadError):
        return decode_text(data, "cp1252" if charset == "iso-8859-1" else charset or "utf-8")
    return decode_text(data)
