"""The redaction stage. Its patterns are compiled only when a text passes the prefilter."""

import re
from collections import Counter
from collections.abc import Iterator

lazy from engine.readers import contacts, phone_numbers, postal_addresses, surnames
lazy from engine.text.sentence_filter import remove_sentences

# The segmenter takes it for a capitalized word.
_CONTACT_MARKER = "X\uffff"
_ADDRESS_HINT = (
    r"[0-9](?:(?<=(?:\bat|\bto|\bis|\bin|\bon|.:)\s.)\w*+,?\s(?:\w++\s)?[A-Z\dsrla]|\d{4}|[A-Z]"
    r"|,\s\d{4}\s[A-Z]|(?<=#.)|(?<=(?:[A-Z]{3}|(?i:box|ach|aße|sse|tr\.|weg|apt|pt\.|ite|lat))\s.))"
)
_PHONE_HINT = r"\d(?:[^\d,A-Za-z]{0,4}+\d){6}"
_HINTS = (_ADDRESS_HINT, _PHONE_HINT)
# The tokenizer deletes these, which would rejoin a contact that they split.
_INVISIBLE = r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
_BATCH_SIZE, _MAX_BATCH_CHARS = 32, 100_000
# Of a long paragraph, only the sections with a contact are split into sentences.
_MIN_CHUNK_CHARS, _MIN_SECTION_CHARS = 500, 3000
# No contact spans this boundary, which follows a word that is too long to be an abbreviation.
_SENTENCE_BOUNDARY = r"\. (?<=[a-z]{6}\. )(?=[A-Z])"
# Besides ASCII digits, the UTF-8 lead bytes of Arabic, Indic and full-width ones.
_DIGIT_BYTES = b"0123456789\xd9\xdb\xe0\xef"
_DIGITS_TO_ZERO = bytes.maketrans(_DIGIT_BYTES, b"0" * len(_DIGIT_BYTES))
_MAX_HINT_PREFIX_BYTES = 16


def redact_contacts(text: str) -> str:
    """Return the prose `text` without mentions and sentences with contacts. It may be empty."""
    return "".join(Redactor().redact_paragraphs([text]))


def redact_name(name: str) -> str:
    """Return a file name or byline, which has no sentences, with its contacts removed in place."""
    marked = Redactor().mark_contacts(name)
    if (numbers := _extract_numbers(marked)) and re.search(_PHONE_HINT, numbers):
        marked = phone_numbers.replace_numbers(marked, _CONTACT_MARKER, is_strict=True)
    if _CONTACT_MARKER not in marked:
        return marked
    return contacts.close_gaps(marked.replace(_CONTACT_MARKER, contacts.MARKER))


class Redactor:
    """With `is_message`, links and doubtful contacts are also removed. `counts` is by label."""

    def __init__(
        self,
        removes_contacts: bool = True,
        is_message: bool = False,
        name_index: surnames.NameIndex | None = None,
    ) -> None:
        self.removes_contacts, self.is_message = removes_contacts, is_message
        self.name_index = name_index
        self.counts: Counter[str] = Counter()

    def redact_paragraphs(self, paragraphs: list[str]) -> list[str]:
        """Return the `paragraphs` that retain a sentence."""
        results: list[str] = []
        for start in range(0, len(paragraphs), _BATCH_SIZE):
            batch = paragraphs[start : start + _BATCH_SIZE]
            is_long = sum(map(len, batch)) > _MAX_BATCH_CHARS
            is_candidate = is_long or self._is_candidate("\n".join(batch))
            results += map(self._mark_paragraph, batch) if is_candidate else batch
        chunks_by_index = {
            index: list(_split_chunks(text, _MIN_SECTION_CHARS))
            for index, text in enumerate(results)
            if _has_marker(text)
        }
        if marked := [*filter(_has_marker, chunks) for chunks in chunks_by_index.values()]:
            texts, self.counts["sentences with contacts"] = remove_sentences(marked, _has_marker)
            redacted = dict(zip(marked, texts, strict=True))
            for index, chunks in chunks_by_index.items():
                results[index] = " ".join(filter(None, [redacted.get(c, c) for c in chunks]))
        return list(filter(None, results))

    def mark_contacts(self, text: str) -> str:
        """Replace each contact with `_CONTACT_MARKER`, and remove mentions and links."""
        visible = _remove_invisible(text)
        marked, has_at_sign = visible, self.removes_contacts and _has_at_sign(visible)
        if has_at_sign:
            marked = contacts.replace_email_addresses(marked, _CONTACT_MARKER)
        if has_at_sign or (self.is_message and _may_have_link(marked)):
            linked = marked
            marked = contacts.remove_references(linked, self.removes_contacts, self.is_message)
            self.counts["links and mentions"] += marked != linked
        numbers = _extract_numbers(marked) if self.removes_contacts else ""
        # Most file names have no space, and so do not compile the pattern.
        if numbers and " " in marked and (self.is_message or re.search(_ADDRESS_HINT, numbers)):
            marked = postal_addresses.replace_addresses(marked, _CONTACT_MARKER, self.is_message)
        if numbers and re.search(_PHONE_HINT, numbers):
            marked = phone_numbers.replace_numbers(marked, _CONTACT_MARKER, self.is_message)
        if self.name_index:
            marked = surnames.replace_names(marked, _CONTACT_MARKER, self.name_index)
        return text if marked == visible else marked

    def _is_candidate(self, text: str) -> bool:
        if _has_at_sign(text) or (self.is_message and _may_have_link(text)):
            return True
        numbers = _remove_invisible(_extract_numbers(text))
        if numbers and (self.is_message or any(re.search(each, numbers) for each in _HINTS)):
            return True
        index = self.name_index
        return bool(index and surnames.may_have_name(_remove_invisible(text), index))

    def _mark_paragraph(self, text: str) -> str:
        """Search the sections that pass the prefilter, a chunk at a time."""
        if len(text) <= _MIN_CHUNK_CHARS:
            return self.mark_contacts(text) if self._is_candidate(text) else text
        changes = {}
        for section in filter(self._is_candidate, _split_chunks(text, _MIN_SECTION_CHARS)):
            chunks = _split_chunks(section, _MIN_CHUNK_CHARS)
            marked = " ".join([self.mark_contacts(chunk) for chunk in chunks])
            if marked != section:
                changes[section] = marked
        sections = _split_chunks(text, _MIN_SECTION_CHARS)
        return " ".join([changes.get(each, each) for each in sections]) if changes else text


def _split_chunks(text: str, min_chars: int) -> Iterator[str]:
    start = 0
    while len(text) > start + min_chars and (
        boundary := re.compile(_SENTENCE_BOUNDARY).search(text, start + min_chars)
    ):
        yield text[start : boundary.end() - 1]
        start = boundary.end()
    yield text[start:]


def _has_marker(text: str) -> bool:
    return _CONTACT_MARKER in text


def _remove_invisible(text: str) -> str:
    if text.isascii() or text.isprintable():
        return text
    return re.sub(r"[\u2066\u2067]", "\u2068", re.sub(_INVISIBLE, "", text))


def _extract_numbers(text: str) -> str:
    """Return the digits with their context. A literal is found ten times as fast as a digit."""
    data = text.encode(errors="ignore")
    matches = re.finditer(rb"0(?:[^0]{0,40}+0)*+[^0]{0,40}", data.translate(_DIGITS_TO_ZERO))
    excerpts = [data[max(0, m.start() - _MAX_HINT_PREFIX_BYTES) : m.end()] for m in matches]
    return b",".join(excerpts).decode(errors="ignore")


def _may_have_link(text: str) -> bool:
    return "/" in text or "=" in text or "www." in text.lower()


def _has_at_sign(text: str) -> bool:
    is_spelled = ("]" in text and "[at]" in text) or (")" in text and "(at)" in text)
    return "@" in text or "＠" in text or is_spelled
