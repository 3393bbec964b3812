"""Runs the product as a user's script would, isolated from the user's ratings and cache."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

COMMAND = [sys.executable, "-m", "tui"]

# One transaction stores all ratings but the first, which creates the database.
STORE_RATINGS_SCRIPT = """
import random, sys
from pathlib import Path
from engine import Entry, Rating, Voice
from engine.storage.records import Records
from engine.storage.repository import RatingRepository
rng = random.Random(0)
with Voice.open(sys.argv[1]) as voice:
    if quotes := [voice.quote() for _ in range(int(sys.argv[2]))]:
        voice.rate(quotes.pop(), "good")
        entries = [Entry.from_quote(quote, rng.choice(list(Rating))) for quote in quotes]
        RatingRepository(Path(voice.stats().ledger)).add_missing(Records(entries))
    voice.quote()
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure_cost(command, standard_input=b"", **popen_options):
    start_time = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, **popen_options
    )
    with process.stdin:
        process.stdin.write(standard_input)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Cost(time.perf_counter() - start_time, usage.ru_maxrss / 1024)


def store_ratings(text_path, count):
    """Also fills the cache. It runs in a child process, so that this one stays small."""
    subprocess.run([sys.executable, "-c", STORE_RATINGS_SCRIPT, text_path, str(count)], check=True)


def run_fast_markov(*arguments):
    """Return the lines that the command prints."""
    command = [*COMMAND, *map(str, arguments)]
    result = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return result.stdout.splitlines()


@contextmanager
def isolate_home(keep_model=False):
    """Without `keep_model`, no language model is installed, so the default quality is fast."""
    names = ["FAST_MARKOV_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "FAST_MARKOV_MODELS"]
    with tempfile.TemporaryDirectory() as home:
        variables = {name: f"{home}/{name}" for name in names}
        if keep_model:
            script = "import engine; print(engine.get_model_status().directory.parent, end='')"
            variables["FAST_MARKOV_MODELS"] = subprocess.check_output(
                [sys.executable, "-c", script], text=True
            )
        with patch.dict(os.environ, variables):
            yield Path(home)
