"""Runs work that needs no open voice on its own thread, so that the worker stays available."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any

from textual.message_pump import MessagePump


def post_callback(target: MessagePump, callback: Callable[..., Any], *arguments: object) -> None:
    """Run `callback` on the UI thread, unless `target` has closed. Any thread may call this."""
    # The event loop is closed if the app has exited.
    with suppress(RuntimeError):
        target.call_later(callback, *arguments)


def run_in_background[T](
    target: MessagePump, function: Callable[[], T], on_done: Callable[[Future[T]], Any]
) -> None:
    """Call `function` on a daemon thread, which cannot delay exit, then post `on_done`."""

    def run_function() -> None:
        future: Future[T] = Future()
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)
        post_callback(target, on_done, future)

    Thread(target=run_function, name="background", daemon=True).start()
