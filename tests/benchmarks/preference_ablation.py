"""Switches off each mechanism of the preference model, in an offline simulation.

python -m tests.benchmarks.preference_ablation book.txt... [--runs N] [--variants REGEX]

The model picks from a fixed pool of quotes, by the cascade's own ranking function.
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from engine import Entry, Options, Rating, Voice
from engine.corpus.build import build_text_corpus
from engine.corpus.splices import Spans
from engine.generation.parameters import Parameters as GenerationParameters
from engine.generation.ranking import compute_terms, sum_terms
from engine.preferences.examples import build_examples
from engine.preferences.model import PreferenceModel
from engine.preferences.parameters import PARAMETERS
from engine.text.grammar import PosTag
from tests.benchmarks.harness import isolate_home
from tests.benchmarks.learning import (
    CHANGE_INDEX,
    LABEL_NOISE,
    LATE_WINDOW,
    RATING_COUNT,
    count_distinct_words,
)
from tests.benchmarks.raters import build_controls, build_predicate, build_preferences

SAMPLE_SIZE, REFIT_INTERVAL, TARGET_CHARS = 400, 10, 90
REPETITION_WEIGHT, REPETITION_DECAY = -6, 0.98
VARIANTS = {
    "all mechanisms": {},
    "no prior for scores": {"score_mean": 0},
    "no slab": {"broad_odds": 0, "narrow_odds": 0, "spike_variance": 0.2},
    "no slab for words": {"word_odds": 0},
    "no minimum count for words": {"min_word_examples": 1},
    "no concepts": {"concept_scale": 0},
    "no embedding": {"embedding_variance": 1e-6},
    "no label noise": {"label_noise": 1e-3},
    "no change point": {"change_z_score": np.inf},
    "no prior for length": {"length_variance": PARAMETERS.spike_variance},
    "no cap on the probability": {"sufficient_probability": 1},
    "no probability offset": {"probability_offset": 1e-6},
    "no evidence test": {"search_shares": (3, 2)},
    "no search at a low good share": {"search_shares": (-1, -2)},
}


class Pool:
    """Quotes of all lengths, as the sentences of a corpus."""

    def __init__(self, path):
        options = Options(quality="fast", humor="none", sentences=1, seed=0)
        with isolate_home(), Voice.open(path, options=options) as voice:
            bounds = {3500: {}, 900: {"max_chars": 55}, 600: {"min_chars": 125}}
            quotes = {q.text: q for n in bounds for q in voice.generate_quotes(n, **bounds[n])}
        self.corpus = corpus = build_text_corpus("pool", list(quotes), voice.language)
        texts = dict(enumerate(map(corpus.get_sentence, range(len(corpus.starts)))))
        indices = [index for index, text in texts.items() if text in quotes]
        self.quotes = [quotes[texts[index]] for index in indices]
        self.records = [quote.as_json() for quote in self.quotes]
        self.starts, self.stops = corpus.starts[indices], corpus.stops[indices]
        self.char_counts = np.array([len(quote.text) for quote in self.quotes])
        probabilities = np.clip([quote.coherence for quote in self.quotes], 1e-3, 1 - 1e-3)
        self.coherence = np.log(probabilities / (1 - probabilities))
        sessions = [self.run_session([bool], None, seed)[0] for seed in range(6)]
        self.unrated = [quote for session in sessions for quote in session]
        self.variety = np.mean([count_distinct_words(each[LATE_WINDOW]) for each in sessions])

    def run_session(self, predicates, parameters, seed):
        """Return the shown quotes, their noise-free labels, and the last model."""
        rng, corpus, model = np.random.default_rng(seed), self.corpus, None
        is_unshown, recency = np.ones(len(self.quotes), bool), np.zeros(len(corpus.forms))
        shown, labels, entries = [], [], []
        for count in range(RATING_COUNT + 50 * (len(predicates) - 1)):
            if parameters and count and count % REFIT_INTERVAL == 0:
                examples = build_examples(entries, [], parameters)
                model = PreferenceModel(examples, corpus.language, parameters)
            indices = rng.choice(np.flatnonzero(is_unshown), SAMPLE_SIZE, replace=False)
            ranks = self._rank_quotes(indices, model and model.scorer, recency)
            index = indices[(ranks + rng.gumbel(0, 0.5, SAMPLE_SIZE)).argmax()]
            is_unshown[index] = False
            tokens = corpus.tokens[self.starts[index] : self.stops[index]]
            recency *= REPETITION_DECAY
            recency[tokens] = corpus.pos_tags[tokens] < PosTag.ADVERB
            shown.append(self.records[index])
            labels.append(predicates[-1 if count >= CHANGE_INDEX else 0](shown[-1]))
            rating = Rating.GOOD if labels[-1] != (rng.random() < LABEL_NOISE) else Rating.BAD
            entries.append(Entry.from_quote(self.quotes[index], rating))
        return shown, labels, model

    def _rank_quotes(self, indices, scorer, recency):
        starts, stops, parameters = (
            self.starts[indices],
            self.stops[indices],
            GenerationParameters(),
        )
        ratios = self.char_counts[indices] / TARGET_CHARS
        scores = {
            "coherence": self.coherence[indices],
            "too_short": np.maximum(1 - ratios, 0),
            "too_long": np.maximum(ratios - parameters.max_length_ratio, 0),
        }
        if scorer and scorer.is_active:
            spans = [Spans.from_ranges(self.corpus, starts, stops)]
            scores["preference"] = scorer.score_spans(spans, len(indices), (), scores)
        repetition = self.corpus.sum_over_spans(recency, starts, stops) / (stops - starts)
        ranks = sum_terms(compute_terms(scores, parameters, False), len(indices))
        return ranks + REPETITION_WEIGHT * repetition


def measure_sessions(cases, parameters):
    """Return a row for each case: liked share overall and late, variety, coherence, names."""
    rows = []
    for seed, (_, pool, predicates) in enumerate(cases):
        shown, labels, model = pool.run_session(predicates, parameters, seed)
        variety = count_distinct_words(shown[LATE_WINDOW]) / pool.variety
        coherence = np.mean([quote["coherence"] for quote in shown[LATE_WINDOW]])
        name_count = sum(map(len, model.explanation))
        rows.append((np.mean(labels), np.mean(labels[LATE_WINDOW]), variety, coherence, name_count))
    return np.array(rows)


def list_cases(pools, seeds, build_raters):
    return [
        (name, pool, [build_predicate(score, pool.unrated) for score in scores])
        for pool in pools
        for seed in seeds
        for name, scores in build_raters(pool.unrated, Random(seed)).items()
    ]


def format_difference(values, baseline):
    """Return the mean of `values`, with the 95% interval of its difference from `baseline`."""
    differences = values - baseline
    margin = 1.96 * differences.std(ddof=1) / np.sqrt(len(values))
    return f"{values.mean():.2f} ({differences.mean():+.3f} ± {margin:.3f})"


def compare_variants(pools, run_count, variants):
    cases = list_cases(pools, range(run_count), build_preferences)
    names, baseline = np.array([case[0] for case in cases]), None
    print("| | 1–150 | 101–150 | worst | variety | coherence | named |", end=" ")
    print("random keys: coherence, named | coherence only |\n" + "| --- " * 9 + "|")
    for variant, overrides in variants.items():
        parameters = replace(PARAMETERS, **overrides)
        rows = measure_sessions(cases, parameters)
        baseline = rows if baseline is None else baseline
        controls = measure_sessions(
            list_cases(pools, range(4 * run_count), build_controls), parameters
        )
        worst = min(rows[names == name, 1].mean() for name in names)
        cells = [format_difference(rows[:, column], baseline[:, column]) for column in (0, 1)]
        cells += [f"{x:.2f}" for x in (worst, *rows[:, 2:4].mean(0), np.mean(rows[:, 4] > 0))]
        cells += [f"{controls[::2, 3].mean():.2f}, {np.mean(controls[::2, 4] > 0):.2f}"]
        cells += [f"{controls[1::2, 3].mean():.2f}"]
        print("|", " | ".join([variant, *cells]), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--variants", default="", help="only the variants whose names match")
    arguments = parser.parse_args()
    pattern = re.compile(f"all mechanisms|{arguments.variants}")
    variants = {name: VARIANTS[name] for name in filter(pattern.search, VARIANTS)}
    compare_variants(list(map(Pool, arguments.texts)), arguments.runs, variants)


if __name__ == "__main__":
    main()
