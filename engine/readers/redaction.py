"""The redaction stage. Its patterns are compiled only when a text passes the prefilter."""

import re
from collections import Counter
from dataclasses import dataclass, field

lazy from engine.readers import contacts, phone_numbers, postal_addresses, surnames
lazy from engine.text.sentence_filter import remove_sentences

# The segmenter takes it for a capitalized word.
_CONTACT_MARKER = "X\uffff"
# Each alternative follows one digit, which the regex engine finds fastest.
_ADDRESS_HINT = (
    r"[0-9](?:(?<=(?:\bat|\bto|\bis|\bin|\bon|.:)\s.)\w*+,?\s(?:\w++\s)?[A-Z\dsrla]|\d{4}|[A-Z]"
    r"|,\s\d{4}\s[A-Z]|(?<=#.)|(?<=(?:[A-Z]{3}|(?i:box|ach|aße|sse|tr\.|weg|apt|pt\.|ite|lat))\s.))"
)
# The tokenizer deletes these, which would rejoin a contact that they split.
_INVISIBLE = r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
_MIN_PHONE_DIGITS = 7
_BATCH_SIZE = 32
_MIN_CHUNK_CHARS = 500
# No contact spans this boundary, which follows a word that is too long to be an abbreviation.
_SENTENCE_BOUNDARY = r"\. (?<=[a-z]{6}\. )(?=[A-Z])"
# Besides ASCII digits, the UTF-8 lead bytes of Arabic, Indic and full-width ones.
_DIGIT_BYTES = b"0123456789\xd9\xdb\xe0\xef"
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in _DIGIT_BYTES)


def redact_contacts(text: str) -> str:
    """Return the prose `text` without mentions and sentences with contacts. It may be empty."""
    return "".join(Redactor().redact_paragraphs([text]))


def redact_name(name: str) -> str:
    """Return a file name or byline, which has no sentences, with its contacts removed in place."""
    marked = Redactor().mark_contacts(name)
    if _count_digits(marked) >= _MIN_PHONE_DIGITS:
        marked = phone_numbers.replace_phone_numbers(marked, _CONTACT_MARKER, is_strict=True)
    if _CONTACT_MARKER not in marked:
        return marked
    return contacts.close_gaps(marked.replace(_CONTACT_MARKER, contacts.MARKER))


@dataclass
class Redactor:
    """With `is_message`, links and doubtful contacts are also removed. `counts` is by label."""

    removes_contacts: bool = True
    is_message: bool = False
    name_index: surnames.NameIndex = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def redact_paragraphs(self, paragraphs: list[str]) -> list[str]:
        """Return the `paragraphs` that retain a sentence."""
        results: list[str] = []
        for start in range(0, len(paragraphs), _BATCH_SIZE):
            joined = "".join(batch := paragraphs[start : start + _BATCH_SIZE])
            is_candidate = self.is_message or _has_at_sign(joined) or _count_digits(joined)
            results += map(self._mark_chunks, batch) if is_candidate else batch
        if indices := [index for index, text in enumerate(results) if _CONTACT_MARKER in text]:
            texts, self.counts["sentences with contacts"] = remove_sentences(
                [results[index] for index in indices], lambda sentence: _CONTACT_MARKER in sentence
            )
            for index, text in zip(indices, texts, strict=True):
                results[index] = text
        return list(filter(None, results))

    def mark_contacts(self, text: str) -> str:
        """Replace each contact with `_CONTACT_MARKER`, and remove mentions and links."""
        visible = text
        if not text.isprintable() and not text.isascii():
            visible = re.sub(r"[\u2066\u2067]", "\u2068", re.sub(_INVISIBLE, "", text))
        marked, has_at_sign = visible, self.removes_contacts and _has_at_sign(visible)
        if has_at_sign:
            marked = contacts.replace_email_addresses(marked, _CONTACT_MARKER)
        if has_at_sign or (self.is_message and _may_have_link(marked)):
            linked, marked = (
                marked,
                contacts.remove_references(
                    marked, removes_mentions=self.removes_contacts, removes_links=self.is_message
                ),
            )
            self.counts["links and mentions"] += marked != linked
        digit_count, is_strict = self.removes_contacts and _count_digits(marked), self.is_message
        # Most file names have no space, and so do not compile the pattern.
        if digit_count and " " in marked and (is_strict or re.search(_ADDRESS_HINT, marked)):
            marked = postal_addresses.replace_postal_addresses(
                marked, _CONTACT_MARKER, is_strict=is_strict
            )
        if digit_count >= _MIN_PHONE_DIGITS and phone_numbers.has_candidate(marked):
            marked = phone_numbers.replace_phone_numbers(
                marked, _CONTACT_MARKER, is_strict=is_strict
            )
        if self.name_index:
            marked = surnames.replace_names(marked, _CONTACT_MARKER, self.name_index)
        return text if marked == visible else marked

    def _mark_chunks(self, text: str) -> str:
        """Split `text` at some sentence boundaries, so that the prefilter rejects most of it."""
        if not (_has_at_sign(text) or _count_digits(text)):
            is_candidate = self.name_index or (self.is_message and _may_have_link(text))
            return self.mark_contacts(text) if is_candidate else text
        pattern, chunks, start = re.compile(_SENTENCE_BOUNDARY), [], 0
        while boundary := pattern.search(text, start + _MIN_CHUNK_CHARS):
            chunks.append(self.mark_contacts(text[start : boundary.end() - 1]))
            start = boundary.end()
        return " ".join([*chunks, self.mark_contacts(text[start:])])


def _count_digits(text: str) -> int:
    # Several times faster than a regular expression search for a digit.
    return len(text.encode(errors="ignore").translate(None, _OTHER_BYTES))


def _may_have_link(text: str) -> bool:
    return "/" in text or "=" in text or "www." in text.lower()


def _has_at_sign(text: str) -> bool:
    is_spelled = ("]" in text and "[at]" in text) or (")" in text and "(at)" in text)
    return "@" in text or "＠" in text or is_spelled
