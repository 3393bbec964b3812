"""The facade of the library."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from threading import Event
from typing import Any, Self

from engine.common.errors import OptionFormatter, StorageError, WriteError, format_message
from engine.common.paths import expand_user
from engine.common.progress import ProgressCallback, ignore_progress
from engine.common.quote import Rating
from engine.common.stats import Stats
from engine.config.options import FIXED_OPTIONS, STEERING_OPTIONS, Options, resolve_options
from engine.config.sources import SourcePath, VoiceConfig, resolve_config
from engine.library import VoiceLibrary
from engine.posting import PostingQueue
from engine.readers import redact_contacts
from engine.storage.entry import Entry
from engine.storage.usage import record_usage
lazy from engine.config.command_line import format_command
lazy from engine.corpus.cache import QUOTES_SUFFIX, delete_cache_files
lazy from engine.corpus.collection import CorpusCollection
lazy from engine.corpus.guests import list_guest_files
lazy from engine.export.merged_quotes import erase_merged_quotes
lazy from engine.export.voice_directory import write_voice_directory
lazy from engine.preferences.service import RatingService
lazy from engine.preferences.summary import choose_summary
lazy from engine.storage.backups import erase_from_backups


class Voice(VoiceLibrary):
    """A text to imitate, a byline, and the ratings of its quotes.

    A voice may be used from any thread, by one thread at a time. Every method that uses the
    ratings sees those of other processes, and raises `StorageError` if the database is unusable.

    Attributes:
        name: The display name of the sources.
        language: The code of the text's language.
        notices: Messages about skipped files, and about stored ratings that may be this voice's.
        cancellation: While this event is set, generation raises `RequestCancelledError`. Any
            thread may set it.
    """

    @classmethod
    def open(
        cls,
        *sources: SourcePath,
        options: Options | None = None,
        rng: Random | None = None,
        progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Open a voice. Use the result as a context manager, or call `close`.

        Args:
            *sources: Voice directories, files, directories of files, or "-" for standard input.
                Several make a mashup. The default is the working directory if it is a voice
                directory, and otherwise the sample.
            options: Overrides voice.toml, except that bans accumulate.
            rng: The only source of randomness. The default is seeded with `options.seed`.
            progress: Called while the sources are read or the language model is installed.
                It may raise `RequestCancelledError` to cancel.

        Raises:
            SourceError: A source is missing, unreadable or has no text.
            OptionError: A setting is invalid, or the settings of a mashup conflict.
            StorageError: The ratings database is locked, damaged or of a newer format.
        """
        options = options or Options()
        config = resolve_config(sources, options)
        voice = cls(config, options, rng, progress)
        if voice._ratings.path:
            record_usage(config, options, voice._ratings.path.absolute())
            with suppress(StorageError), closing(PostingQueue(voice._ratings)) as queue:
                queue.import_posts()
        return voice

    def __init__(
        self, config: VoiceConfig, options: Options, rng: Random | None, progress: ProgressCallback
    ) -> None:
        self.name, self._options = config.name, config.settings.options
        self._caller_options = options
        persistent = {name: getattr(self._options, name) for name in (*FIXED_OPTIONS, "ban")}
        self._base_options = resolve_options(config.file_options, persistent)
        self._collection = CorpusCollection(config, progress)
        self.language = self._collection.language
        self._ratings = RatingService(self._collection)
        self.notices = self.format_notices()
        self.cancellation = Event()
        self._rng, self._progress = rng, progress
        self._file_keys: dict[tuple[str, ...], set[object]] = {}
        """By guests. An export of cards calls `uses_file` for each card."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Cache the prefetched quotes and close the database. Ratings are already on disk."""
        self._close_generator()
        self._ratings.close()

    def delete_entries(self, entries: Iterable[Entry]) -> None:
        """Erase `entries` from the database, the cache and, if merged, `input`, permanently."""
        keys = {(entry.id, entry.key) for entry in entries}
        if not (entries := [each for each in self.history() if (each.id, each.key) in keys]):
            return
        if "_generator" in vars(self):
            self._generator.flush_quotes()
        # The database changes last, so that a failed deletion can be repeated.
        with self._ratings.repository.lock_writes():
            has_new_text = erase_merged_quotes(self._collection, entries, self._ratings.posts)
        if has_new_text:
            self._close_generator()
            self._collection = CorpusCollection(self._collection.config, self._progress)
        delete_cache_files(QUOTES_SUFFIX)
        erase_from_backups(entries)
        self._ratings.erase_entries(entries)

    def format_command(self, command: str = "") -> str:
        """Return the shell command line that runs `command`, or else the app, on this voice."""
        return format_command(command, self._collection.config.argument_paths, self._caller_options)

    def format_notices(self, format_option: OptionFormatter = str) -> list[str]:
        """Return `notices` with each option name spelled by `format_option`."""
        notices = (
            *self._collection.config.notices,
            *self._collection.notices,
            *self._ratings.notices,
        )
        return [format_message(notice, format_option) for notice in notices]

    @property
    def options(self) -> Options:
        """The options in force.

        Assigned options replace the previous caller-supplied ones. The byline, voice.toml, and
        the bans and fixed options given to `open` still apply; see also `set_steering`.

        Raises:
            OptionError: The assignment changes an option that is fixed on opening.
        """
        return self._options

    @options.setter
    def options(self, options: Options) -> None:
        base = resolve_options(self._base_options, {"byline": self._options.byline})
        self._options = resolve_options(base, options, is_open=True)

    def set_steering(self, **options: Any) -> None:
        """Replace all steering, including bans and the steering from voice.toml.

        With no arguments this clears the steering for as long as the voice is open. To revert,
        assign the previous value of `options`.

        Args:
            **options: Any of `start`, `about`, `topic`, `reply`, `ban`, `style`, `order`,
                `min_chars`, `max_chars`, `sentences` and `fragment`. The omitted ones are unset.

        Raises:
            OptionError: An option is invalid. Nothing has changed.
        """
        unset: dict[str, Any] = dict.fromkeys(STEERING_OPTIONS)
        self._options = resolve_options(replace(self._options, **unset), options, is_open=True)
        self._base_options = replace(self._base_options, **unset)

    def sentences(self) -> Iterator[str]:
        """Yield the training sentences: the cleaned text, then the good quotes."""
        return self._collection.iter_sentences(self._ratings.refresh_state().good_sentences)

    def follow(self, after: str) -> dict[str, int]:
        """Return the count of each token that follows `after` in any case, highest first.

        Raises:
            OptionError: `after` is empty.
        """
        good_sentences = self._ratings.refresh_state().good_sentences
        return dict(self._collection.count_followers(after, good_sentences).most_common())

    def stats(self) -> Stats:
        """Return the statistics of the text and the ratings."""
        state = self._ratings.refresh_state()
        model = state.fit_model()
        likes, dislikes = model.explanation if model else ([], [])
        if not self._options.keep_contacts:
            likes, dislikes = (
                [term for term in terms if redact_contacts(term) == term]
                for terms in (likes, dislikes)
            )
        words_added = self._collection.count_feedback_words(state.good_sentences)
        humor_level = self._options.humor_level if self._generator.supports_humor() else None
        return Stats(
            ratings={rating.value: state.ratings[rating] for rating in Rating},
            lengths=dict(sorted((+state.lengths.counts).items())),
            starters=state.starters.rank_words(),
            words=self._collection.word_count + words_added,
            words_added=words_added,
            good_share=state.compute_good_share(),
            likes=list(likes),
            dislikes=list(dislikes),
            files=list(self._collection.files),
            ledger=str(self._ratings.path) if self._ratings.path else None,
            queue_length=sum(entry.is_queued for entry in state.good),
            unused_share=self._generator.compute_unused_share(state),
            summary=choose_summary(state, likes, dislikes, humor_level),
        )

    def uses_file(self, path: Path) -> bool:
        """Return whether `path` is a source, guest, settings file or database of this voice."""
        if (guests := self._options.guest + self._base_options.guest) not in self._file_keys:
            files = [*self._collection.config.list_files(), *list_guest_files(guests)]
            files += filter(None, [self._ratings.path])
            self._file_keys[guests] = {*_list_file_keys(file) for file in files}
        return not self._file_keys[guests].isdisjoint(_list_file_keys(path))

    def save_as(self, folder: SourcePath, grown: bool = True, keep_ratings: bool = False) -> Path:
        """Write the text and the options in force as a voice directory, and return its path.

        Args:
            folder: The output directory, which is created if missing.
            grown: Write the ratings, and merge them into `input`, `starters` and `lengths`.
            keep_ratings: Write the ratings even if `grown` is false.

        Raises:
            OptionError: `weight` or the `lengths` file is invalid.
            WriteError: A file already exists or cannot be written. Nothing was written.
        """
        if not os.fspath(folder).strip():
            raise WriteError("The output directory is blank. Name one.", Path(folder))
        self._collection.config.settings.check_lengths()
        state = self._ratings.refresh_state() if grown or keep_ratings else None
        directory = expand_user(folder)
        return write_voice_directory(
            directory, self._collection, self._options, state, self._ratings.posts, grown
        )


def _list_file_keys(path: Path) -> list[object]:
    """Return the real path, and the inode if there is one, which a hard link shares."""
    keys: list[object] = [os.path.realpath(path)]
    with suppress(OSError):
        status = path.stat()
        keys.append((status.st_dev, status.st_ino))
    return keys
