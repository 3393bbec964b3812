"""Rates one quote in the app that is on the PATH. `.ci/run` calls it after a real install."""

from contextlib import closing
from pathlib import Path

from tests.support.processes import ROOT
from tests.support.terminal import Terminal

with closing(Terminal(["fast-markov"], Path.cwd())) as app:
    app.wait_for_text("— " + (ROOT / "byline").read_text().strip())
    app.press_rating_key(b"g", expected="Saved as good")
    app.send(b"q")
    assert app.wait_for_exit() == 0
    assert app.is_restored
