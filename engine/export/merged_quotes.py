"""Erases deleted quotes from a voice directory that an export merged them into."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from engine.common.atomic_write import wrap_write_errors, write_files
from engine.common.sanitize import sanitize_text
from engine.corpus.cache import SOURCE_SUFFIX, delete_cache_files
from engine.corpus.collection import CorpusCollection
from engine.readers import redact_contacts
from engine.storage.entry import Entry
from engine.storage.records import hash_event
from engine.text.normalization import find_first_word, normalize_case, split_normalized_words
lazy from engine.corpus.build import build_text_corpus


def hash_merged_lines(entry: Entry) -> set[str]:
    """Return the digests of the lines of `input` that an export may have written for `entry`."""
    return {hash_event("merge", entry, line) for line in _list_merged_lines(entry)}


def erase_merged_quotes(
    collection: CorpusCollection, entries: Iterable[Entry], digests: Container[str]
) -> bool:
    """Return whether `input` had one of `entries`, in which case `collection` is out of date.

    `digests` include the `hash_merged_lines` of each earlier version of the entries.
    """
    merged = [entry for entry in entries if entry.is_merged and not entry.has_guest]
    if not (merged and (directory := collection.config.directory)):
        return False
    input_lines, starter_lines = (_read_lines(directory / name) for name in ("input", "starters"))
    texts = [line.strip().decode(errors="replace") for line in input_lines]
    if not (indices := _find_merged_lines(texts, merged, digests)):
        return False
    erased_texts = [texts[index] for index in indices]
    indices |= {index - 1 for index in indices if index and not texts[index - 1]}
    starter_indices = _find_starter_lines(starter_lines, erased_texts, collection)
    # A starter that the text lacks is an error, so both files change, and `starters` first.
    changes = ("starters", starter_lines, starter_indices), ("input", input_lines, indices)
    # The index of any earlier version of `input` has the quotes too.
    delete_cache_files(SOURCE_SUFFIX)
    with wrap_write_errors(directory):
        write_files(
            (directory / name, [line for index, line in enumerate(lines) if index not in erased])
            for name, lines, erased in changes
            if erased
        )
    starters = collection.config.settings.starters
    starters -= Counter(_decode_starter(starter_lines[index]) for index in starter_indices)
    return True


def _list_merged_lines(entry: Entry) -> list[str]:
    texts = [text for text in (entry.text, entry.original) if text]
    return list(filter(None, map(sanitize_text, (*texts, *map(redact_contacts, texts)))))


def _find_merged_lines(
    texts: Sequence[str], entries: Iterable[Entry], digests: Container[str]
) -> set[int]:
    """Return, for each of `entries`, the index of the last of `texts` that is a version of it."""
    indices_by_text, found = defaultdict[str, list[int]](list), set()
    for index, text in enumerate(texts):
        if text:
            indices_by_text[text].append(index)
    for entry in entries:
        versions = [text for text in _list_merged_lines(entry) if indices_by_text.get(text)]
        # Only its digest remains of a version that was edited after the merge.
        versions = versions or [
            text
            for text, indices in indices_by_text.items()
            if indices and hash_event("merge", entry, text) in digests
        ]
        if versions:
            found.add(max(map(indices_by_text.__getitem__, versions), key=max).pop())
    return found


def _find_starter_lines(
    lines: Sequence[bytes], erased_texts: list[str], collection: CorpusCollection
) -> set[int]:
    """Return the index of one of `lines` for each erased sentence, or all if its word is gone."""
    erased = build_text_corpus("input", erased_texts, collection.language, collection.patterns)
    counts = Counter(normalize_case(find_first_word(each)) for each in erased.iter_sentences())
    word_counts = Counter(split_normalized_words(" ".join(erased_texts)))
    for word in filter(None, counts):
        if collection.count_followers(word, ()).total() <= word_counts[word]:
            counts[word] = len(lines)
    indices = set()
    for index in reversed(range(len(lines))):
        if (word := normalize_case(_decode_starter(lines[index]))) and counts[word]:
            counts[word] -= 1
            indices.add(index)
    return indices


def _decode_starter(line: bytes) -> str:
    return sanitize_text(line.decode(errors="replace"))


def _read_lines(path: Path) -> list[bytes]:
    with wrap_write_errors(path):
        return path.read_bytes().splitlines(keepends=True) if path.exists() else []
