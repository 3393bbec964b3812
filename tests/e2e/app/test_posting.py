"""The whole job through a real terminal: open, mix, rate, edit, save a card and post."""

import shlex
import sys

from tests.support.processes import SAMPLE_PATH
from tests.support.terminal import FAST_MARKOV

ESCAPE = b"\x1b"
POSTING_SCRIPT = "import sys; open('timeline', 'a').write(sys.stdin.read())"


def test_first_run_leads_to_posted_quotes(start_terminal, tmp_path):
    paragraphs = SAMPLE_PATH.read_text("utf-8").split("\n\n")
    for index, name in enumerate(["letters.txt", "memos.txt"]):
        (tmp_path / name).write_text("\n\n".join(paragraphs[index::2]), "utf-8")
    app = start_terminal(FAST_MARKOV)
    app.wait_for_text("o open your own text")

    app.send(b"oletters\r")
    app.wait_for_text("tab next")
    app.send(b"\r")
    app.wait_for_text("— Letters")

    app.send(b"o")
    app.wait_for_text("0 queued")
    app.send(b"\tmemos\r")
    app.wait_for_text("weight")
    app.send(b"\r")
    app.wait_for_text("— Letters & Memos")

    app.press_rating_key(b"g", expected="1 to post")
    app.press_rating_key(b"b", expected="Why?")
    app.press_rating_key(b"4", expected="Saved as bad: dull")
    app.press_rating_key(b"g", expected="2 to post")

    app.send(b"l")
    app.wait_for_text("2 found")
    app.send(b"\re Go gnus.\r")
    app.wait_for_text("Edited.")
    app.send(b"i")
    app.wait_for_text("Card saved")
    app.send(ESCAPE)
    app.wait_for_text("2 to post")

    command = shlex.join([sys.executable, "-c", POSTING_SCRIPT])
    exit_statuses = [
        start_terminal(
            FAST_MARKOV, "next", "letters.txt", "memos.txt", "--run", command
        ).wait_for_exit()
        for _ in range(3)
    ]
    assert exit_statuses == [0, 0, 3]
    first, second = (tmp_path / "timeline").read_text("utf-8").splitlines()
    assert first.endswith(" Go gnus.")
    assert second != first

    app.send(b"l\t\t")
    app.wait_for_text("‹posted› 2 found")
    app.send(b"\rq")
    assert app.wait_for_exit() == 0
    [card] = tmp_path.glob("snapshots/*.png")
    assert card.read_bytes().startswith(b"\x89PNG")
    assert app.output.endswith(bytes(card) + b"\r\n")
