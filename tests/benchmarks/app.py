"""Times the full-screen app as whole processes on an 80×24 pseudo-terminal, in true colour.

    python -m tests.benchmarks.app book.txt... [--launch-only] [--ratings 10000] [--quality high]

Other options go to the app, as in `--humor strong`, `--guest novel.txt` or `--reply "Why?"`.
Launch is measured beside a bare Textual app. Ratings and caches go to a temporary directory.
`high` needs the installed language model. Reading its CPU time needs Linux.
"""

import argparse
import random
import subprocess
import sys
import time
from contextlib import closing
from itertools import batched
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from tests.benchmarks.harness import isolate_home, store_ratings
from tests.support.terminal import FAST_MARKOV, Terminal
from tui.app.screens.generation_screen import HUMOR_MESSAGES
from tui.app.widgets.quote_view import LEFT_BORDER

BARE_APP = """
from textual.app import App
from textual.widgets import Static

class BaselineApp(App):
    def compose(self):
        yield Static("A bare app")

BaselineApp().run()
"""
QUOTE_MARKER = LEFT_BORDER.encode()
BUSY_MARKER = b"Working"
KEY_INTERVAL_SECONDS = 0.25
HIGH_QUALITY_BURST_LENGTH = 3
READING_SECONDS = 2
IDLE_SECONDS = 5
IDLE_TIMEOUT_SECONDS = 120


class KeyPress(NamedTuple):
    milliseconds: float
    byte_count: int
    was_scoring: bool
    has_waited: bool


def measure_launch_ms(command, marker, should_quit=False):
    """Return the elapsed time and the CPU time until `command` writes `marker`.

    It is then killed, unless `should_quit`, which lets it leave prefetched quotes as a user would.
    """
    start_time = time.perf_counter()
    with closing(Terminal(command, Path())) as terminal:
        terminal.read_until(lambda: marker in terminal.output)
        times = 1000 * (terminal.last_output_time - start_time), read_cpu_ms(terminal)
        if should_quit:
            wait_until_idle(terminal)
            quit_app(terminal)
        return times


def quit_app(terminal):
    terminal.send(b"q")
    terminal.wait_for_exit()


def report_launch(label, app, run_count, should_quit=False):
    bare_app = [sys.executable, "-c", BARE_APP]
    runs = [
        (
            *measure_launch_ms(app, QUOTE_MARKER, should_quit),
            *measure_launch_ms(bare_app, b"A bare app"),
        )
        for _ in range(run_count)
    ]
    app_ms, app_cpu_ms, bare_ms, bare_cpu_ms = map(median, zip(*runs, strict=True))
    print(
        f"{label}: {app_ms:.0f} ms, bare app {bare_ms:.0f} ms, {app_ms / bare_ms:.2f}×"
        f" ({app_cpu_ms / bare_cpu_ms:.2f}× in CPU time)"
    )


def read_cpu_ms(terminal):
    clock_id = ~terminal.process.pid << 3 | 2  # What clock_getcpuclockid(3) returns on Linux.
    return 1000 * time.clock_gettime(clock_id)


def measure_cpu_ms(terminal, seconds):
    start = read_cpu_ms(terminal)
    time.sleep(seconds)
    return read_cpu_ms(terminal) - start


def wait_until_idle(terminal):
    deadline = time.monotonic() + IDLE_TIMEOUT_SECONDS
    while measure_cpu_ms(terminal, 0.5) > 5:
        assert time.monotonic() < deadline, "The app never became idle"
    terminal.drain_output(0)


def press_key(terminal, key):
    was_scoring = measure_cpu_ms(terminal, 0.02) > 2
    output_offset, press_time = len(terminal.output), time.perf_counter()
    terminal.send(key)
    terminal.read_until(lambda: b"Saved as" in terminal.output[output_offset:])
    terminal.drain_output(KEY_INTERVAL_SECONDS)
    output, seconds = terminal.output[output_offset:], terminal.last_output_time - press_time
    return KeyPress(1000 * seconds, len(output), was_scoring, BUSY_MARKER in output)


def report_keys(label, presses):
    times, sizes = [each.milliseconds for each in presses], [each.byte_count for each in presses]
    print(
        f"{label}: median {median(times):.0f} ms, 90th percentile {quantiles(times, n=10)[-1]:.0f}"
        f" ms, {median(sizes):,.0f} bytes; of {len(presses)} keys,"
        f" {sum(each.was_scoring for each in presses)} interrupted prefetching and"
        f" {sum(each.has_waited for each in presses)} waited"
    )


def report_bursts(terminal, keys, burst_length):
    """Within a burst, each key arrives while the next quotes are being scored."""
    presses = []
    for burst in batched(keys, burst_length, strict=False):
        wait_until_idle(terminal)
        presses += (press_key(terminal, key) for key in burst)
    report_keys("key to last byte, in bursts", presses)


def report_sustained_rating(terminal, keys):
    wait_until_idle(terminal)
    presses = []
    for key in keys:
        next_press_time = time.perf_counter() + READING_SECONDS
        presses.append(press_key(terminal, key))
        time.sleep(max(0, next_press_time - time.perf_counter()))
    report_keys(f"key to last byte, one every {READING_SECONDS} s", presses)


def report_page_fill(terminal, page_count=5):
    """Time the pick screen from a key until it has a full page, then return to the main screen."""
    seconds = []
    for key in [b"\t", *[b" "] * (page_count - 1)]:
        start_time = time.perf_counter()
        terminal.send(key)
        terminal.drain_output(KEY_INTERVAL_SECONDS)
        terminal.read_until(lambda: "Generating" not in terminal.text)
        seconds.append(terminal.last_output_time - start_time)
        wait_until_idle(terminal)
    terminal.send(b"\t")
    print(f"key to a full page of the pick screen: median {median(seconds):.2f} s")


def report_humor_keys(terminal, cycle_count=2):
    """The first cycle includes loading the scorer and, if they are not cached, the guests."""
    results = []
    for _ in range(cycle_count * len(HUMOR_MESSAGES)):
        wait_until_idle(terminal)
        start_time = time.perf_counter()
        level = press_humor_key(terminal)
        results.append(f"{level} {1000 * (terminal.last_output_time - start_time):.0f}")
    print(f"humor key to a quote, in ms: {', '.join(results)}")


def press_humor_key(terminal):
    """Return the new level, once its quote is shown."""

    def find_level():
        output = terminal.output[output_offset:]
        return next((key for key, text in HUMOR_MESSAGES.items() if text.encode() in output), None)

    output_offset = len(terminal.output)
    terminal.send(b"j")
    terminal.read_until(find_level)
    return find_level()


def report_idle(terminal):
    wait_until_idle(terminal)
    output_offset, cpu_ms = len(terminal.output), measure_cpu_ms(terminal, IDLE_SECONDS)
    terminal.drain_output(0)
    byte_count = len(terminal.output) - output_offset
    print(f"idle for {IDLE_SECONDS} s: {byte_count} bytes, {cpu_ms:.1f} ms of CPU")


def report_first_post(text):
    """Time a first run that opens `text`, rates one quote good, quits and posts it."""
    steps = [
        (b"", "open your own text"),
        (f"o{text.name}\r".encode(), "tab next"),
        (b"\r", f"fast-markov  {text.name[:16]}"),
        (b"g", "1 to post"),
    ]
    with isolate_home() as directory:
        (directory / text.name).symlink_to(text)
        start_time = time.perf_counter()
        with closing(Terminal([FAST_MARKOV], directory)) as terminal:
            for keys, expected in steps:
                terminal.send(keys)
                terminal.wait_for_text(expected)
                terminal.drain_output(0.1)
            quit_app(terminal)
        command = [FAST_MARKOV, "next", text.name, "--run", "cat"]
        subprocess.run(command, cwd=directory, check=True, capture_output=True)
        print(f"first run to first post: {time.perf_counter() - start_time:.1f} s")


def report_text(text, arguments, app_options):
    is_high = arguments.quality == "high"
    keys = random.Random(0).choices([b"g", b"b", b"n"], k=arguments.keys)
    with isolate_home(keep_model=is_high):
        app = [FAST_MARKOV, str(text), "--quality", arguments.quality, *app_options]
        store_ratings(text, arguments.ratings)
        report_launch("launch, no prefetched quote", app, arguments.launches)
        measure_launch_ms(app, QUOTE_MARKER, should_quit=True)
        report_launch("launch after a quit", app, arguments.launches, should_quit=True)
        if arguments.launch_only:
            return
        with closing(Terminal(app, Path())) as terminal:
            terminal.read_until(lambda: QUOTE_MARKER in terminal.output)
            report_bursts(terminal, keys, HIGH_QUALITY_BURST_LENGTH if is_high else len(keys))
            report_sustained_rating(terminal, keys)
            report_page_fill(terminal)
            report_humor_keys(terminal)
            report_idle(terminal)
            quit_app(terminal)
        report_launch("launch after these ratings", app, arguments.launches, should_quit=True)
    report_first_post(text)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--launch-only", action="store_true")
    parser.add_argument("--ratings", type=int, default=0, help="how many to store first")
    parser.add_argument("--launches", type=int, default=7)
    parser.add_argument("--keys", type=int, default=30)
    parser.add_argument("--quality", choices=("fast", "high"), default="fast")
    arguments, app_options = parser.parse_known_args()
    if not all(text.is_file() for text in arguments.texts):
        parser.error("give text files: a voice directory would keep the benchmark's ratings")
    for text in arguments.texts:
        print(f"{text.name}, {text.stat().st_size:,} bytes")
        report_text(text.resolve(), arguments, app_options)


if __name__ == "__main__":
    main()
