"""Removes links, addresses, mentions and phone numbers, and repairs the sentence."""

import re

lazy from engine.readers import phone_numbers, postal_addresses
lazy from engine.readers.plain.annotations import join_segments

# Chinese and Japanese are excluded, because a contact may follow them without a space.
_LETTERS = r"A-Za-z0-9\u00c0-\u052f"
# Each alternative starts only at a word boundary, which keeps a long word linear.
_HOST = rf"(?<![.-])(?:[{_LETTERS}-]++\.)++(?:[A-Za-zа-я]{{2,12}}+|(?<=\d\.)\d{{1,3}}+(?=:|/\D))"
_LINK = (
    rf"(?:(?i:[a-z]{{2,10}}://|www\.|mailto:)|{_HOST}(?::\d{{2,5}})?(?:/(?=[\w?#~@])|\?(?=\w++=)))"
    r"""(?:[^\s<>()\[\]"“”.,;:!?\u3000-\u9fff\uff00-\uffef]++"""
    r"|\([^\s()]*+\)|[.,;:!?]++(?=[\w/#=&%-]))*+"
)
_LOCAL_PART = rf"[{_LETTERS}_.%+'-]"
_DOMAIN = rf"[{_LETTERS}_-]++(?:\.[{_LETTERS}-]++)++"
_ADDRESS = rf"(?<!{_LOCAL_PART}){_LOCAL_PART}++[@＠](?![\d.]++(?![\w-])){_DOMAIN}"
_HANDLE = rf"[{_LETTERS}_]++(?:[.-][{_LETTERS}_]++)*+(?:@{_DOMAIN})?|\w{{1,30}}"
# WhatsApp encloses a mentioned name, which may have spaces, in a directional isolate.
_MENTIONED = rf"(?:\u2068[^\u2069]{{0,80}}\u2069|{_HANDLE})"
_TIME_OR_PRICE = r"(?<!@)@\d{1,4}(?:[:.]\d\d)?(?i:[ap]m)?(?![\w@])"
_CONTACT = re.compile(
    rf"(?<![{_LETTERS}])(?:(?P<address>{_ADDRESS})|(?<!_)(?P<link>{_LINK})"
    rf"|(?P<time>{_TIME_OR_PRICE})|(?:RT|cc|via)?(?<![@＠])[@＠]++{_MENTIONED})"
)
_SPELLED_DOT = re.compile(r" ?[\[(]dot[\])] ?")
_SPELLED_AT = re.compile(rf"(?<=\w) ?[\[(]at[\])] ?((?:[\w-]++(?:\.|{_SPELLED_DOT.pattern})\b)++)")
# Only words that can contain a contact are searched, which is several times faster.
_CANDIDATE_WORD = re.compile(
    r"(?<!\S)[^\s@＠/.]*+(?!\.(?!\S))[@＠/.](?:\u2068[^\u2069]{0,80}\u2069|\S)*+"
)
_CONTACT_IN_LINK = re.compile(r"@|%40|wa\.me/|phone=")
# The tokenizer deletes these, which would rejoin a contact that they split.
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")

_MARKER = "\uffff"
_MARKER_LIST = re.compile(rf"{_MARKER}(?:[\s,;/&]*+(?:(?:and|or|und|oder)\s++)?{_MARKER})++")
_ITEM = rf"""(?:[<(（\["“]{_MARKER}[>)）\]"”]|{_MARKER})"""
_CLAUSE_END = r"(?=\s*+(?:[.,;!?)]|$))"
_INTRODUCER = (
    r"\b(?i:(?:at|on|to|via|from|with|by|for|of|cc|unter|mit|von|con|avec|in de[mr])\s"
    r"|(?<=live\s)in\s|(?:tel|phone|fax|mobile|e-?mail|cc)(?:\.?:|\.)\s?|tel\s)"
)
_PHRASE = rf"(?:{_INTRODUCER}|:\s?|(?<!\S)\.|@)?{_ITEM}(?!['’]s\b)"
_MAX_GAP_PREFIX_CHARS = 18
_MAX_CONTEXT_CHARS = 100
# The preposition, conjunction, comma or brackets of a contact would be left dangling.
_GAP = re.compile(
    rf"\({_PHRASE}\)|(?:,\s?)?(?:\b(?:and|or)\s)?{_PHRASE}{_CLAUSE_END}"
    rf"|{_PHRASE}(?::(?!\S))?|{_MARKER}['’]s"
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
    r"(?<=[\w.!?] ) [^\W\dA-Z]|(?<=\w )(?: \w|[.,;!?])|['’]s\b"
    r"| (?:is|was|has|had|said|says|told|thinks|won|wrote) (?!(?:it|th\w+|you)\b.*\?)"
)


def remove_contacts(
    text: str,
    removes_contacts: bool,
    is_message: bool,
    may_have_phone: bool,
    may_have_address: bool,
) -> tuple[str, int]:
    """Return `text` without the selected kinds of match, and the number of changes."""
    change_count = 0

    def mark_match(match: re.Match[str]) -> str:
        nonlocal change_count
        if match["link"]:
            is_removed = is_message or (removes_contacts and _CONTACT_IN_LINK.search(match[0]))
        else:
            is_removed = removes_contacts
        if not is_removed:
            return match[0]
        change_count += 1
        # "@5pm" is prose, but also a valid account name.
        return f"@ {match[0][1:]}" if match["time"] else _MARKER

    marked = _INVISIBLE.sub("", text).replace("\u2066", "\u2068").replace("\u2067", "\u2068")
    if removes_contacts and ("@" in marked or "＠" in marked):
        unredacted, marked = marked, _MENTION_LIST.sub(_convert_mentions, marked)
        change_count += marked != unredacted
    if removes_contacts and ("at]" in marked or "at)" in marked):
        marked = _SPELLED_AT.sub(lambda match: "@" + _SPELLED_DOT.sub(".", match[1]), marked)
    marked = _CANDIDATE_WORD.sub(lambda word: _CONTACT.sub(mark_match, word[0]), marked)
    if may_have_address:
        marked = postal_addresses.replace_postal_addresses(marked, _MARKER, is_message=is_message)
    if may_have_phone:
        marked = phone_numbers.replace_phone_numbers(marked, _MARKER)
    if _MARKER not in marked:
        return (marked if change_count else text), change_count
    redacted = join_segments(_split_at_gaps(_MARKER_LIST.sub(_MARKER, marked))).strip()
    return redacted if any(map(str.isalnum, redacted)) else "", marked.count(_MARKER)


def _convert_mentions(match: re.Match[str]) -> str:
    """Reduce mentions to plain names, which notify nobody, if the sentence needs them."""
    prefix = match.string[max(0, match.start() - _MAX_GAP_PREFIX_CHARS) : match.start()]
    suffix = match.string[match.end() : match.end() + _MAX_CONTEXT_CHARS]
    if not _GRAMMATICAL_CONTEXT.match(prefix + suffix, len(prefix)) or _NOT_A_NAME.search(match[0]):
        return match[0]
    is_removable = _REMOVABLE_PREFIX.search(prefix) and not suffix.startswith(("'s", "’s"))
    return match[0] if is_removable else _MENTIONED_NAME.sub(r"\1\2", match[0])


def _split_at_gaps(text: str) -> list[str]:
    """Equivalent to `_GAP.split(text)`, but searches only near each marker."""
    segments, offset = [], 0
    while (index := text.find(_MARKER, offset)) >= 0 and (
        gap := _GAP.search(text, max(offset, index - _MAX_GAP_PREFIX_CHARS))
    ):
        segments.append(text[offset : gap.start()])
        offset = gap.end()
    return [*segments, text[offset:]]
