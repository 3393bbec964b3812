"""The thread that owns the `Voice`. It runs requests in order, and prefetches while idle."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Condition, Thread
from typing import Any, Protocol

from engine import Options, ProgressCallback, RequestCancelledError, StorageError, Voice
from tui.app.session import RatingSession
from tui.app.session_state import SessionState

# Prefetching competes for the GIL, so it starts only after the response has been painted.
PREFETCH_DELAY_SECONDS = 0.05
SHUTDOWN_TIMEOUT_SECONDS = 1


class VoiceFactory(Protocol):
    """`Voice.open` with its sources bound."""

    def __call__(self, *, options: Options, progress: ProgressCallback) -> Voice: ...


@dataclass(eq=False)
class Request[T]:
    operation: Callable[[RatingSession], T]
    is_write: bool = False
    """A write runs even after cancellation, which only stops generation that follows it."""
    is_cancelled: bool = False
    future: Future[tuple[T, SessionState]] = field(default_factory=Future)


class VoiceWorker:
    """Every public method returns at once, except `stop_thread`."""

    def __init__(self, open_voice: VoiceFactory, options: Options) -> None:
        self.options = options
        self.progress = ("Opening", 0.0)
        self.prefetch_failure: Future[None] = Future()
        """Receives an unexpected exception from prefetching, which has no request to fail."""
        self.on_prefetch: Callable[[SessionState], None] = lambda _: None
        """Called on the worker thread when a prefetch step has changed the state."""
        self._open_voice = open_voice
        self._session: RatingSession | None = None
        self._condition = Condition()
        self._requests: deque[Request[Any]] = deque()
        """The first request stays here while it runs."""
        self._is_stopping = False
        self.start_thread(options)

    def start_thread(self, options: Options) -> None:
        """Start the thread, which resolves `initial_state`. Call again only if that failed."""
        self.initial_state: Future[SessionState] = Future()
        # Unlike a Textual worker, a daemon thread lets the user quit while a large text is read.
        self._thread = Thread(target=self._run_thread, args=[options], name="voice", daemon=True)
        self._thread.start()

    def submit_request(self, request: Request[Any]) -> None:
        """Queue `request`, and interrupt the prefetch step if one is running."""
        with self._condition:
            if not self._requests:
                self._set_cancellation()
            self._requests.append(request)
            self._condition.notify()

    def cancel_requests(self) -> None:
        """Cancel the running request and all queued requests."""
        with self._condition:
            for request in self._requests:
                request.is_cancelled = True
                self._set_cancellation()

    def request_stop(self) -> None:
        """Cancel opening and generation. The thread runs queued writes, then closes the voice."""
        with self._condition:
            self._is_stopping = True
            self.cancel_requests()
            self._set_cancellation()
            self._condition.notify()

    def stop_thread(self) -> None:
        """Call `request_stop`, and wait for the queued writes."""
        with self._condition:
            self.request_stop()
            has_writes = any(request.is_write for request in self._requests)
        if self._session:
            self._thread.join(None if has_writes else SHUTDOWN_TIMEOUT_SECONDS)

    def _set_cancellation(self) -> None:
        if self._session:
            self._session.cancellation.set()

    def _set_progress(self, activity: str, fraction: float) -> None:
        if self._is_stopping:
            raise RequestCancelledError
        self.progress = (activity, fraction)

    def _run_thread(self, options: Options) -> None:
        try:
            with self._open_voice(options=options, progress=self._set_progress) as voice:
                self._session = session = RatingSession(voice)
                self._set_progress("Generating the first quote", 1)
                session.load_first_quote()
                self.initial_state.set_result(session.get_state())
                self._serve_requests(session)
        except Exception as error:
            future = self.prefetch_failure if self.initial_state.done() else self.initial_state
            future.set_exception(error)
        # Frees the corpus of a voice that another has replaced.
        with self._condition:
            self._session = None

    def _serve_requests(self, session: RatingSession) -> None:
        # Empty until the first request, so that prefetching does not delay the first paint.
        prefetch_steps: Iterator[bool] = iter(())
        timeout: float | None = None
        while True:
            with self._condition:
                self._condition.wait_for(lambda: self._requests or self._is_stopping, timeout)
                request = self._requests[0] if self._requests else None
                if request is None and self._is_stopping:
                    return
                if request is None or not request.is_cancelled:
                    session.cancellation.clear()
            if request:
                self._execute_request(request, session)
                # Prefetching reads the database too, and a lock would block the next request.
                has_storage_error = isinstance(request.future.exception(), StorageError)
                prefetch_steps = iter(()) if has_storage_error else session.iter_prefetch_steps()
                timeout = PREFETCH_DELAY_SECONDS
            else:
                previous_state = session.get_state()
                timeout = 0 if next(prefetch_steps, False) else None
                if (state := session.get_state()) != previous_state:
                    self.on_prefetch(state)

    def _execute_request(self, request: Request[Any], session: RatingSession) -> None:
        try:
            if request.is_cancelled and not request.is_write:
                raise RequestCancelledError
            request.future.set_result((request.operation(session), session.get_state()))
        except Exception as error:
            request.future.set_exception(error)
        with self._condition:
            self._requests.popleft()
