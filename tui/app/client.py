"""The UI thread's interface to the worker: it sends requests and dispatches their results."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.screen import Screen
from textual.timer import Timer

from engine import RequestCancelledError, VoiceError
from tui.app.background import post_callback
from tui.app.session import RatingSession
from tui.app.session_state import SessionState
from tui.app.widgets.status_line import StatusLine
from tui.app.worker import Request, VoiceWorker

# A request that takes longer shows the busy indicator and stops deferring keys.
SLOW_REQUEST_SECONDS = 0.25


@dataclass(eq=False)
class _PendingRequest:
    """A request, and what to do on the UI thread with its result."""

    request: Request[Any]
    status_line: StatusLine
    on_success: Callable[[Any], None] | None
    error_prefix: str
    replaces: str | None
    is_superseded: bool = False


class SessionClient:
    """Results go to `main_screen`, because any other screen may close before its own arrives."""

    def __init__(self, main_screen: Screen[Any], main_status_line: StatusLine) -> None:
        self._main_screen = main_screen
        self._main_status_line = main_status_line
        self._pending: list[_PendingRequest] = []
        self._busy_timer: Timer | None = None
        self._accepts_keys = asyncio.Event()
        self._accepts_keys.set()
        self._earlier_saved_paths: list[str] = []

    def attach_worker(self, worker: VoiceWorker) -> None:
        """Call this before any other method, once the voice of `worker` is open."""

        def apply_state(state: SessionState) -> None:
            if worker is self._worker:
                self._set_state(state)

        self.state: SessionState = worker.initial_state.result()
        self._worker: VoiceWorker = worker
        worker.on_prefetch = partial(post_callback, self._main_screen, apply_state)
        # `result` re-raises the exception on the UI thread, which ends the app.
        worker.prefetch_failure.add_done_callback(
            lambda future: post_callback(self._main_screen, future.result)
        )

    def switch_worker(self, worker: VoiceWorker) -> None:
        """Close the current voice and use that of `worker`. No request may be pending."""
        self._worker.request_stop()
        self._earlier_saved_paths += self.state.saved_paths
        self.attach_worker(worker)

    def _set_state(self, state: SessionState) -> None:
        previous_state, self.state = self.state, state
        for screen in self._main_screen.app.screen_stack:
            if hasattr(screen, "render_state"):
                screen.render_state(previous_state)

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    def send_request[T](
        self,
        operation: Callable[[RatingSession], T],
        status_line: StatusLine,
        on_success: Callable[[T], None] | None = None,
        *,
        is_write: bool = False,
        error_prefix: str = "",
        replaces: str | None = None,
    ) -> None:
        """Run `operation` on the worker, then update `state` and call `on_success`.

        A `VoiceError` is shown in `status_line`, after `error_prefix`. Pending requests with the
        same `replaces` key are superseded: they are skipped if they have not started.
        """
        for earlier in self._pending:
            if replaces and earlier.replaces == replaces:
                earlier.request.is_cancelled = earlier.is_superseded = True
        request = Request(operation, is_write)
        pending = _PendingRequest(request, status_line, on_success, error_prefix, replaces)
        request.future.add_done_callback(
            lambda _: post_callback(self._main_screen, self._handle_result, pending)
        )
        self._pending.append(pending)
        if len(self._pending) == 1:
            self._accepts_keys.clear()
            self._busy_timer = self._main_screen.set_timer(SLOW_REQUEST_SECONDS, self.show_busy)
        elif self._accepts_keys.is_set():
            self.show_busy()
        self._worker.submit_request(request)

    def start_prefetch(self) -> None:
        """The worker prefetches after any request, so this submits an empty one."""
        self._worker.submit_request(Request(lambda _: None))

    def cancel_requests(self) -> bool:
        """Cancel the pending requests. Return False if all were already cancelled."""
        if all(pending.request.is_cancelled for pending in self._pending):
            return False
        self._worker.cancel_requests()
        return True

    def show_busy(self) -> None:
        if self.is_busy:
            self._accepts_keys.set()
            for status_line in self._get_status_lines():
                status_line.set_busy(True)

    async def wait_for_fast_requests(self) -> None:
        """Wait at most `SLOW_REQUEST_SECONDS`, so that a key acts on the previous key's result."""
        with suppress(TimeoutError):
            async with asyncio.timeout(SLOW_REQUEST_SECONDS):
                await self._accepts_keys.wait()

    def _handle_result(self, pending: _PendingRequest) -> None:
        self._pending.remove(pending)
        if not self._pending:
            self._accepts_keys.set()
            if self._busy_timer:
                self._busy_timer.stop()
            for status_line in self._get_status_lines():
                status_line.set_busy(False)
        if pending.is_superseded:
            return
        is_screen_open = pending.status_line in self._get_status_lines()
        try:
            result, state = pending.request.future.result()
        except VoiceError as error:
            if is_screen_open:
                pending.status_line.show_error(error, pending.error_prefix)
            elif not isinstance(error, RequestCancelledError):
                self._main_status_line.show_error(error, pending.error_prefix)
            return
        self._set_state(state)
        if pending.on_success and is_screen_open:
            pending.on_success(result)

    def collect_saved_paths(self) -> list[str]:
        """Return the paths saved in this run, also by writes that finished during the exit.

        Raises:
            VoiceError: One of those writes failed.
        """
        for pending in self._pending:
            if pending.request.is_write and pending.request.future.done():
                with suppress(RequestCancelledError):
                    _, self.state = pending.request.future.result()
        return [*self._earlier_saved_paths, *self.state.saved_paths]

    def _get_status_lines(self) -> list[StatusLine]:
        screens = self._main_screen.app.screen_stack
        return [screen.status_line for screen in screens if hasattr(screen, "status_line")]
