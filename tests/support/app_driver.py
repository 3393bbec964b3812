"""Runs the app headless through Pilot."""

import math
from contextlib import asynccontextmanager, nullcontext

from engine import Options, Piece, Quote, Voice
from tests.support.polling import POLL_INTERVAL_SECONDS, iter_attempts
from tui.app.application import FastMarkovApp
from tui.app.config import load_keymap
from tui.app.opener import VoiceOpener
from tui.app.screens.rating import RatingScreen
from tui.app.widgets.quote_view import QuoteView


def make_quote(*sentences, byline="A coach", quality=None):
    text = " ".join(sentences)
    return Quote(text, byline, sentences, 4, (Piece(text, "input", text),), quality=quality)


def read_ratings(voice_directory):
    """Return the stored (rating, text) pairs, oldest first, through a separate connection."""
    with Voice.open(voice_directory) as voice:
        return [(entry.rating, entry.text) for entry in reversed(voice.history())]


def _remove_layout(text):
    """Remove whitespace and the quote's border, so that a comparison ignores wrapping."""
    return "".join(text.replace("▌", "").split())


class AppDriver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def state(self):
        return self.app.client.state

    @property
    def quote(self):
        return self.state.quote

    def render_strips(self):
        # Textual has no public text capture.
        return self.app.screen._compositor.render_strips()

    def get_text(self, selector=None):
        """Return the text on the screen, or in the widget that matches `selector`."""
        screen = self.app.screen
        x, y, right, bottom = (screen.query_one(selector) if selector else screen).region.corners
        return "\n".join(strip.crop(x, right).text for strip in self.render_strips()[y:bottom])

    async def pause_until(self, condition):
        await self.pilot.pause()
        for _ in iter_attempts(self.get_text):
            if condition():
                return
            await self.pilot.pause(POLL_INTERVAL_SECONDS)

    async def wait_for_text(self, expected, within=None):
        expected = _remove_layout(expected)
        await self.pause_until(
            lambda: (
                (not within or self.app.screen.query(within))
                and expected in _remove_layout(self.get_text(within))
            )
        )

    async def wait_for_main_screen(self):
        def is_painted():
            screen = self.app.screen
            views = screen.query(QuoteView) if isinstance(screen, RatingScreen) else []
            return any(view.paint_time < math.inf for view in views)

        await self.pause_until(is_painted)

    async def wait_for_quote(self):
        await self.wait_for_main_screen()
        await self.wait_for_text(self.quote.text, within="QuoteView")

    async def wait_for_responses(self):
        await self.pause_until(lambda: not (self.app.client and self.app.client.is_busy))

    async def press(self, *keys, wait=True):
        """Press each key once the quote is painted. With `wait`, also wait for its requests."""
        for key in keys:
            if isinstance(self.app.screen, RatingScreen):
                await self.wait_for_main_screen()
            await self.pilot.press(key)
            await (self.wait_for_responses() if wait else self.pilot.pause())


@asynccontextmanager
async def start_app(open_voice, size=(80, 30), options=None):
    """Run the app, without waiting for the voice to open."""
    opener = VoiceOpener(open_voice, options or Options())
    try:
        app = FastMarkovApp(opener, load_keymap())
        async with app.run_test(size=size, notifications=True) as pilot:
            yield AppDriver(pilot)
    finally:
        opener.stop_workers()


@asynccontextmanager
async def run_app(voice, size=(80, 30)):
    """Run the app on an open `voice`, which stays open, and wait for the first quote."""

    def reuse_voice(*sources, **arguments):
        if sources:
            return Voice.open(*sources, **arguments)
        # The previous run's shutdown leaves the event set.
        voice.cancellation.clear()
        return nullcontext(voice)

    async with start_app(reuse_voice, size) as driver:
        await driver.wait_for_main_screen()
        yield driver
