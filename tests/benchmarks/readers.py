"""Times each reader and export format on generated text, and prints Markdown tables.

python -m tests.benchmarks.readers [MEGABYTES]
"""

import random
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from engine.common.quote import Piece, Quote
from engine.export import render_card, render_export
from engine.readers import ContentFilter, read_source
from tests.support.format_samples import FORMATS, encode_content

TEXT_FORMATS = ("html", "json", "text", "fortune")
FIRST_READ_SCRIPT = """
import pathlib, sys, time
from engine.readers import ContentFilter, read_source
start = time.process_time()
read_source(pathlib.Path(sys.argv[1]), ContentFilter())
print(time.process_time() - start)
"""
WORDS = (
    "the a we they river café morning never always walked said thought of in with under old "
    "bright small house road letter friend because and but was had Monday London"
)


def generate_paragraphs(char_count: int) -> Iterator[str]:
    rng = random.Random(0)
    words = WORDS.split()
    while char_count > 0:
        sentences = (rng.choices(words, k=rng.randint(5, 25)) for _ in range(rng.randint(1, 6)))
        paragraph = " ".join(f"So {' '.join(sentence)}." for sentence in sentences)
        char_count -= len(paragraph)
        yield paragraph


def measure_seconds(function: Callable[[], object]) -> float:
    """Return the shorter CPU time of two calls."""
    return min(timeit.repeat(function, timer=time.process_time, number=1, repeat=2))


def measure_first_read_seconds(path: Path) -> float:
    """Return the CPU time of one read in a new process, which includes importing the reader."""
    return float(subprocess.check_output([sys.executable, "-c", FIRST_READ_SCRIPT, path]))


def report_readers(megabytes: float, directory: Path) -> None:
    small, large = (list(generate_paragraphs(size)) for size in (10_000, int(megabytes * 1e6)))
    print("| format | first 10 KB, ms | MB/s |\n| --- | ---: | ---: |")
    for label, name, build in FORMATS:
        path = directory / name
        path.write_bytes(encode_content(build(small)))
        first_seconds = measure_first_read_seconds(path)
        path.write_bytes(encode_content(build(large)))
        seconds = measure_seconds(partial(read_source, path, ContentFilter()))
        print(f"| {label} | {1000 * first_seconds:.0f} | {megabytes / seconds:.1f} |", flush=True)


def report_exports() -> None:
    sentences = (f"{text.partition('.')[0]}." for text in generate_paragraphs(10**7))
    quotes = [Quote(s, "Ann", (s,), 3, (Piece(s, "input"),)) for s in islice(sentences, 10_000)]
    renderers = {
        **{name: partial(render_export, export_format=name) for name in TEXT_FORMATS},
        "gallery": partial(render_export, export_format="html", gallery=True),
    }
    print("\n| export | 10 quotes, ms | 10,000 quotes, ms |\n| --- | ---: | ---: |")
    for label, render in renderers.items():
        calls = (partial(render, quotes[:count], language="en") for count in (10, 10_000))
        print("| {} | {:.1f} | {:.0f} |".format(label, *(1000 * measure_seconds(c) for c in calls)))
    seconds = measure_seconds(lambda: [render_card(quote, "en") for quote in quotes[:10]])
    print(f"| png | {1000 * seconds:.0f} | |")


def main(megabytes: float) -> None:
    with tempfile.TemporaryDirectory() as directory:
        report_readers(megabytes, Path(directory))
    report_exports()


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
