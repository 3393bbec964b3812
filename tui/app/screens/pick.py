"""The screen that shows a page of quotes. A key keeps each, and one more moves on."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from engine import Quote, Rating, VoiceError
from tui.app import bindings
from tui.app.client import SessionClient
from tui.app.debouncer import KeyDebouncer
from tui.app.operations import picking
from tui.app.screens.generation_screen import GenerationScreen
from tui.app.session_state import PAGE_SIZE, SessionState
from tui.app.widgets.banner import format_exhaustion_tip
from tui.app.widgets.key_bar import KeyBar
from tui.app.widgets.pick_list import PickList
from tui.app.widgets.rating_label import format_rating_label

_KEEP_HINT = Binding(
    "1", "", "keep", key_display=f"1-{PAGE_SIZE}", tooltip="rate it good; again for neutral"
)
_BACK_HINT = replace(bindings.PICK, description="one at a time")


class PickScreen(GenerationScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings.PICK_BINDINGS, bindings.BACK]
    HELP_SECTIONS = frozendict(Pick=(_KEEP_HINT, *bindings.PICK_BINDINGS[PAGE_SIZE:]))

    def __init__(
        self,
        client: SessionClient,
        get_input_time: Callable[[], float],
        stop_picking: Callable[[], None],
    ) -> None:
        super().__init__(get_input_time)
        self.client = client
        self._stop_picking = stop_picking
        self._debouncer = KeyDebouncer()
        self._pick_list = PickList()

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield self._steering_banner
        yield self._pick_list
        yield self.status_line
        yield KeyBar(
            _KEEP_HINT, bindings.NEXT_PAGE, bindings.UNDO, _BACK_HINT, pinned=(bindings.HELP,)
        )

    def on_mount(self) -> None:
        self.status_line.show_message("Keep the ones that you would post.")
        # As a write, so that the cancellation by a humor key cannot leave the page unfilled.
        self.client.send_request(picking.start_picking, self.status_line, is_write=True)

    def render_state(self, previous: SessionState | None) -> None:
        state = self.client.state
        self._title_bar.show_state(state)
        self._steering_banner.show_steering(state.options)
        self._pick_list.show_state(state)
        if state.fill_error and not (previous and previous.fill_error is state.fill_error):
            self.status_line.show_error(state.fill_error, "No more quotes. ")

    def _show_outcome(self, message: str | Content, generation_error: VoiceError | None) -> None:
        # Filling the page meets the same error, and reports it.
        self.status_line.show_message(message)

    def _get_paint_time(self) -> float:
        # Undo applies even if generation has left the page empty.
        return -math.inf

    def _accept_pick_key(self, key: object) -> list[Quote]:
        """Return the quotes that the key may act on: none if it is auto-repeat or a paste."""
        press_time = self._get_input_time()
        if self._debouncer.accept_press(press_time, -math.inf, key):
            return self._pick_list.get_seen_quotes(press_time)
        self.status_line.show_warning("Ignored a key that came too fast.")
        return []

    def action_toggle_keep(self, index: int) -> None:
        def show_result(rating: Rating | None) -> None:
            if rating:
                label = format_rating_label(rating, f"Saved {index + 1} as {rating}.")
                self.status_line.show_message(label)

        # The request names its quote, so it is safe to queue it behind a slow one.
        if index < len(quotes := self._accept_pick_key(index)):
            self.client.send_request(
                lambda session: picking.toggle_keep(session, quotes[index]),
                self.status_line,
                show_result,
                is_write=True,
                error_prefix="Not saved. ",
            )

    def action_next_page(self) -> None:
        def show_result(counts: tuple[int, int]) -> None:
            message = Content(f"Kept {counts[0]}, skipped {counts[1]}. ")
            if any(quote.is_exhausted for quote in quotes):
                message += format_exhaustion_tip(self, self.client.state)
            if any(counts):
                self.status_line.show_message(message)

        if quotes := self._accept_pick_key("next_page"):
            self.client.send_request(
                lambda session: picking.advance_page(session, quotes),
                self.status_line,
                show_result,
                is_write=True,
                error_prefix="Not saved. ",
            )

    def action_pick(self) -> None:
        self.action_back()

    def action_back(self) -> None:
        if self.is_active:
            self._stop_picking()
            self.dismiss()
