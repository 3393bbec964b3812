"""Accumulates what a format reader extracts, then applies speaker selection and redaction."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from engine.readers.document import ContentFilter, Document
from engine.readers.errors import ReadError
from engine.readers.redaction import Redactor, redact_name
from engine.readers.size_limit import SizeLimit
from engine.readers.speakers import Speaker, SpeakerIndex, SpeakerSelection
lazy from engine.text.sentence_filter import remove_sentences

type ProgressReporter = Callable[[float], None]
"""Receives the completed fraction, from 0 to 1."""

type CompanionLoader = Callable[[str, Callable[[str], Any]], Any]
"""Given a relative path and a parser, returns the parsed text of that file, or None if absent."""

_MAX_PROGRESS_REPORTS = 50


@dataclass(eq=False)
class DocumentBuilder:
    """Builds the document of one file.

    Attributes:
        attachment_names: Set by a chat reader: the document names of the files that it refers to.
        load_companion: Loads one of the files that `get_companion_names` lists.
        path: The file's path from the source's own name down, which may identify its owner.
        size_limit: The remaining size, for a reader that decompresses.
        used_column: Set by a reader that applied `content_filter.column`.
        has_messages: Set by a reader of messages, which are redacted more strictly.
    """

    document: Document
    path: PurePosixPath
    content_filter: ContentFilter
    speaker_index: SpeakerIndex
    report: ProgressReporter
    load_companion: CompanionLoader
    size_limit: SizeLimit

    def __post_init__(self) -> None:
        self.used_column = self.has_messages = self.is_private = False
        self.attachment_names: set[str] = set()
        self._turns: Sequence[tuple[Speaker, Any]] = ()
        self._read_turn: Callable[[Any, DocumentBuilder], None]

    @property
    def is_empty(self) -> bool:
        return not (self.document.paragraphs or self.document.counts or self._turns)

    def add_paragraphs(self, paragraphs: Iterable[str]) -> None:
        self.document.paragraphs.extend(filter(None, map(str.strip, paragraphs)))

    def add_message(self, paragraphs: Iterable[str]) -> None:
        """Add the `paragraphs` of a post, chat message, mail or table cell that contain a word."""
        self.has_messages = True
        self.add_paragraphs(text for text in paragraphs if any(map(str.isalnum, text)))

    def accept_columns(self, *names: str) -> None:
        """Declare the keys that a reader takes its text from, which `column` may name."""
        self.used_column = (self.content_filter.column or "").casefold().rpartition(".")[2] in names

    def set_turns[Turn](
        self,
        turns: Sequence[tuple[Speaker, Turn]],
        read_turn: Callable[[Turn, DocumentBuilder], None],
        *,
        is_private: bool,
    ) -> None:
        """Register `turns`. `build_document` calls `read_turn` on those of selected speakers."""
        self._turns, self._read_turn, self.is_private = turns, read_turn, is_private
        counts = Counter(speaker for speaker, _ in turns)
        self.speaker_index.all_turn_counts.update(counts)
        if is_private or self.content_filter.speaker:
            self.speaker_index.add_turn_counts(counts)

    def count_skipped(self, label: str, count: int = 1) -> None:
        if count:
            self.document.skipped[label] += count

    def remove_matches(self, pattern: re.Pattern[str], text: str, label: str) -> str:
        text, count = pattern.subn("", text)
        self.count_skipped(label, count)
        return text

    def remove_items[T](self, test: Callable[[T], object], items: list[T], label: str) -> list[T]:
        retained = [item for item in items if not test(item)]
        self.count_skipped(label, len(items) - len(retained))
        return retained

    def track_progress[Item](self, items: Sequence[Item]) -> Iterator[Item]:
        """Yield `items`, and report progress as they are consumed."""
        batch_size = len(items) // _MAX_PROGRESS_REPORTS + 1
        for start in range(0, len(items), batch_size):
            self.report(start / len(items))
            yield from items[start : start + batch_size]

    def build_document(self, selection: SpeakerSelection | None) -> Document:
        """Return the document, or raise `ReadError` if it would be empty."""
        document, turns = self.document, self._turns
        if self.is_empty and not document.skipped:
            raise ReadError("it is empty. Add text to it, or use another file")
        if selection and (self.content_filter.speaker or (self.is_private and turns)):
            turns = [turn for turn in turns if turn[0] in selection.speakers]
            if not turns:
                label = redact_name(f'"{selection.label}"') or "of that name"
                raise ReadError(f"it has no speaker {label}")
            self.count_skipped("turns of other speakers", len(self._turns) - len(turns))
            document.speaker_aliases = selection.aliases
        self._turns = ()
        for _, turn in self.track_progress(turns):
            self._read_turn(turn, self)
        if not self.is_empty:
            self._redact_document(selection)
            if self.is_empty:
                document.notices.append("nothing remains without its contacts, mentions and links")
                return document
        for pattern in self.content_filter.exclude:
            self.remove_sentences(re.compile(pattern).search, "excluded sentences")
        if self.is_empty:
            labels = ", ".join(document.skipped) or "punctuation"
            raise ReadError(f"it has no prose, only {labels}. Use a text with sentences")
        return document

    def remove_sentences(self, test: Callable[[str], object], label: str) -> None:
        document = self.document
        paragraphs, count = remove_sentences(document.paragraphs, test)
        self.count_skipped(label, count)
        document.paragraphs = list(filter(None, paragraphs))
        document.counts = self.remove_items(lambda r: test(" ".join(r[1])), document.counts, label)

    def _redact_document(self, selection: SpeakerSelection | None) -> None:
        document, removes_contacts = self.document, not self.content_filter.keep_contacts
        has_names = removes_contacts and self.is_private
        name_index = self.speaker_index.get_name_index(selection) if has_names else {}
        redactor = Redactor(removes_contacts, self.has_messages, name_index)
        document.paragraphs = redactor.redact_paragraphs(document.paragraphs)
        document.skipped += redactor.counts
        words = {*row for _, row in document.counts} if removes_contacts else set()
        contacts = {word for word in words if not word.isalpha() and redact_name(word) != word}
        rows, label = document.counts, "rows with contacts"
        document.counts = self.remove_items(lambda row: contacts.intersection(row[1]), rows, label)
