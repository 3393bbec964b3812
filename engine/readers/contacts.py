"""Finds email addresses, and removes links and mentions in place."""

import re

from engine.readers.plain.annotations import join_segments

# Chinese and Japanese are excluded, because a contact may follow them without a space.
_LETTERS = r"A-Za-z0-9\u00c0-\u052f"
# Each alternative starts only at a word boundary, which keeps a long word linear.
_HOST = rf"(?<![.-])(?:[{_LETTERS}-]++\.)++(?:[A-Za-zа-я]{{2,12}}+|(?<=\d\.)\d{{1,3}}+(?=:|/\D))"
_LINK = (
    rf"(?:(?i:[a-z]{{2,10}}://|www\.)|{_HOST}(?::\d{{2,5}})?(?:/(?=[\w?#~@])|\?(?=\w++=)))"
    r"""(?:[^\s<>()\[\]"“”.,;:!?\u3000-\u9fff\uff00-\uffef]++"""
    r"|\([^\s()]*+\)|[.,;:!?]++(?=[\w/#=&%-]))*+"
)
_LOCAL_PART = rf"[{_LETTERS}_.%+'-]"
_DOMAIN = rf"[{_LETTERS}_-]++(?:\.[{_LETTERS}-]++)++"
_EMAIL_ADDRESS = re.compile(
    # A line may have been wrapped on either side of the "@".
    rf"(?<![@＠])(?<!{_LOCAL_PART})(?:{_LOCAL_PART}++[@＠]\s?"
    rf"|(?=[\w-]++\.\w){_LOCAL_PART}++\s@)(?![\d.]++(?![\w-])){_DOMAIN}"
)
# WhatsApp mentions a person by phone number.
_MENTIONED_NUMBER = re.compile(r"@(?:\d{7,15}\b|\u2068\+[^\u2069]{7,30}\u2069)")
_HANDLE = rf"[{_LETTERS}_]++(?:[.-][{_LETTERS}_]++)*+(?:@{_DOMAIN})?|\w{{1,30}}"
# WhatsApp encloses a mentioned name, which may have spaces, in a directional isolate.
_MENTIONED = rf"(?:\u2068[^\u2069]{{0,80}}\u2069|{_HANDLE})"
_TIME_OR_PRICE = r"(?<!@)@\d{1,4}(?:[:.]\d\d)?(?i:[ap]m)?(?![\w@])"
_REFERENCE = re.compile(
    rf"(?<![{_LETTERS}])(?:(?<![_@])(?P<link>{_LINK})"
    rf"|(?P<time>{_TIME_OR_PRICE})|(?:RT|cc|via)?(?<![@＠])[@＠]++{_MENTIONED})"
)
_SPELLED_DOT = re.compile(r" ?[\[(]dot[\])] ?")
_SPELLED_AT = re.compile(rf"(?<=\w) ?[\[(]at[\])] ?((?:[\w-]++(?:\.|{_SPELLED_DOT.pattern})\b)++)")
# Only words that can contain a link or mention are searched, which is several times faster.
_CANDIDATE_WORD = re.compile(
    r"(?<!\S)[^\s@＠/.]*+(?!\.(?!\S))[@＠/.](?:\u2068[^\u2069]{0,80}\u2069|\S)*+"
)
_CONTACT_IN_LINK = re.compile(r"@|%40|wa\.me/|phone=")

MARKER = "\ufffe"
"""Stands for a span that `close_gaps` removes."""
_MARKER_LIST = re.compile(rf"{MARKER}(?:[\s,;/&]*+(?:(?:and|or|und|oder)\s++)?{MARKER})++")
_ITEM = rf"""(?:[<(（\["“]{MARKER}[>)）\]"”]|{MARKER})"""
_CLAUSE_END = r"(?=\s*+(?:[.,;!?)]|$))"
_INTRODUCER = (
    r"\b(?i:(?:at|on|to|via|from|with|by|for|of|cc|unter|mit|von|con|avec|in de[mr])\s"
    r"|(?<=live\s)in\s|(?:tel|phone|fax|mobile|e-?mail|cc)(?:\.?:|\.)\s?|tel\s)"
)
_PHRASE = rf"(?:{_INTRODUCER}|:\s?|(?<!\S)\.|@)?{_ITEM}(?!['’]s\b)"
_MAX_GAP_PREFIX_CHARS = 18
_MAX_CONTEXT_CHARS = 100
# The preposition, conjunction, comma or brackets of a removed span would be left dangling.
_GAP = re.compile(
    rf"\({_PHRASE}\)|(?:,\s?)?(?:\b(?:and|or)\s)?{_PHRASE}{_CLAUSE_END}"
    rf"|{_PHRASE}(?::(?!\S))?|{MARKER}['’]s"
)

_MENTION_LIST = re.compile(
    rf"[@＠](?<!\S.)(?>{_MENTIONED})(?:(?:,? (?:and|or|und|&)|,)? [@＠](?>{_MENTIONED}))*+"
)
_MENTIONED_NAME = re.compile(r"[@＠]++(?:\u2068([^\u2069]*+)\u2069|([\w-]++)(?:[.@][\w-]++)*+)")
_NOT_A_NAME = re.compile(r"[@＠]\u2068?+[_~]*+(?![^\W\d]|[@＠])|\d{5}|\u2068[^\u2069]*[@＠]")
_REMOVABLE_PREFIX = re.compile(rf"(?:{_INTRODUCER}|\b[RM]T\s)$")
# The text on both sides of a mention that is a subject, an object or a possessive. At the start
# of a message, a mention is usually the address of a reply.
_GRAMMATICAL_CONTEXT = re.compile(
    r"(?<=[\w.!?] ) [^\W\dA-Z]|(?<=\w )(?: \w|[.,;!?])|['’]s\b|/\w"
    r"| (?:is|was|has|had|said|says|told|thinks|won|wrote) (?!(?:it|th\w+|you)\b.*\?)"
)


def replace_email_addresses(text: str, replacement: str) -> str:
    if "at]" in text or "at)" in text:
        text = _SPELLED_AT.sub(lambda match: "@" + _SPELLED_DOT.sub(".", match[1]), text)
    return _MENTIONED_NUMBER.sub(replacement, _EMAIL_ADDRESS.sub(replacement, text))


def remove_references(text: str, removes_mentions: bool, removes_links: bool) -> str:
    """Return `text` without mentions and links. A link to a person counts as a mention."""

    def mark_reference(match: re.Match[str]) -> str:
        is_mention = not match["link"] or _CONTACT_IN_LINK.search(match[0])
        if not ((match["link"] and removes_links) or (is_mention and removes_mentions)):
            return match[0]
        # "@5pm" is prose, but also a valid account name.
        return f"@ {match[0][1:]}" if match["time"] else MARKER

    if removes_mentions and ("@" in text or "＠" in text):
        text = _MENTION_LIST.sub(_convert_mentions, text)
    text = _CANDIDATE_WORD.sub(lambda word: _REFERENCE.sub(mark_reference, word[0]), text)
    return close_gaps(text) if MARKER in text else text


def close_gaps(text: str) -> str:
    """Remove each `MARKER`. Return "" if no word remains."""
    text = join_segments(_split_at_gaps(_MARKER_LIST.sub(MARKER, text))).strip()
    return text if any(map(str.isalnum, text)) else ""


def _convert_mentions(match: re.Match[str]) -> str:
    """Reduce mentions to plain names, which notify nobody, if the sentence needs them."""
    prefix = match.string[max(0, match.start() - _MAX_GAP_PREFIX_CHARS) : match.start()]
    suffix = match.string[match.end() : match.end() + _MAX_CONTEXT_CHARS]
    if not _GRAMMATICAL_CONTEXT.match(prefix + suffix, len(prefix)) or _NOT_A_NAME.search(match[0]):
        return match[0]
    is_removable = _REMOVABLE_PREFIX.search(prefix) and not suffix.startswith(("'s", "’s", "/"))
    return match[0] if is_removable else _MENTIONED_NAME.sub(r"\1\2", match[0])


def _split_at_gaps(text: str) -> list[str]:
    """Equivalent to `_GAP.split(text)`, but searches only near each marker."""
    segments, offset = [], 0
    while (index := text.find(MARKER, offset)) >= 0 and (
        gap := _GAP.search(text, max(offset, index - _MAX_GAP_PREFIX_CHARS))
    ):
        segments.append(text[offset : gap.start()])
        offset = gap.end()
    return [*segments, text[offset:]]
