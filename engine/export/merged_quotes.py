"""Erases deleted quotes from a voice directory that an export merged them into."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from engine.common.atomic_write import wrap_write_errors, write_atomically
from engine.common.paths import get_cache_directory
from engine.common.progress import ProgressCallback
from engine.common.sanitize import sanitize_text
from engine.corpus.collection import CorpusCollection
from engine.readers import redact_contacts
from engine.storage.entry import Entry
from engine.storage.records import hash_event
from engine.text.normalization import find_first_word, normalize_case
lazy from engine.corpus.build import build_text_corpus


def hash_merged_lines(entry: Entry) -> set[str]:
    """Return the digests of the lines of `input` that an export may have written for `entry`."""
    texts = [text for text in (entry.text, entry.original) if text]
    lines = map(sanitize_text, (*texts, *map(redact_contacts, texts)))
    return {hash_event("merge", entry, line) for line in lines if line}


def erase_merged_quotes(
    collection: CorpusCollection,
    entries: Sequence[Entry],
    digests: Container[str],
    progress: ProgressCallback,
) -> CorpusCollection | None:
    """Return the reloaded `collection`, or None if `input` has none of `entries`.

    `digests` include the `hash_merged_lines` of each earlier version of the entries.
    """
    config, merged = collection.config, [entry for entry in entries if entry.is_merged]
    directory, starters = config.directory, config.settings.starters
    if not (merged and directory and (lines := _erase_from_input(directory, merged, digests))):
        return None
    for path in get_cache_directory().glob(f"{collection.corpora[0].cache_key}.*"):
        path.unlink(missing_ok=True)
    collection = CorpusCollection(config, progress)
    erased = build_text_corpus("input", lines, collection.language, collection.patterns)
    spellings = {normalize_case(word): word for word in starters}
    for sentence in erased.iter_sentences():
        if word := spellings.get(normalize_case(find_first_word(sentence))):
            # A starter that the text lacks is an error.
            starters[word] = starters[word] - 1 if collection.count_followers(word, ()) else 0
    starters &= +starters
    _limit_starters(directory / "starters", starters)
    return collection


def _erase_from_input(
    directory: Path, entries: Iterable[Entry], digests: Container[str]
) -> list[str]:
    """Remove the paragraphs that an export appended for `entries`, and return them."""
    lines, removed = _read_lines(directory / "input"), []
    for entry in entries:
        current_digests = hash_merged_lines(entry)
        for index in reversed(range(len(lines))):
            text = lines[index].strip().decode(errors="replace")
            if (digest := hash_event("merge", entry, text)) in current_digests or digest in digests:
                removed.append(text)
                has_separator = index > 0 and not lines[index - 1].strip()
                del lines[index - has_separator : index + 1]
                break
    if removed:
        write_atomically(directory / "input", b"".join(lines))
    return removed


def _limit_starters(path: Path, counts: Counter[str]) -> None:
    """Remove the lines of each starter that exceed its count in `counts`."""
    lines, kept, remaining = _read_lines(path), [], counts.copy()
    for line in lines:
        word = sanitize_text(line.decode(errors="replace"))
        remaining[word] -= 1
        if remaining[word] >= 0 or not word or "\ufffd" in word:
            kept.append(line)
    if kept != lines:
        write_atomically(path, b"".join(kept))


def _read_lines(path: Path) -> list[bytes]:
    with wrap_write_errors(path):
        return path.read_bytes().splitlines(keepends=True) if path.exists() else []
