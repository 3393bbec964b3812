"""Guests: second texts that supply one side of a splice. They are no part of a voice."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from engine.common.errors import OptionError, SourceError, VoiceError
from engine.common.paths import expand_user
from engine.common.progress import ProgressCallback
from engine.config.guests import GUESTS_DIRECTORY, PACKAGED_GUESTS
from engine.config.options import Options
from engine.config.sources import hash_file, resolve_config
from engine.corpus.cache import load_or_build
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.readers.document import Document, ReadResult
from engine.text.tokenizer import DEFAULT_PATTERNS
lazy from engine.corpus.build import build_corpus


def load_guests(guests: Sequence[str], progress: ProgressCallback) -> dict[Corpus, float]:
    """Return the corpora of these names and paths, each with the number of guests that it holds.

    The packaged ones share a corpus, so that one search covers them all.
    """
    names = [name for name in PACKAGED_GUESTS if name in guests or not guests]
    weights: dict[Corpus, float] = {_load_packaged(names): len(names)} if names else {}
    for path in (each for each in dict.fromkeys(guests) if each not in PACKAGED_GUESTS):
        if not expand_user(path).exists():
            raise OptionError(
                t'{"guest":option} "{path}" is neither a file nor a packaged guest. '
                t"Those are {', '.join(PACKAGED_GUESTS)}.",
                "guest",
                path,
            )
        corpora = _load_source(path, progress)
        weights |= dict.fromkeys(corpora, 1 / len(corpora))
    for corpus in weights:
        corpus.is_guest = True
    return weights


def list_guest_files(guests: Iterable[str]) -> list[Path]:
    """Return the files of those `guests` that are paths, and can be opened."""
    files = []
    for path in set(guests) - PACKAGED_GUESTS.keys():
        with suppress(VoiceError):
            files += resolve_config([path], Options()).list_files()
    return files


def _load_source(path: str, progress: ProgressCallback) -> Sequence[Corpus]:
    try:
        return CorpusCollection(resolve_config([path], Options()), progress).corpora
    except SourceError as error:
        names_option = error.format_message(lambda _: "") != str(error)
        if not names_option:
            raise
        # The caller's read options apply to the voice, so the remedy in `error` is incomplete.
        raise OptionError(
            t"{error} For a guest, give that option to fast-markov init, and pass the directory "
            t"that it creates to {'guest':option}.",
            "guest",
            path,
        ) from error


def _load_packaged(names: Sequence[str]) -> Corpus:
    paths = [GUESTS_DIRECTORY / f"{name}.txt" for name in names]

    def build_guests() -> list[Corpus]:
        documents = [Document(path.stem, path.read_text("utf-8").split("\n\n")) for path in paths]
        return [build_corpus(ReadResult(documents), "en", DEFAULT_PATTERNS)]

    return load_or_build(lambda: [names, *map(hash_file, paths)], build_guests)[0]
