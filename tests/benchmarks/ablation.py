"""Switches off each mechanism of generation in turn, and measures what changes.

python -m tests.benchmarks.ablation short.txt book.txt [--seeds N] [--count N] [--only REGEX]
    [--quality fast|high] [--humor LEVEL] [--raters REGEX] [--try NAME=VALUE[,NAME=VALUE] ...]

The first row is the mean over texts and seeds. The others are paired differences from it, with 95%
confidence intervals. The language model judges coherence and humor, and its scores are cached.
"""

import argparse
import math
import pickle
import re
import time
from ast import literal_eval
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean, median, stdev
from unittest.mock import patch

import numpy as np

from engine import Options, Voice, get_model_status
from engine.generation.parameters import Parameters, SearchSize
from engine.generation.quote_generator import QuoteGenerator
from engine.scoring.humor_head import HUMOR_HEAD_PATH
from engine.scoring.language_model import LanguageModelScorer
from tests.benchmarks.harness import isolate_home
from tests.benchmarks.learning import UNRATED_COUNT, measure_rater
from tests.benchmarks.raters import build_preferences
from tests.support.evaluator import split_words

CACHE_DIRECTORY = Path(".ablation_cache").absolute()
VARIETY_WORDS, PHRASE_WORDS = 500, 4
ABLATIONS = {
    "length": "too_short=0,too_long=0",
    "repeated pairs": "repeated_pairs=0",
    "repeated words": "repeated_words=0",
    "preference": "preference=0",
    "preferred seeds": "seed_pool_ratio=1",
    "the coherence floor's curve": "saturation_log_odds=50",
    "the packaged scorer's width": "search=(320,40),model_search=(600,500,3)",
    "the search's width": "search=(80,350),model_search=(150,3500,3)",
}
MODEL_ABLATIONS = {
    "the candidate cache": "cache_size=1",
    "further blocks": "max_blocks=2",
    "the limit on shared sentences": "model_search=(600,3500,1000)",
}
HUMOR_ABLATIONS = {
    "humor": "humor=0",
    "grammar": "grammar=0",
    "coherence": "coherence=0",
    "the guest window": "guest_window=600,guest_window_step=600",
}


def build_parameters(assignments):
    """Apply `name=value,...`, where a name is a field of `Parameters` or a score column."""
    parameters = Parameters()
    for name, text in re.findall(r"(\w+)=(\(.*?\)|[^,]+)", assignments):
        value = literal_eval(text)
        changes = {name: SearchSize(*value) if isinstance(value, tuple) else value}
        if not hasattr(parameters, name):
            assert name in parameters.humor_weights, name
            fields = [f for f in ("weights", "humor_weights") if name in getattr(parameters, f)]
            changes = {field: getattr(parameters, field) | changes for field in fields}
        parameters = replace(parameters, **changes)
    return parameters


@contextmanager
def cache_model_scores():
    """Make the language model score each text once. Yields the list of texts requested."""
    version = f"{get_model_status().directory.name}-{hash(tuple(HUMOR_HEAD_PATH.read_bytes()))}"
    path, rows, requested, score = CACHE_DIRECTORY / version, {}, [], LanguageModelScorer.score
    with suppress(FileNotFoundError):
        rows = pickle.loads(path.read_bytes())

    def score_with_cache(self, texts):
        requested.extend(texts)
        if missing := [text for text in texts if text not in rows]:
            scores = score(self, missing)
            for index, text in enumerate(missing):
                rows[text] = {name: values.item(index) for name, values in scores.items()}
        return {name: np.array([rows[text][name] for text in texts]) for name in rows[texts[0]]}

    try:
        with patch.object(LanguageModelScorer, "score", score_with_cache):
            yield requested
    finally:
        CACHE_DIRECTORY.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(rows))


def measure_repeated_share(texts):
    """Return the share of `texts` that have a phrase of an earlier one."""
    seen, count = set(), 0
    for words in map(split_words, texts):
        phrases = set(zip(*(words[offset:] for offset in range(PHRASE_WORDS)), strict=False))
        count += not seen.isdisjoint(phrases)
        seen |= phrases
    return count / len(texts)


def measure_run(path, seed, arguments, judge, requested):
    options = Options(seed=seed, quality=arguments.quality, humor=arguments.humor)
    with Voice.open(path, options=options) as voice:
        requested.clear()
        start_time = time.thread_time()
        texts = [quote.text for quote in voice.generate_quotes(arguments.count)]
        seconds, scored_count = time.thread_time() - start_time, len(requested)
    scores = {name: np.mean(1 / (1 + np.exp(-v))) for name, v in judge.score(texts).items()}
    words = [*split_words(text) for text in reversed(texts)][:VARIETY_WORDS]
    return {
        "coherence": scores["coherence"],
        **({"grammar": scores["grammar"], "humor": scores["humor"]} if arguments.humor else {}),
        "variety": len(set(words)) / len(words),
        "repetition": measure_repeated_share(texts),
        "characters": median(map(len, texts)),
        "ms a quote, without the model": 1000 * seconds / len(texts),
        **({"scored a quote": scored_count / len(texts)} if scored_count else {}),
        **(
            {"simulated raters": measure_raters(path, options, arguments.raters)}
            if arguments.raters
            else {}
        ),
    }


def measure_raters(path, options, pattern):
    """Return the mean liked share of late quotes for the raters whose names match `pattern`."""
    with Voice.open(path, options=options) as voice:
        unrated = [quote.as_json() for quote in voice.generate_quotes(UNRATED_COUNT)]
    raters = build_preferences(unrated, Random(options.seed))
    names = filter(re.compile(pattern).search, raters)
    return mean(measure_rater(path, raters[n], unrated, options, options.seed)[2] for n in names)


def format_cell(values, baseline):
    digits = 2 if max(baseline) <= 1 else 0
    if values is baseline:
        return f"{mean(values):.{digits}f}"
    differences = [value - base for value, base in zip(values, baseline, strict=True)]
    # This approximates Student's t at 97.5% within 3%, from four runs on.
    quantile = 1.96 + 2.4 / (len(values) - 1) + 3.6 / (len(values) - 1) ** 2
    margin = quantile * stdev(differences) / math.sqrt(len(values))
    return f"{mean(differences):+.{digits}f} ± {margin:.{digits}f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--count", type=int, default=32)
    parser.add_argument("--quality", default="fast")
    parser.add_argument("--humor")
    parser.add_argument("--raters", help="also run the simulated raters whose names match")
    parser.add_argument("--only", default="", help="only the mechanisms whose names match")
    parser.add_argument("--try", dest="trials", nargs="*", default=[], help="further variants")
    arguments = parser.parse_args()
    ablations = ABLATIONS | (MODEL_ABLATIONS if arguments.quality == "high" else {})
    ablations |= HUMOR_ABLATIONS if arguments.humor else {}
    variants = {"nothing": ""} | {
        k: v for k, v in ablations.items() if re.search(arguments.only, k)
    }
    baseline = None
    with isolate_home(keep_model=True), cache_model_scores() as requested:
        judge = LanguageModelScorer(get_model_status().directory)
        for name, assignments in (variants | {each: each for each in arguments.trials}).items():
            with patch.object(QuoteGenerator, "parameters", build_parameters(assignments)):
                runs = [
                    measure_run(path, seed, arguments, judge, requested)
                    for path in arguments.texts
                    for seed in range(1, arguments.seeds + 1)
                ]
            columns = {key: [run[key] for run in runs] for key in runs[0]}
            if not baseline:
                baseline = columns
                print(
                    "| without |", " | ".join(columns), "|\n" + "| --- " * (len(columns) + 1) + "|"
                )
            cells = (format_cell(columns[key], baseline[key]) for key in columns)
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
