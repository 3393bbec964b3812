"""The main screen's actions that change the current quote before it is rated."""

from collections.abc import Callable
from functools import partial

from textual.binding import Binding

from engine import Quote
from tui.app import bindings
from tui.app.screens.quote_screen import QuoteScreen
from tui.app.session import RatingSession
from tui.app.session_state import Part
lazy from tui.app.screens.alternatives import AlternativesScreen
lazy from tui.app.screens.edit import EditScreen
lazy from tui.app.screens.sentences import SentenceScreen


class RepairScreen(QuoteScreen):
    _last_reroll_index = 0

    @property
    def quote(self) -> Quote | None:
        return self.client.state.quote

    def _load_selected_quotes(self, on_load: Callable[[list[Quote]], None]) -> None:
        if self.quote:
            on_load([self.quote])

    def _send_repair(
        self,
        quote: Quote,
        repair: Callable[[RatingSession], None],
        message: str,
        highlight_index: int | None = None,
        is_write: bool = False,
    ) -> None:
        def show_result(_: None) -> None:
            self._quote_view.show_quote(self.quote, highlight_index)
            self.status_line.show_message(message)

        # A key can be handled between a dialog's dismissal and its callback.
        if quote is self.quote and not self.client.is_busy:
            self.client.send_request(repair, self.status_line, show_result, is_write=is_write)

    async def _select_sentence(
        self, binding: Binding, default_index: int, on_select: Callable[[Quote, int], None]
    ) -> None:
        if not (self._check_idle() and (quote := self.quote)):
            return
        if len(quote.sentences) > 1:
            await self._open_screen(
                SentenceScreen(binding, quote.sentences, default_index),
                lambda index: None if index is None else on_select(quote, index),
            )
        elif binding is bindings.REROLL:
            on_select(quote, 0)
        else:
            self.status_line.show_message("The quote has only one sentence.")

    async def action_edit(self) -> None:
        def show_result(_: None) -> None:
            if self.quote is not quote:
                self.status_line.show_message("Edited. Your rating will apply to this text.")

        if self._check_idle() and (quote := self.quote):
            screen = EditScreen(self.client, quote.text, RatingSession.edit_quote)
            await self._open_screen(screen, show_result)

    async def action_reroll(self) -> None:
        def reroll_sentence(quote: Quote, index: int) -> None:
            self._last_reroll_index = index
            repair = partial(RatingSession.reroll_sentence, index=index)
            self._send_repair(quote, repair, f"Sentence {index + 1} is new.", index)

        await self._select_sentence(bindings.REROLL, self._last_reroll_index, reroll_sentence)

    async def action_keep(self) -> None:
        def keep_sentence(quote: Quote, index: int) -> None:
            repair = partial(RatingSession.keep_sentence, index=index)
            self._send_repair(quote, repair, f"Kept sentence {index + 1}.")

        await self._select_sentence(bindings.KEEP, 0, keep_sentence)

    async def action_drop(self) -> None:
        def drop_sentence(quote: Quote, index: int) -> None:
            repair = partial(RatingSession.drop_sentence, index=index)
            self._send_repair(quote, repair, f"Dropped sentence {index + 1}.")

        last_index = len(self.quote.sentences) - 1 if self.quote else 0
        await self._select_sentence(bindings.DROP, last_index, drop_sentence)

    def action_append(self) -> None:
        if self._check_idle() and (quote := self.quote):
            self._send_repair(quote, RatingSession.append_sentence, "Added a sentence.", -1)

    async def action_suggest(self, part: Part) -> None:
        if self._check_idle() and (quote := self.quote):
            screen = AlternativesScreen(self.client, quote, part)
            await self._open_screen(screen, partial(self._choose_alternative, quote, part))

    def _choose_alternative(self, quote: Quote, part: Part, index: int | None) -> None:
        if index is not None:
            repair = partial(RatingSession.choose_alternative, part=part, index=index)
            self._send_repair(quote, repair, f"Chose {part} {index + 1}.", is_write=True)
