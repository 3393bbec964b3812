"""Reads any text with recurring time stamps and senders as a private chat."""

import re
from functools import cache, partial
from itertools import product
from operator import not_
from posixpath import dirname, join

from engine.readers.builder import DocumentBuilder
from engine.readers.decoding import IRC_CODES
from engine.readers.formats import chat_layouts, messages
from engine.readers.formats.chat_layouts import DATE, LAYOUTS, MAX_NAME_WORDS, STAMPS, ChatLayout
from engine.readers.formats.chat_placeholders import is_placeholder
from engine.readers.plain.heuristics import ends_sentence
from engine.readers.speakers import Speaker, normalize_name
lazy from engine.readers.formats import bare_senders

_SAMPLE_CHARS, _MAX_PREAMBLE_CHARS, _MAX_MEAN_ENTRY_CHARS = 20_000, 400, 2000
# The clock of a recording starts at zero. Its transcript is public, like a play.
_RECORDING_START = re.compile(r"[\[(]?0?0:(?P<minutes>0[01]:)?\d\d(?:\.\d++)?[\])]? ?[A-Z]")
_DATE_LINE = rf"\n[^\w\n]*+{DATE}(?: ?\(\w{{1,3}}\)| \w{{3,6}}day| \w\w[日일])?[^\w\n]*+\Z"
_FORMATTING_CODE = re.compile(rf"[{IRC_CODES}](?:(?<=\x03)\d\d?(?:,\d\d?)?)?")
_ADDRESSEE = re.compile(r"([^\s:,]++)[:,] ")
# In every locale, Android WhatsApp writes "NAME.EXT (file attached)" and iOS "<attached: NAME>".
_ATTACHMENT_LINE = re.compile(r": [\u200e\u200f]?([^:\n]{1,300}+)(?<=[)>])$", re.M)
_TITLE = re.compile(
    r"(?:WhatsApp(?:[ -]Chat)? (?:with|mit|met|med|co[nm]|avec|с|[-–])|\[LINE\] Chat history with"
    r"|^Channel: (?:Private|Direct Messages) /) (.+?)(?: ?\(\d+\))?(?:\.txt|\.zip)?$",
    re.I | re.M,
)
_SIGNAL_FILE_NAME, _SIGNAL_OWNER = "chat.md", "Me"
_DATE_CHARS = len("[0/0/0,")


def detect_layout(text: str) -> ChatLayout | None:
    """Return the first layout that applies, unless a later one finds far more messages."""
    sample, best_layout, best_count = _trim_lines(text[:_SAMPLE_CHARS]), None, 0
    for stamp, layout in product(STAMPS if re.search(STAMPS[0], sample) else STAMPS[1:], LAYOUTS):
        header = f"(?m)^(?:[-#]{{1,6}} )?{layout.header.replace('STAMP', stamp)}"
        matches = list(re.finditer(header, sample))
        senders = [match["sender"] for match in matches if match["sender"]]
        margin = 1.2 if layout.has_bare_senders else 2
        if len(senders) <= margin * best_count or _is_recording(layout, matches):
            continue
        # The notices of a known program also start with a name and a space.
        is_known = best_layout and not best_layout.signature
        if layout.has_bare_senders and (is_known or not bare_senders.has_senders(senders, sample)):
            continue
        # A schedule has times and labels, and markup has tags.
        is_ambiguous = len(senders) < 2 if layout.is_irc else len(set(senders)) == len(senders)
        is_ambiguous &= layout.is_irc or stamp is not STAMPS[0]
        if not is_ambiguous and _is_chat(sample, layout, matches, senders):
            best_layout, best_count = layout._replace(header=header), len(senders)
    return best_layout


def _is_recording(layout: ChatLayout, headers: list[re.Match[str]]) -> bool:
    """A chat can start after midnight too, but its messages often share a minute."""
    if layout is not chat_layouts.SENDER_WITH_COLON and not layout.has_bare_senders:
        return False
    start = _RECORDING_START.match(headers[0][0])
    stamps = {header[0].partition(" ")[0] for header in headers}
    return bool(start and (start["minutes"] or len(stamps) >= 0.9 * len(headers)))


def _trim_lines(text: str) -> str:
    return "\n".join(map(str.rstrip, text.lstrip().split("\n")))


def _is_chat(
    sample: str, layout: ChatLayout, headers: list[re.Match[str]], senders: list[str]
) -> bool:
    """A diary has time stamps but no recurring senders. An opening tag looks like a nick."""
    name_count = sum(len(sender.split()) <= MAX_NAME_WORDS for sender in senders)
    if 2 * name_count < len(senders) or f"</{senders[0]}>" in sample:
        return False
    offset = headers[0].start()
    is_dense = offset <= _MAX_PREAMBLE_CHARS and 2 * len(senders) >= len(headers)
    if is_dense and re.search(layout.signature, sample):
        return True
    return (
        1 < len(set(senders)) < 0.8 * len(senders)
        and 5 * len(senders) >= len(headers)
        and offset <= max(_MAX_PREAMBLE_CHARS, len(sample) / 2)
        and len(sample) <= _MAX_MEAN_ENTRY_CHARS * len(headers)
    )


def read_chat(layout: ChatLayout, text: str, builder: DocumentBuilder) -> None:
    header, get_speaker = re.compile(layout.header), cache(Speaker)
    text = _remove_truncated_header(_trim_lines(text), header, builder)
    has_codes = layout.is_irc and any(map(text.__contains__, IRC_CODES))
    preamble, *parts = header.split(_FORMATTING_CODE.sub("", text) if has_codes else text)
    entries = list(zip(parts[::2], parts[1::2], strict=True))
    if layout.has_bare_senders:
        entries = bare_senders.extend_names(entries, text[:_SAMPLE_CHARS])
    entries = [(name, message.strip()) for name, message in entries]
    is_notice = not_ if layout.is_irc else is_placeholder
    turns = [(get_speaker(name), t) for name, t in entries if name and not is_notice(t)]
    builder.count_skipped("system lines", len(entries) - len(turns))
    keys = set(map(normalize_name, filter(None, dict(entries))))
    # iOS WhatsApp names the zip or directory, and calls the file "_chat.txt".
    path, speaker_index = builder.path, builder.speaker_index
    title = _TITLE.search(f"{(path.parent if path.name == '_chat.txt' else path).name}\n{preamble}")
    if owner := _SIGNAL_OWNER if path.name == _SIGNAL_FILE_NAME else layout.owner:
        speaker_index.add_owner(normalize_name(owner))
    elif title and not any(" group" in notice for name, notice in entries if not name):
        speaker_index.add_chat_title(title[1], keys)
    for line in _ATTACHMENT_LINE.findall(text) if len(path.parts) > 1 else ():
        name = line[:-1] if line.endswith(">") else line.rpartition(" (")[0]
        builder.attachment_names.add(join(dirname(builder.document.name), name))
    builder.attachment_names.discard(builder.document.name)
    read_turn = partial(_read_irc, keys) if layout.is_irc else partial(_read_message, layout)
    builder.set_turns(turns, read_turn, is_private=True)


def _read_irc(nicks: set[str], message: str, builder: DocumentBuilder) -> None:
    addressee = _ADDRESSEE.match(message)
    if addressee and addressee[1].casefold() in nicks:
        message = message[addressee.end() :]
    messages.read_post(message, builder)


def _read_message(layout: ChatLayout, message: str, builder: DocumentBuilder) -> None:
    text = re.sub(_DATE_LINE, "", message).rstrip() if "\n" in message else message
    if not layout.noise_marks or any(map(text.__contains__, layout.noise_marks)):
        text = re.sub(layout.noise, lambda m: m.groupdict().get("text") or "", text, flags=re.M)
    if not text.strip() or (text != message and is_placeholder(text)):
        builder.count_skipped("system lines")
    else:
        messages.read_chat_message(text, builder)


def _remove_truncated_header(text: str, header: re.Pattern[str], builder: DocumentBuilder) -> str:
    """Report a chat log that ends inside a line. Return it without an incomplete `header`."""
    complete_text, _, last_line = text.rpartition("\n")
    if not last_line.strip() or (ends_sentence(last_line) and " " in last_line):
        return text
    builder.document.notices.append("it ends inside a line, so it may be truncated")
    first_header, last_header = header.search(text), header.match(last_line)
    if not first_header or last_header:
        return text
    lines = first_header[0], last_line
    expected, actual = (re.sub(r"\d+", "0", line.strip("\u200e"))[:_DATE_CHARS] for line in lines)
    return complete_text if expected.startswith(actual) else text
