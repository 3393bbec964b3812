"""The parameters and results of reading a source."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ContentFilter:
    """The `Options` that select the content to read. Names are compared case-insensitively."""

    speaker: str | None = None
    column: str | None = None
    all_speakers: bool = False
    keep_contacts: bool = False
    encoding: str | None = None
    exclude: tuple[str, ...] = ()


@dataclass
class Document:
    """The author's prose in the file `name`, which is relative to a source directory."""

    name: str
    paragraphs: list[str] = field(default_factory=list)
    """Each ends a sentence, and may contain newlines and repeated spaces."""
    skipped: Counter[str] = field(default_factory=Counter)
    counts: list[tuple[int, tuple[str, ...]]] = field(default_factory=list)
    """The rows of an n-gram count table, which has no paragraphs."""
    speaker_aliases: tuple[str, ...] = ()
    """The sorted, case-folded names and addresses of the selected speaker, if any."""
    notices: list[str] = field(default_factory=list)
    """What could not be read, each as a clause that follows the file's name."""


@dataclass
class ReadResult:
    """The documents of one source, and a notice for each file that was not read whole."""

    documents: list[Document] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    speakers: dict[str, int] = field(default_factory=dict)
    """The turn count of each speaker, whether selected or not, highest first."""
