"""The main screen: the current quote, its actions and the sidebar."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content

from engine import Rating, VoiceError
from tui.app import bindings
from tui.app.client import SessionClient
from tui.app.debouncer import KeyDebouncer
from tui.app.exporter import GalleryResult
from tui.app.model_installer import ModelInstaller
from tui.app.opener import VoiceOpener
from tui.app.operations import picking
from tui.app.operations.options import clear_steering
from tui.app.options_form import format_fields
from tui.app.screens.generation_screen import GenerationScreen
from tui.app.screens.repair import RepairScreen
from tui.app.session_state import SessionState
from tui.app.widgets.banner import ModelBanner, TipBanner
from tui.app.widgets.key_bar import KeyBar, format_binding
from tui.app.widgets.rating_label import format_rating_label
from tui.app.widgets.sidebar import Sidebar
from tui.app.worker import VoiceWorker
lazy from tui.app.browser.screen import BrowserScreen
lazy from tui.app.screens.history import HistoryScreen
lazy from tui.app.screens.library import LibraryScreen
lazy from tui.app.screens.pick import PickScreen
lazy from tui.app.screens.pieces import PiecesScreen
lazy from tui.app.screens.stats import StatsScreen
lazy from tui.app.screens.steer import SteerScreen

_OPEN_OWN_TEXT = replace(bindings.OPEN, description="open your own text")


class RatingScreen(RepairScreen, GenerationScreen):
    HELP_SECTIONS = bindings.HELP_SECTIONS
    BINDINGS: ClassVar[list[BindingType]] = [
        binding for binding in bindings.RATING_SCREEN_BINDINGS if binding is not bindings.PALETTE
    ]

    def __init__(self, opener: VoiceOpener, get_input_time: Callable[[], float]) -> None:
        super().__init__(get_input_time)
        self.client = SessionClient(self, self.status_line)
        self._opener = opener
        self._is_default_voice = opener.has_default_voice
        self._rating_debouncer = KeyDebouncer()
        self._key_bar = KeyBar(pinned=(bindings.HELP,), id="action-keys")
        self._sidebar = Sidebar()
        self._tip_banner = TipBanner()
        self._model_banner = ModelBanner()
        self._model_installer = ModelInstaller(self.client, self._model_banner, self.status_line)

    def compose(self) -> ComposeResult:
        yield self._title_bar
        with Horizontal():
            with Vertical():
                yield self._tip_banner
                yield self._model_banner
                yield self._steering_banner
                yield self._quote_view
                yield KeyBar(*bindings.RATINGS, id="rating-keys")
            yield self._sidebar
        yield self.status_line
        yield self._key_bar

    def on_mount(self) -> None:
        self._render_voice()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        # Mounting has just styled every widget, and a second pass would delay the first paint.
        if not self.stack_updates:
            event.refresh_styles = False

    def _render_voice(self) -> None:
        state = self.client.state
        self.render_state(None)
        self._model_installer.show_offer()
        if notices := state.notices:
            suffix = f" (and {len(notices) - 1} more, in help)" if len(notices) > 1 else ""
            self.status_line.show_warning(notices[0] + suffix)
        elif not state.recent_entries:
            self.status_line.show_message("Rate a few; it learns what you like.")
        else:
            self.status_line.show_message("")
        self.call_after_refresh(self.client.start_prefetch)

    def render_state(self, previous: SessionState | None) -> None:
        """Update the widgets whose part of `client.state` differs from `previous`."""
        state = self.client.state
        self._quote_view.options = state.options
        has_new_options = previous is None or state.options != previous.options
        if previous is None or has_new_options or state.quote is not previous.quote:
            self._quote_view.show_quote(state.quote)
        if previous is None or state.stats is not previous.stats:
            self._sidebar.show_stats(state.stats, state.recent_entries)
        self._title_bar.show_state(state)
        self._steering_banner.show_steering(state.options, bindings.UNSTEER)
        self._tip_banner.show_tip(state)
        self._key_bar.show_bindings(self._select_hints())

    def _select_hints(self) -> tuple[Binding, ...]:
        """Return the few actions that are most useful now, besides rating. Help has the rest."""
        state = self.client.state
        if state.can_undo:
            return bindings.PICK, bindings.UNDO, bindings.ENDINGS
        if state.stats.queue_length:
            return bindings.PICK, bindings.LIBRARY, bindings.ENDINGS
        if self._is_default_voice:
            return _OPEN_OWN_TEXT, bindings.PICK
        return bindings.PICK, bindings.ENDINGS

    def _show_outcome(self, message: str | Content, generation_error: VoiceError | None) -> None:
        if generation_error:
            prefix = "Your ratings are saved, but there is no next quote. "
            key = bindings.get_key_name(self, bindings.NEUTRAL)
            self.status_line.show_error(generation_error, prefix, f" Press {key} to retry.")
        else:
            self.status_line.show_message(message)

    def action_rate(self, rating_name: str) -> None:
        if self._accept_press(self._rating_debouncer):
            rating = Rating(rating_name)
            message = format_rating_label(rating, f"Saved as {rating}.") if self.quote else ""
            if message and rating is Rating.BAD:
                message += self._format_reason_hints()
            elif message and rating is Rating.GOOD:
                message += Content(" ") + format_binding(self, bindings.LIBRARY)
            self.client.send_request(
                lambda session: session.rate_quote(rating),
                self.status_line,
                lambda generation_error: self._show_outcome(message, generation_error),
                is_write=True,
                error_prefix="Not saved. ",
            )

    def _format_reason_hints(self) -> Content:
        hints = (format_binding(self, binding) for binding in bindings.REASONS)
        separator = "\n" if self.app.has_class("-narrow") else " "
        return Content(f" Why?{separator}") + Content("  ").join(hints)

    def action_set_reason(self, reason: str) -> None:
        def show_result(is_stored: bool) -> None:
            key = bindings.get_key_name(self, bindings.BAD)
            self.status_line.show_message(
                format_rating_label(Rating.BAD, f"Saved as bad: {reason}.")
                if is_stored
                else f"A reason applies only directly after {key}."
            )

        self.client.send_request(
            lambda session: session.set_reason(reason),
            self.status_line,
            show_result,
            is_write=True,
            error_prefix="The reason was not saved. ",
        )

    async def action_pick(self) -> None:
        def stop_picking() -> None:
            # As a write, so that cancellation cannot leave the session picking.
            self.client.send_request(
                picking.stop_picking,
                self.status_line,
                lambda error: self._show_outcome("", error),
                is_write=True,
            )

        if self._check_idle():
            await self._open_screen(PickScreen(self.client, self._get_input_time, stop_picking))

    async def action_steer(self) -> None:
        model_key = bindings.get_key_name(self, bindings.MODEL)
        await self._open_screen(SteerScreen(self.client, model_key))

    def action_unsteer(self) -> None:
        if self.client.is_busy:
            self.client.cancel_requests()
        elif format_fields(self.client.state.options):
            self.client.send_request(
                clear_steering,
                self.status_line,
                lambda error: self._show_outcome("Steering cleared for the next quotes.", error),
            )

    def on_key(self, event: events.Key) -> None:
        # Escape reaches this handler only if config.toml has remapped `unsteer`.
        if event.key == "escape":
            self.client.cancel_requests()

    async def action_pieces(self) -> None:
        if self.quote:
            await self._open_screen(PiecesScreen(self.quote))

    async def action_history(self) -> None:
        await self._open_screen(HistoryScreen(self.client, self._get_input_time))

    async def action_open(self) -> None:
        def switch_worker(worker: VoiceWorker) -> None:
            self._is_default_voice = False
            self.client.switch_worker(worker)
            self._render_voice()

        if self._check_idle():
            await self._open_screen(BrowserScreen(self._opener, switch_worker))

    async def action_library(self) -> None:
        await self._open_screen(LibraryScreen(self.client, self._get_input_time))

    async def action_stats(self) -> None:
        await self._open_screen(StatsScreen(self.client.state.stats))

    def action_gallery(self) -> None:
        def show_result(result: GalleryResult) -> None:
            count = result.excluded_count
            note = f" ({count:,} excluded by bans or bounds)" if count else ""
            self.status_line.show_message(f"Gallery saved{note}: {result.path}")

        self.client.send_request(
            lambda session: session.exporter.save_good_quotes(),
            self.status_line,
            show_result,
            is_write=True,
        )

    def action_model(self) -> None:
        self._model_installer.start_installation()
