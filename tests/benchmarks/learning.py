"""Measures how soon simulated raters get what they like.

python -m tests.benchmarks.learning book.txt [--runs N] [--raters REGEX] [--humor strong]
"""

import argparse
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean

from engine import Options, Voice
from tests.benchmarks.harness import isolate_home
from tests.benchmarks.raters import (
    build_controls,
    build_guest_preferences,
    build_predicate,
    build_preferences,
    get_score,
)
from tests.support.evaluator import split_words

RATING_COUNT = 150
CHANGE_INDEX = 100
LABEL_NOISE = 0.1
UNRATED_COUNT = 1000
EARLY_WINDOW, LATE_WINDOW = slice(40, 60), slice(-50, None)


def run_session(path, predicates, options, seed):
    """Return the quotes and their noise-free labels. A second predicate adds 50 ratings."""
    rng, quotes, labels = Random(f"keys {seed}"), [], []
    with isolate_home(), Voice.open(path, options=replace(options, seed=seed)) as voice:
        for index in range(RATING_COUNT + 50 * (len(predicates) - 1)):
            quotes.append((quote := voice.quote()).as_json())
            labels.append(predicates[-1 if index >= CHANGE_INDEX else 0](quotes[-1]))
            voice.rate(quote, "good" if labels[-1] != (rng.random() < LABEL_NOISE) else "bad")
    return quotes, labels


def count_distinct_words(quotes):
    return len(set([word for quote in quotes for word in split_words(quote["text"])][:500]))


def measure_rater(path, scores, unrated, options, seed):
    """Return the liked share of unrated, early and late quotes, then variety and score."""
    predicates = [build_predicate(score, unrated) for score in scores]
    quotes, labels = run_session(path, predicates, options, seed)
    base_variety = mean(count_distinct_words(unrated[start:]) for start in range(0, 500, 50))
    return (
        mean(map(predicates[-1], unrated)),
        mean(labels[EARLY_WINDOW]),
        mean(labels[LATE_WINDOW]),
        count_distinct_words(quotes[LATE_WINDOW]) / base_variety,
        mean(map(get_score, quotes[LATE_WINDOW])),
    )


def print_row(name, values):
    print(f"| {name} |", " | ".join(f"{value:.2f}" for value in values), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--raters", default="", help="only the raters whose names match")
    parser.add_argument("--humor", choices=["none", "strong"], default="none")
    parser.add_argument("--no-taste", action="store_true")
    arguments = parser.parse_args()
    path, seeds = arguments.text, range(1, arguments.runs + 1)
    options = Options(quality="fast", humor=arguments.humor, no_taste=arguments.no_taste, seed=0)
    with isolate_home(), Voice.open(path, options=options) as voice:
        unrated = [voice.quote().as_json() for _ in range(UNRATED_COUNT)]

    def measure_raters(build_raters):
        raters, rows = {seed: build_raters(Random(seed)) for seed in seeds}, []
        for name in filter(re.compile(arguments.raters).search, raters[1]):
            runs = [measure_rater(path, raters[s][name], unrated, options, s) for s in seeds]
            rows.append(list(map(mean, zip(*runs, strict=True))))
            print_row(name, rows[-1])
        return rows

    print("| the rater likes | unrated | 41–60 | 101–150 | variety | score |")
    print("| --- " * 6 + "|")
    build_raters = build_preferences if arguments.humor == "none" else build_guest_preferences
    rows = measure_raters(partial(build_raters, unrated))
    print_row("**mean**", map(mean, zip(*rows, strict=True)))
    print_row("**worst**", map(min, zip(*rows, strict=True)))
    measure_raters(partial(build_controls, unrated))


if __name__ == "__main__":
    main()
