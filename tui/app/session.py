"""The operations behind the app's actions. They run on the worker thread and render nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import engine
from engine import Entry, Options, Quote, Rating, StorageError, Voice, VoiceError
from tui.app.exporter import Exporter
from tui.app.options_form import parse_fields
from tui.app.session_state import Part, SessionState

RECENT_ENTRY_COUNT = 5


class _UndoStep(NamedTuple):
    revert: Callable[[], str]
    """Reverts one action, and returns the message for the status line."""
    bad_entry: Entry | None = None
    """Set if the action was a bad rating, which can still receive a reason."""


class RatingSession:
    """An open voice and its current quote. A method that raises `VoiceError` changes nothing."""

    def __init__(self, voice: Voice) -> None:
        if voice.options.quality is None:
            voice.options = replace(voice.options, quality="auto")
        self.cancellation = voice.cancellation
        self.exporter = Exporter(voice)
        self._alternatives: frozendict[Part, tuple[Quote, ...]] = frozendict()
        self._requested_parts: dict[Part, None] = {}
        """Alternatives are prefetched only for a part that the user has asked for before."""
        self._voice = voice
        self._next_command = voice.format_command("next")
        self._quote: Quote | None = None
        self._displaced_quotes: list[Quote] = []
        """The quotes that undo replaced, which are shown again before any new quote."""
        self._undo_stack: list[_UndoStep] = []

    def get_state(self) -> SessionState:
        voice = self._voice
        return SessionState(
            voice_name=voice.name,
            next_command=self._next_command,
            language=voice.language,
            notices=tuple(voice.notices),
            options=voice.options,
            quote=self._quote,
            can_undo=bool(self._undo_stack),
            stats=self._stats,
            recent_entries=self._recent_entries,
            saved_paths=tuple(self.exporter.saved_paths),
        )

    def load_first_quote(self) -> None:
        """Use a quote that an earlier run prefetched, or else do not wait for the model."""
        voice, options = self._voice, self._voice.options
        # `topic` needs the model, and "high" installs a missing one.
        needs_model = options.topic or (
            options.quality == "high" and not engine.get_model_status().is_installed
        )
        if options.quality != "fast" and not needs_model:
            # Unlike "high", "auto" does not verify the model's files first.
            voice.options = replace(options, quality="auto")
            if not voice.has_prepared_quote():
                voice.options = replace(options, quality="fast")
        self._quote = voice.quote()
        voice.options = options
        self._load_stats()

    def iter_prefetch_steps(self) -> Iterator[bool]:
        """Precompute what the next key needs, further quotes, then alternatives, step by step."""
        # The request that needs the result reports any error.
        with suppress(VoiceError):
            if not self._voice.has_prepared_quote():
                self._voice.prepare()
            yield True
            if self._quote:
                self._voice.foresee(self._quote)
            has_more_work = True
            while has_more_work:
                yield True
                has_more_work = self._voice.prepare()
            for part in tuple(self._requested_parts):
                yield True
                self.load_alternatives(part)

    def undo_action(self) -> str:
        """Revert the last action, or else an earlier run's last rating. Return a message."""
        message = self._undo_stack[-1].revert() if self._undo_stack else self._undo_stored_change()
        del self._undo_stack[-1:]
        self._refresh_stats()
        return message

    # Ratings

    def rate_quote(self, rating: Rating) -> VoiceError | None:
        """Save `rating` for the current quote, if there is one, then load the next quote.

        Returns:
            The error from generation, if any. It is not raised, because the rating is saved.
        """
        if self._quote:
            entry = self._voice.rate(self._quote, rating)
            self._set_quote(None)
            self._record_write(self._undo_stored_change, entry if rating is Rating.BAD else None)
        return self._ensure_quote()

    def set_reason(self, reason: str) -> bool:
        """Return False, and store nothing, unless the last action was a bad rating."""
        if entry := self._undo_stack[-1].bad_entry if self._undo_stack else None:
            self._voice.set_reason(entry, reason)
            self._refresh_stats()
        return entry is not None

    def _undo_stored_change(self) -> str:
        """A deleted rating's quote becomes the current quote."""
        if (entry := self._voice.undo()) is None:
            return "Nothing to undo."
        if any(other.id == entry.id for other in self._voice.history()):
            return f"Undid a change to a stored quote, which is now “{entry.rating}”."
        if self._quote:
            self._displaced_quotes.append(self._quote)
        self._set_quote(entry.quote)
        return f"Undid “{entry.rating}”."

    def _record_write(self, revert: Callable[[], str], bad_entry: Entry | None = None) -> None:
        self._undo_stack.append(_UndoStep(revert, bad_entry))
        self._refresh_stats()

    def _load_stats(self) -> None:
        self._stats, self._recent_entries = (
            self._voice.stats(),
            tuple(self._voice.history(limit=RECENT_ENTRY_COUNT)),
        )

    def _refresh_stats(self) -> None:
        # The preceding write succeeded, so a failed read must not be reported as "Not saved".
        with suppress(StorageError):
            self._load_stats()

    # History and library

    def search_history(self, text: str, rating: str | None) -> list[Entry]:
        return self._voice.history(text, rating=rating)

    def search_library(self, text: str) -> list[Entry]:
        return self._voice.list_library(text)

    def get_publishable_quotes(self, entries: Sequence[Entry]) -> list[Quote]:
        return self._voice.good_quotes(entries)

    def change_rating(self, entry: Entry, rating: Rating) -> Entry:
        updated = self._voice.rerate(entry, rating)
        self._record_write(self._undo_stored_change)
        return updated

    def edit_entry(self, text: str, entry: Entry) -> Entry:
        updated = self._voice.edit_entry(entry, text)
        if updated.text != entry.text:
            self._record_write(self._undo_stored_change)
        return updated

    def move_entry(self, entry: Entry, target: Entry | None) -> None:
        """Move `entry` to the position of `target`, or to the top if that is None."""

        def revert_action() -> str:
            entries = self._voice.list_library()
            # Another process may have removed `entry` from the library.
            if any(each.id == entry.id for each in entries):
                self._voice.move_entry(entry, entries[: previous_index + 1][-1])
            return "Undid the move."

        library = self._voice.list_library()
        self._voice.move_entry(entry, target or next(iter(library), entry))
        previous_index = [each.id for each in library].index(entry.id)
        self._undo_stack.append(_UndoStep(revert_action))

    def delete_entries(self, entries: Sequence[Entry]) -> None:
        self._voice.delete_entries(entries)
        # The earlier steps may refer to the deleted entries.
        self._undo_stack.clear()
        self._record_write(lambda: "A deletion cannot be undone.")

    # The current quote

    def edit_quote(self, text: str) -> None:
        self._repair_quote("edit", self._voice.edit, text)

    def reroll_sentence(self, index: int) -> None:
        self._repair_quote("re-roll", self._voice.reroll, index)

    def keep_sentence(self, index: int) -> None:
        self._repair_quote("keep", self._voice.keep_sentence, index)

    def drop_sentence(self, index: int) -> None:
        self._repair_quote("drop", self._voice.drop_sentence, index)

    def append_sentence(self) -> None:
        self._repair_quote("added sentence", self._voice.append_sentence)

    def load_alternatives(self, part: Part) -> tuple[Quote, ...]:
        self._requested_parts[part] = None
        if self._quote and not self._alternatives.get(part):
            voice = self._voice
            suggest = voice.suggest_endings if part == "ending" else voice.suggest_openings
            self._alternatives |= {part: tuple(suggest(self._quote))}
        return self._alternatives.get(part, ())

    def choose_alternative(self, part: Part, index: int) -> None:
        if self._quote and (rejected := list(self._alternatives.get(part, ()))):
            chosen = rejected.pop(index)
            choice_id = self._voice.record_choice(chosen, [self._quote, *rejected])
            self._replace_quote("choice", chosen, self._voice.options, choice_id)
            self._refresh_stats()

    def set_steering(self, fields: Mapping[str, str]) -> None:
        """Replace the steering with the form's `fields`, and generate a quote that satisfies it."""
        previous_options = self._voice.options
        try:
            self._voice.set_steering(**parse_fields(fields, previous_options))
            quote = self._voice.quote()
        except VoiceError:
            self._voice.options = previous_options
            raise
        self._replace_quote("steering", quote, previous_options)
        self._displaced_quotes.clear()

    def clear_steering(self) -> VoiceError | None:
        """Keep the current quote, so that an extra Escape loses nothing. See `rate_quote`."""
        previous_options = self._voice.options
        self._voice.set_steering()
        self._replace_quote("change of steering", self._quote, previous_options)
        return self._ensure_quote()

    def _repair_quote(self, name: str, repair: Callable[..., Quote], *arguments: object) -> None:
        if self._quote:
            self._replace_quote(name, repair(self._quote, *arguments), self._voice.options)

    def _replace_quote(
        self, name: str, quote: Quote | None, options: Options, choice_id: int | None = None
    ) -> None:
        """Show `quote`. Undo restores the current quote and `options`, and deletes the choice."""

        def revert_action() -> str:
            if choice_id is not None:
                self._voice.delete_choice(choice_id)
            self._voice.options = options
            self._set_quote(previous_quote or self._quote)
            self._alternatives = alternatives
            return f"Undid the {name}."

        previous_quote, alternatives = self._quote, self._alternatives
        self._undo_stack.append(_UndoStep(revert_action))
        self._set_quote(quote)

    def _set_quote(self, quote: Quote | None) -> None:
        self._quote, self._alternatives = quote, frozendict()

    def _ensure_quote(self) -> VoiceError | None:
        if self._quote is None:
            try:
                displaced = self._displaced_quotes
                self._set_quote(displaced.pop() if displaced else self._voice.quote())
            except VoiceError as error:
                return error
        return None
