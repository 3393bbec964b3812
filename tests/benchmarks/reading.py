"""A blind reading: writes shuffled sheets of quotes, and tallies a reader's labels.

python -m tests.benchmarks.reading add DIRECTORY text.txt ... --methods NAME ... [--count N]
python -m tests.benchmarks.reading write DIRECTORY
python -m tests.benchmarks.reading tally DIRECTORY

For each sheet-N.txt, a reader who has not seen lines.jsonl writes sheet-N.labels by the rubric in
docs/measurements.md. An entry is the line's number, a colon, and its two labels, such as `7:21`.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from itertools import batched, islice
from pathlib import Path
from statistics import mean, median

import markovify

from engine import Options, Voice
from engine.config.guests import GUESTS_DIRECTORY
from tests.benchmarks.harness import isolate_home
from tests.support.evaluator import FreshnessEvaluator, split_words
from tests.support.invariants import separate_han_characters

SHEET_LINES = 350
OPTIONS_BY_METHOD = {
    "high": {"quality": "high"},
    "fast": {"quality": "fast"},
    "two-sentences": {"quality": "high", "sentences": 2},
    "strong": {"quality": "high", "humor": "strong"},
    "strong-fast": {"quality": "fast", "humor": "strong"},
    "book": {"quality": "high"},
    "mild": {"quality": "high", "humor": "mild"},
}
PEER_METHODS = "markovify", "author", "guests", "lines"
"""`lines` takes each line of the text as it is, for humorists' one-liners."""
MEASURES = {
    "grammatical": lambda coherence, humor: coherence > 0,
    "coherent": lambda coherence, humor: coherence == 2,
    "postable": lambda coherence, humor: coherence > 0 and humor > 0,
    "funny": lambda coherence, humor: coherence > 0 and humor == 2,
}


def list_sentences(path):
    with Voice.open(path) as voice:
        return list(voice.sentences())


def sample_peer(method, path, count):
    if method == "lines":
        return random.sample(path.read_text("utf-8").splitlines(), count)
    sentences = list_sentences(GUESTS_DIRECTORY if method == "guests" else path)
    if method == "markovify":
        model = markovify.NewlineText("\n".join(sentences), well_formed=False)
        return list(islice(filter(None, (model.make_sentence() for _ in range(99 * count))), count))
    typical = [s for s in sentences if 6 <= len(split_words(separate_han_characters(s))) <= 35]
    return random.sample(typical, min(count, len(typical)))


def generate_quotes(method, path, arguments):
    """Also print the share that is fresh, the median length, and the seconds for each quote."""
    guests = (str(arguments.book),) * (method == "book")
    options = Options(seed=arguments.seed, guest=guests, **OPTIONS_BY_METHOD[method])
    start_time = time.perf_counter()
    with Voice.open(path, options=options) as voice:
        quotes = list(voice.generate_quotes(arguments.count))
    seconds = (time.perf_counter() - start_time) / len(quotes)
    sources = [path, *guests, *[GUESTS_DIRECTORY] * (options.humor == "strong")]
    sentences = [*map(separate_han_characters, list_sentences(each)) for each in sources]
    evaluator, generated = FreshnessEvaluator(sentences), [*quote.sentences for quote in quotes]
    fresh_share = mean(evaluator.is_fresh(separate_han_characters(each)) for each in generated)
    length = median(len(quote.text) for quote in quotes)
    print(f"{path.stem}, {method}: {fresh_share:.2f} fresh, {length} characters, {seconds:.2f} s")
    return [quote.text for quote in quotes]


def add_lines(arguments):
    random.seed(arguments.seed)
    arguments.directory.mkdir(parents=True, exist_ok=True)
    for path, method in ((path, each) for path in arguments.texts for each in arguments.methods):
        if method in PEER_METHODS:
            texts = sample_peer(method, path, arguments.count)
        else:
            texts = generate_quotes(method, path, arguments)
        with (arguments.directory / "lines.jsonl").open("a") as file:
            file.writelines(json.dumps([path.stem, method, text]) + "\n" for text in texts)


def read_lines(directory):
    """Return the text's name, the method and the line, in the order of the sheets."""
    rows = list(map(json.loads, (directory / "lines.jsonl").read_text().splitlines()))
    return random.Random(0).sample(rows, len(rows))


def write_sheets(arguments):
    numbered = enumerate(read_lines(arguments.directory), 1)
    for index, sheet in enumerate(batched(numbered, SHEET_LINES, strict=False)):
        lines = "".join(f"{number}\t{text}\n" for number, (*_, text) in sheet)
        (arguments.directory / f"sheet-{index}.txt").write_text(lines, "utf-8")


def tally_labels(arguments):
    entries = " ".join(path.read_text() for path in arguments.directory.glob("sheet-*.labels"))
    labels = {int(n): (int(a), int(b)) for n, a, b in re.findall(r"(\d+):([012])([012])", entries)}
    groups = defaultdict(list)
    for number, (name, method, _) in enumerate(read_lines(arguments.directory), 1):
        for key in {"(all)", name if method in OPTIONS_BY_METHOD else "(all)"}:
            groups[method, key].append(labels[number])
    print("| method | text | lines |", " | ".join(MEASURES), "|\n" + "| --- " * 7 + "|")
    for key, group in sorted(groups.items()):
        shares = (f"{mean(test(*each) for each in group):.2f}" for test in MEASURES.values())
        print("|", " | ".join((*key, str(len(group)), *shares)), "|")


def main():
    actions = {"add": add_lines, "write": write_sheets, "tally": tally_labels}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=actions)
    parser.add_argument("directory", type=Path)
    parser.add_argument("texts", nargs="*", type=Path)
    parser.add_argument("--methods", nargs="+", choices=[*OPTIONS_BY_METHOD, *PEER_METHODS])
    parser.add_argument("--book", type=Path, help="the guest of the method `book`")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with isolate_home(keep_model=True):
        actions[arguments.action](arguments)


if __name__ == "__main__":
    main()
