"""The redaction stage. Its patterns are compiled only when a text passes the prefilter."""

import re

lazy from engine.readers import contacts, phone_numbers

STREET_TYPES = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Place|Pl|Way|Terrace"
    "|Close|Crescent|Square|Gardens|Grove|Highway|Hwy|Parkway|Pkwy|Circle|Row|Mews|Hill|Park|Trail"
)
# Each alternative follows one digit, which the regex engine finds fastest.
_DOCUMENT_ADDRESS_HINT = (
    rf"[0-9](?:\w{{0,2}},?\s(?:[\w.'’-]++\s){{0,4}}?(?:(?=[A-Z])(?i:{STREET_TYPES})"
    r"|street|st|road|rd|avenue|ave|lane|[Rr]ue)\b|\d{4}|[A-Z]|,\s\d{4}\s[A-Z]"
    r"|(?<=\s.)(?<=(?i:box|ach|aße|sse|tr\.|weg)..))"
)
_MIN_PHONE_DIGITS = 7
_BATCH_SIZE = 32
_MIN_CHUNK_CHARS, _MAX_CHUNK_CHARS = 500, 2000
# No contact spans this boundary, which follows a word that is too long to be an abbreviation.
_SENTENCE_BOUNDARY = r"\. (?<=[a-z]{6}\. )(?=[A-Z])"
# Besides ASCII digits, the UTF-8 lead bytes of Arabic, Indic and full-width ones.
_DIGIT_BYTES = b"0123456789\xd9\xdb\xe0\xef"
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in _DIGIT_BYTES)


def redact_contacts(text: str) -> str:
    """Return `text` without addresses, phone numbers and @ mentions. It may be empty."""
    texts = [text]
    redact_in_place(texts, removes_contacts=True, is_message=False)
    return texts[0]


def redact_in_place(texts: list[str], *, removes_contacts: bool, is_message: bool) -> int:
    """Redact each of `texts`, and return the number of changes. A message also loses its links."""
    total_count = 0
    for start in range(0, len(texts), _BATCH_SIZE):
        batch = texts[start : start + _BATCH_SIZE]
        joined = "".join(batch)
        has_digits = removes_contacts and _count_digits(joined) > 0
        if not (has_digits or is_message or _has_at_sign(joined)):
            continue
        for index, text in enumerate(batch, start):
            digit_count = _count_digits(text) if has_digits else 0
            is_long = digit_count and len(text) > _MAX_CHUNK_CHARS
            if is_long and len(chunks := _split_chunks(text)) > 1:
                if count := redact_in_place(chunks, removes_contacts=True, is_message=is_message):
                    texts[index], total_count = " ".join(filter(None, chunks)), total_count + count
                continue
            may_have_phone = digit_count >= _MIN_PHONE_DIGITS and phone_numbers.has_candidate(text)
            may_have_address = digit_count > 0 and _may_have_address(text, is_message)
            may_have_link = is_message and ("/" in text or "=" in text or "www." in text.lower())
            may_have_mention = removes_contacts and _has_at_sign(text)
            if may_have_phone or may_have_address or may_have_link or may_have_mention:
                texts[index], count = contacts.remove_contacts(
                    text, removes_contacts, is_message, may_have_phone, may_have_address
                )
                total_count += count
    return total_count


def _split_chunks(text: str) -> list[str]:
    """Split `text` at some of its sentence boundaries, so that the prefilter rejects most of it."""
    pattern, chunks, start = re.compile(_SENTENCE_BOUNDARY), [], 0
    while boundary := pattern.search(text, start + _MIN_CHUNK_CHARS):
        chunks.append(text[start : boundary.end() - 1])
        start = boundary.end()
    return [*chunks, text[start:]]


def _count_digits(text: str) -> int:
    # Several times faster than a regular expression search for a digit.
    return len(text.encode(errors="ignore").translate(None, _OTHER_BYTES))


def _may_have_address(text: str, is_message: bool) -> bool:
    # Most file names have no space, and so do not compile the pattern.
    return " " in text and (is_message or bool(re.search(_DOCUMENT_ADDRESS_HINT, text)))


def _has_at_sign(text: str) -> bool:
    is_spelled = ("]" in text and "[at]" in text) or (")" in text and "(at)" in text)
    return "@" in text or "＠" in text or is_spelled
