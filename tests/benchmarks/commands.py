"""The seconds that each command takes as a whole process, once its text is in the cache.

python -m tests.benchmarks.commands speech.txt book.txt [--ratings N]

A row is printed as soon as it is measured.
"""

import argparse
import shlex
import subprocess
from pathlib import Path

from tests.benchmarks.harness import COMMAND, isolate_home, measure_cost, store_ratings

# `rate` comes first, so that every voice has good quotes to post and export.
JOBS = (
    "rate {text}",
    "say {text}",
    "say {text} -n 100",
    "say {text} -n 100 --style classic",
    "say {text} -n 100 --style ngram",
    "say {text} --humor mild",
    "say {text} --humor strong",
    "say {text} -n 100 --humor mild",
    "say {text} -n 100 --humor strong",
    "say {text} -n 1000 --humor strong",
    "say -n 100 --guest {text}",
    "say {text} --reply 'Why is the ship so late?'",
    "say {text} --reply 'Why is the ship so late?' --humor strong",
    "say {text} -n 20 --about world --humor strong",
    "say {text} -n 20 --sentences 2",
    "say {text} -n 20 --start 'My zeppelin'",
    "say {text} -n 20 --about world --ban the",
    "say {text} -n 20 --reply 'What do you think of this country?'",
    "say {text} -n 20 --min-chars 400 --max-chars 500",
    "say {text} -n 20 --max-chars 60",
    "next {text} --run cat",
    "voices",
    "guests",
    "stats {text}",
    "follow {text} --after 'of the'",
    "sentences {text}",
    "init {output} {text}",
    "export {text}",
    "export {text} --good",
    "export {text} --good -o {output}.png",
    "export {text} --good -n 5 --format png -o {output}-cards",
    "export {text} --format folder -o {output}-grown",
    "model status",
)
RATINGS_INPUT = b"good\nbad\n" * 5


def measure_job(job, text_path, output_path):
    arguments = [part.format(text=text_path, output=output_path) for part in shlex.split(job)]
    return measure_cost([*COMMAND, *arguments], RATINGS_INPUT, stderr=subprocess.DEVNULL).seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--ratings", type=int, default=0, help="how many to store first")
    arguments = parser.parse_args()
    with isolate_home() as directory:
        for path in arguments.texts:
            store_ratings(path, arguments.ratings)
        print("| command |", " | ".join(path.name for path in arguments.texts), "|")
        print("| ---" * (len(arguments.texts) + 1), "|")
        for job in JOBS:
            seconds = (
                measure_job(job, path, directory / f"output-{index}")
                for index, path in enumerate(arguments.texts)
            )
            label = job.replace(" {text}", "").format(output="out")
            print(f"| `{label}` |", " | ".join(f"{each:.2f}" for each in seconds), "|", flush=True)


if __name__ == "__main__":
    main()
