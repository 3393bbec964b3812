"""Times whole processes beside markovify at its best.

python -m tests.benchmarks.speed book.txt fifty-megabytes.txt
"""

import argparse
import os
import shutil
import sys
from pathlib import Path
from statistics import median

from tests.benchmarks.harness import COMMAND, Cost, isolate_home, measure_cost, store_ratings

MARKOVIFY_SCRIPT = """
import sys, markovify
model, count = markovify.Text(open(sys.argv[1], encoding="utf-8-sig").read()), int(sys.argv[2])
if count > 1:
    model.compile(inplace=True)
for _ in range(count):
    print(model.make_sentence())
"""
RUN_COUNT = 3


def measure_interleaved(*jobs):
    """Return each job's median cost. They alternate, so that a slow period affects all alike."""
    rounds = [[job() for job in jobs] for _ in range(RUN_COUNT)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def make_say_job(path, count=1, *, is_cached=False):
    def run_job():
        if not is_cached:
            shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
        return measure_cost([*COMMAND, "say", path, "-n", count, *["--sentences", 1] * (count > 1)])

    return run_job


def make_markovify_job(path, count=1):
    return lambda: measure_cost([sys.executable, "-c", MARKOVIFY_SCRIPT, path, count])


def measure_with_ratings(path, count):
    with isolate_home():
        store_ratings(path, count)
        return measure_interleaved(make_say_job(path, is_cached=True))[0]


def copy_prefix(path, megabytes, directory):
    """Copies in blocks, because a child process's peak memory starts at its parent's."""
    output_path = directory / f"{megabytes}.txt"
    with path.open("rb") as source, output_path.open("wb") as target:
        for _ in range(megabytes):
            target.write(source.read(1_000_000))
        target.write(source.readline())
    return output_path


def print_row(job, value, peer_value, unit):
    figures = f"{value:.3g} {unit} | {peer_value:.3g} {unit}"
    print(f"| {job} | {figures} | {peer_value / value:.1f}× |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("large", type=Path)
    arguments = parser.parse_args()
    book = arguments.book
    with isolate_home() as directory:
        five, ten, fifty = (copy_prefix(arguments.large, size, directory) for size in (5, 10, 50))
        print("| job | fast-markov | markovify | ratio |\n| --- | --- | --- | --- |")
        cold, warm, many, peer, peer_two, peer_many = measure_interleaved(
            make_say_job(ten),
            make_say_job(ten, is_cached=True),
            make_say_job(ten, 2001, is_cached=True),
            *(make_markovify_job(ten, count) for count in (1, 2, 502)),
        )
        print_row("first quote from 10 MB, not cached", cold.seconds, peer.seconds, "s")
        print_row("the same, cached", warm.seconds, peer.seconds, "s")
        print_row("peak memory for the first", cold.megabytes, peer.megabytes, "MB")
        bulk, peer_bulk = measure_interleaved(
            make_say_job(book, 5000), make_markovify_job(book, 5000)
        )
        print_row(f"5,000 sentences from {book.name}", bulk.seconds, peer_bulk.seconds, "s")
        with isolate_home():
            store_ratings(book, 10_000)
            rated, peer_bulk = measure_interleaved(
                make_say_job(book, 5000, is_cached=True), make_markovify_job(book, 5000)
            )
        print_row("the same, with 10,000 ratings", rated.seconds, peer_bulk.seconds, "s")
        marginal_ms = (many.seconds - warm.seconds) / 2
        peer_marginal_ms = (peer_many.seconds - peer_two.seconds) * 2
        print_row("each further sentence from 10 MB", marginal_ms, peer_marginal_ms, "ms")

        print("\n| growth | time | memory |\n| --- | --- | --- |")
        pairs = {
            "50 MB against 5 MB": measure_interleaved(make_say_job(five), make_say_job(fifty)),
            "10,000 ratings against 1,000": [measure_with_ratings(book, n) for n in (1000, 10_000)],
        }
        for name, (small, large) in pairs.items():
            ratios = (f"{after / before:.1f}×" for before, after in zip(small, large, strict=True))
            print(f"| {name} |", " | ".join(ratios), "|")


if __name__ == "__main__":
    main()
