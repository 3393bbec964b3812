"""The open voice, its next quotes and the undo stack. Only the worker thread uses them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import engine
from engine import (
    ConstraintError,
    Entry,
    OptionError,
    Options,
    Quote,
    Rating,
    RequestCancelledError,
    StorageError,
    Voice,
    VoiceError,
)
from tui.app.exporter import Exporter
from tui.app.humor import HumorSetting
from tui.app.quote_buffer import QuoteBuffer
from tui.app.session_state import PAGE_SIZE, Part, SessionState

RECENT_ENTRY_COUNT = 5


class _UndoStep(NamedTuple):
    revert: Callable[[], str]
    """Reverts one action, and returns the message for the status line."""
    bad_entry: Entry | None = None
    """Set if the action was a bad rating, which can still receive a reason."""


class RatingSession:
    """An open voice and its next quotes. A method that raises `VoiceError` changes nothing."""

    def __init__(self, voice: Voice) -> None:
        if voice.options.quality is None:
            voice.options = replace(voice.options, quality="auto")
        self.cancellation = voice.cancellation
        self.exporter = Exporter(voice)
        self._alternatives: dict[tuple[Quote, Part, Options], tuple[Quote, ...]] = {}
        self._requested_parts: dict[Part, None] = {}
        """Alternatives are prefetched only for a part that the user has asked for before."""
        self.voice = voice
        self._next_command = voice.format_command("next")
        self.buffer = QuoteBuffer()
        self.is_picking = False
        self.fill_error: VoiceError | None = None
        self._undo_stack: list[_UndoStep] = []
        self._load_stats()
        self.humor = HumorSetting(voice, self._stats.ledger)

    @property
    def _quote(self) -> Quote | None:
        return self.buffer.current_quote

    def get_state(self) -> SessionState:
        voice = self.voice
        return SessionState(
            voice_name=voice.name,
            next_command=self._next_command,
            language=voice.language,
            notices=tuple(voice.notices),
            options=voice.options,
            supports_humor=self.humor.is_supported,
            has_humor_level=self.humor.level is not None,
            buffer=self.buffer,
            fill_error=self.fill_error,
            can_undo=bool(self._undo_stack),
            stats=self._stats,
            recent_entries=self._recent_entries,
            saved_paths=tuple(self.exporter.saved_paths),
        )

    def load_first_quote(self) -> None:
        options = self.voice.options
        self.humor.apply_level()
        is_level_implicit = self.voice.options.humor_level != options.humor_level
        try:
            self.buffer = QuoteBuffer((self._generate_first_quote(),))
        except ConstraintError, OptionError:
            # A level that the user did not pass must not stop the voice from opening.
            if not is_level_implicit:
                raise
            self.humor.level, self.voice.options = "none", options
            self.buffer = QuoteBuffer((self._generate_first_quote(),))

    def _generate_first_quote(self) -> Quote:
        """Use a quote that an earlier run prefetched, or else do not wait for the model."""
        voice, options = self.voice, self.voice.options
        # `topic` needs the model, and "high" installs a missing one.
        needs_model = options.topic or (
            options.quality == "high" and not engine.get_model_status().is_installed
        )
        if options.quality != "fast" and not needs_model:
            # Unlike "high", "auto" does not verify the model's files first.
            voice.options = replace(options, quality="auto")
            if not voice.has_prepared_quote():
                voice.options = replace(options, quality="fast")
        quote = voice.quote()
        voice.options = options
        return quote

    def iter_prefetch_steps(self) -> Iterator[bool]:
        """Precompute what the next key needs, further quotes, then alternatives, step by step."""
        while self.is_picking and len(self.buffer.quotes) < PAGE_SIZE:
            has_new_quote = self._fill_buffer()
            yield has_new_quote
            if not has_new_quote:
                return
        # The request that needs the result reports any error.
        with suppress(VoiceError):
            if not self.voice.has_prepared_quote():
                self.voice.prepare()
            yield True
            if self._quote and not self.is_picking:
                self.voice.foresee(self._quote)
            has_more_work = True
            while has_more_work:
                yield True
                has_more_work = self.voice.prepare()
            for part in () if self.is_picking else tuple(self._requested_parts):
                yield True
                self.load_alternatives(part)

    def _fill_buffer(self) -> bool:
        """Append one quote. Return False if generation failed or was cancelled."""
        try:
            if (quote := self.voice.quote()) in self.buffer:
                raise ConstraintError("The text yields no other quotes.")
        except VoiceError as error:
            self.fill_error = None if isinstance(error, RequestCancelledError) else error
            return False
        self.buffer, self.fill_error = self.buffer.append_quote(quote), None
        return True

    def undo_action(self) -> str:
        """Revert the last action, or else an earlier run's last rating. Return a message."""
        message = self._undo_stack[-1].revert() if self._undo_stack else self.undo_stored_change()
        del self._undo_stack[-1:]
        self._refresh_stats()
        return message

    # Ratings

    def rate_quote(self, rating: Rating) -> VoiceError | None:
        """Save `rating` for the current quote, if there is one, then load the next quote.

        Returns:
            The error from generation, if any. It is not raised, because the rating is saved.
        """
        if quote := self._quote:
            entry = self.voice.rate(quote, rating)
            self.buffer = self.buffer.remove_quotes([quote])
            self._alternatives.clear()
            self.record_write(self.undo_stored_change, entry if rating is Rating.BAD else None)
        return self.ensure_quote()

    def set_reason(self, reason: str) -> bool:
        """Return False, and store nothing, unless the last action was a bad rating."""
        if entry := self._undo_stack[-1].bad_entry if self._undo_stack else None:
            self.voice.set_reason(entry, reason)
            self._refresh_stats()
        return entry is not None

    def undo_stored_change(self) -> str:
        """A deleted rating's quote returns to the buffer."""
        if (entry := self.voice.undo()) is None:
            return "Nothing to undo."
        if self.voice.has_entry(entry):
            if entry.text in self.buffer.entries:
                self.buffer = self.buffer.set_entry(entry)
            return f"Undid a change to a stored quote, which is now “{entry.rating}”."
        self.buffer = self.buffer.restore_quote(entry.quote)
        return f"Undid “{entry.rating}”."

    def record_action(self, revert: Callable[[], str]) -> None:
        self._undo_stack.append(_UndoStep(revert))

    def record_write(self, revert: Callable[[], str], bad_entry: Entry | None = None) -> None:
        """Like `record_action`, for an action that changes the statistics."""
        self._undo_stack.append(_UndoStep(revert, bad_entry))
        self._refresh_stats()

    def clear_undo_stack(self) -> None:
        self._undo_stack.clear()

    def _load_stats(self) -> None:
        self._stats, self._recent_entries = (
            self.voice.stats(),
            tuple(self.voice.history(limit=RECENT_ENTRY_COUNT)),
        )

    def _refresh_stats(self) -> None:
        # The preceding write succeeded, so a failed read must not be reported as "Not saved".
        with suppress(StorageError):
            self._load_stats()

    # The current quote

    def edit_quote(self, text: str) -> None:
        self._repair_quote("edit", self.voice.edit, text)

    def reroll_sentence(self, index: int) -> None:
        self._repair_quote("re-roll", self.voice.reroll, index)

    def keep_sentence(self, index: int) -> None:
        self._repair_quote("keep", self.voice.keep_sentence, index)

    def drop_sentence(self, index: int) -> None:
        self._repair_quote("drop", self.voice.drop_sentence, index)

    def append_sentence(self) -> None:
        self._repair_quote("added sentence", self.voice.append_sentence)

    def load_alternatives(self, part: Part) -> tuple[Quote, ...]:
        self._requested_parts[part] = None
        if (quote := self._quote) is None:
            return ()
        if (key := (quote, part, self.voice.options)) not in self._alternatives:
            voice = self.voice
            suggest = voice.suggest_endings if part == "ending" else voice.suggest_openings
            self._alternatives[key] = tuple(suggest(quote))
        return self._alternatives[key]

    def choose_alternative(self, part: Part, index: int) -> None:
        quote = self._quote
        if quote and (rejected := [*self._alternatives.get((quote, part, self.voice.options), ())]):
            chosen = rejected.pop(index)
            choice_id = self.voice.record_choice(chosen, [quote, *rejected])
            self._replace_quote("choice", quote, chosen, choice_id)
            self._refresh_stats()

    def _repair_quote(self, name: str, repair: Callable[..., Quote], *arguments: object) -> None:
        if quote := self._quote:
            self._replace_quote(name, quote, repair(quote, *arguments))

    def _replace_quote(
        self, name: str, old: Quote, new: Quote, choice_id: int | None = None
    ) -> None:
        def revert_action() -> str:
            if choice_id is not None:
                self.voice.delete_choice(choice_id)
            self.buffer = self.buffer.replace_quote(new, old)
            return f"Undid the {name}."

        self.buffer = self.buffer.replace_quote(old, new)
        self.record_action(revert_action)

    def ensure_quote(self) -> VoiceError | None:
        if self._quote is None:
            try:
                self.buffer = QuoteBuffer((self.voice.quote(),))
            except VoiceError as error:
                return error
        return None
