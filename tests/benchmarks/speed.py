"""Times whole processes beside markovify at its best.

python -m tests.benchmarks.speed [--large TEXT ...] [--books TEXT ...] [--growth TEXT]

`--large` times a first quote, and `--books` 5,000 sentences. `--growth` needs 50 MB of prose.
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
RUN_COUNT = 5
REPEATED_SENTENCE = "The committee will meet again on Tuesday to discuss the parking. "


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


def print_row(path, job, value, peer_value, unit):
    figures = f"{value:.3g} {unit} | {peer_value:.3g} {unit}"
    print(f"| {path.stem} | {job} | {figures} | {peer_value / value:.1f}× |", flush=True)


def report_first_quote(path):
    cold, warm, peer = measure_interleaved(
        make_say_job(path), make_say_job(path, is_cached=True), make_markovify_job(path)
    )
    print_row(path, "first quote", cold.seconds, peer.seconds, "s")
    print_row(path, "the same, cached", warm.seconds, peer.seconds, "s")
    print_row(path, "peak memory for the first", cold.megabytes, peer.megabytes, "MB")


def report_bulk(path):
    bulk, peer = measure_interleaved(make_say_job(path, 5000), make_markovify_job(path, 5000))
    print_row(path, "5,000 sentences", bulk.seconds, peer.seconds, "s")
    with isolate_home():
        store_ratings(path, 10_000)
        rated, peer = measure_interleaved(
            make_say_job(path, 5000, is_cached=True), make_markovify_job(path, 5000)
        )
    print_row(path, "the same, with 10,000 ratings", rated.seconds, peer.seconds, "s")


def report_growth(path, directory):
    one, five, ten, fifty = (copy_prefix(path, size, directory) for size in (1, 5, 10, 50))
    repeated, one_line = directory / "repeated.txt", directory / "line.txt"
    repeated.write_text(REPEATED_SENTENCE * (1_000_000 // len(REPEATED_SENTENCE)))
    with ten.open("rb") as source, one_line.open("wb") as target:
        target.writelines(line.strip() + b" " for line in source)

    def measure_texts(*paths):
        return measure_interleaved(*map(make_say_job, paths))

    pairs = {
        "50 MB against 5 MB": measure_texts(five, fifty),
        "10,000 ratings against 1,000": [measure_with_ratings(one, n) for n in (1000, 10_000)],
        "1 MB of one sentence against prose": measure_texts(one, repeated),
        "10 MB on one line against wrapped": measure_texts(ten, one_line),
    }
    print("\n| first quote | time | memory |\n| --- | --- | --- |")
    for name, (baseline, cost) in pairs.items():
        ratios = (f"{after / before:.1f}×" for before, after in zip(baseline, cost, strict=True))
        print(f"| {name} |", " | ".join(ratios), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", nargs="+", type=Path, default=[])
    parser.add_argument("--books", nargs="+", type=Path, default=[])
    parser.add_argument("--growth", type=Path)
    arguments = parser.parse_args()
    with isolate_home() as directory:
        print("| text | job | fast-markov | markovify | ratio |\n" + "| --- " * 5 + "|")
        for path in arguments.large:
            report_first_quote(path)
        for path in arguments.books:
            report_bulk(path)
        if arguments.growth:
            report_growth(arguments.growth, directory)


if __name__ == "__main__":
    main()
