"""Measures by a blind reading whether 60 ratings improve quotes over `--no-taste`.

python -m tests.benchmarks.blind_comparison DIRECTORY --text book.txt [--humor LEVEL]
python -m tests.benchmarks.blind_comparison DIRECTORY KEYS

Each call prints the next quotes to rate, and the last prints the result. KEYS has a letter for each
quote: g for good, b for bad, or for bad with a reason, 1 grammar, 2 sense, 3 repeat or 4 dull.
"""

import argparse
import os
import pickle
import shutil
from pathlib import Path
from random import Random
from statistics import mean

from engine import REASONS, Options, Voice, get_model_status

RATING_COUNT, BATCH_SIZE, ARM_SIZE = 60, 10, 60
REASON_BY_KEY = {"g": None, "b": None} | dict(zip("1234", REASONS, strict=True))


def open_voice(home, session, **options):
    os.environ.update(FAST_MARKOV_HOME=f"{home}/data", XDG_CACHE_HOME=f"{home}/cache")
    return Voice.open(session["text"], options=Options(**session["options"], **options))


def generate_sheet(directory, session):
    """Return shuffled pairs of a quote and `no_taste`. Each arm starts from the same history."""
    rows = []
    shutil.copytree(directory / "home", directory / "snapshot", dirs_exist_ok=True)
    for no_taste in (False, True):
        with open_voice(directory / "home", session, no_taste=no_taste) as voice:
            rows += [(quote, no_taste) for quote in voice.generate_quotes(ARM_SIZE)]
        shutil.rmtree(directory / "home")
        shutil.copytree(directory / "snapshot", directory / "home")
    Random().shuffle(rows)
    return rows


def advance_session(directory, session, keys):
    """Store `keys` as ratings, and put the next quotes in `session`."""
    with open_voice(directory / "home", session) as voice:
        for quote, key in zip(session["quotes"], keys, strict=True):
            voice.rate(quote, "good" if key == "g" else "bad", reason=REASON_BY_KEY[key])
        session["keys"] += keys
        if len(session["keys"]) < RATING_COUNT:
            session["quotes"] = list(voice.generate_quotes(BATCH_SIZE))
            return
        session["stats"] = voice.stats()
    session["quotes"], session["arms"] = zip(*generate_sheet(directory, session), strict=True)


def print_result(session, keys):
    learned, baseline = (
        mean(key == "g" for key, arm in zip(keys, session["arms"], strict=True) if arm == no_taste)
        for no_taste in (False, True)
    )
    print(f"good while rating: {session['keys'].count('g') / RATING_COUNT:.2f}")
    print(f"likes: {session['stats'].likes}, dislikes: {session['stats'].dislikes}")
    print(f"learned: {learned:.2f}, --no-taste: {baseline:.2f}, gain: {learned - baseline:+.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("keys", nargs="*")
    parser.add_argument("--text", type=Path, help="start a new comparison")
    parser.add_argument("--humor", default="strong")
    parser.add_argument("--quality", default="high")
    arguments = parser.parse_args()
    directory, keys = arguments.directory.absolute(), "".join("".join(arguments.keys).split())
    os.environ["FAST_MARKOV_MODELS"] = str(get_model_status().directory.parent)
    if arguments.text:
        directory.mkdir(parents=True)
        options = {"humor": arguments.humor, "quality": arguments.quality}
        text = shutil.copy(arguments.text, directory)
        session = {"text": text, "options": options, "quotes": [], "keys": ""}
    else:
        session = pickle.loads((directory / "session.pickle").read_bytes())
    if len(keys) != len(session["quotes"]) or set(keys) - REASON_BY_KEY.keys():
        parser.error(f"expected {len(session['quotes'])} keys out of gb1234, got {keys!r}")
    if "arms" in session:
        return print_result(session, keys)
    advance_session(directory, session, keys)
    (directory / "session.pickle").write_bytes(pickle.dumps(session))
    for number, quote in enumerate(session["quotes"], 1):
        print(f"{number}. {quote}")
    return None


if __name__ == "__main__":
    main()
