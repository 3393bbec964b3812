"""Steered quotes: replies to read, the coherence of typed starts, and the cost of each option.

python -m tests.benchmarks.steering replies [--messages tuning|test] [--quality Q] [--humor LEVEL]
python -m tests.benchmarks.steering starts [TEXT ...] [--quality Q] [--count N]
python -m tests.benchmarks.steering cost [TEXT ...] [--count N]

A reader labels each reply as addressing its message, as a fitting evasion, or as neither.
`starts` prints the share that the language model finds coherent, which is not independent of the
ranking at quality high. `cost` prints processor seconds per quote at that quality.
"""

import argparse
import time
import tomllib
from pathlib import Path
from statistics import mean

from engine import Options, Voice, get_model_status
from engine.scoring.language_model import LanguageModelScorer
from tests.benchmarks.harness import isolate_home
from tests.support.processes import SAMPLE_PATH

MESSAGES = tomllib.loads(Path(__file__).with_name("reply_messages.toml").read_text("utf-8"))
STARTS = (
    *("I have no idea", "My grandmother always said", "The problem with pineapple"),
    *("Nobody warned me", "Honestly,", "If I were a wizard", "My cat is", "Tomorrow we shall"),
)
TOPICS = ("money", "bad weather", "losing", "children")


def open_voice(path, quality, **options):
    return Voice.open(path, options=Options(seed=1, quality=quality, **options))


def print_replies(arguments):
    with open_voice(SAMPLE_PATH, arguments.quality, humor=arguments.humor) as voice:
        for number, message in enumerate(MESSAGES[arguments.messages], 1):
            print(f"{number}. {message}\n   {voice.quote(reply=message)}", flush=True)


def print_start_coherence(arguments):
    scorer = LanguageModelScorer(get_model_status().directory)
    for path in arguments.texts:
        with open_voice(path, arguments.quality, sentences=1) as voice:
            texts = [
                q.text for s in STARTS for q in voice.generate_quotes(arguments.count, start=s)
            ]
        log_odds = scorer.score(texts)["coherence"]
        print(
            f"{path.name}: coherent {mean(map(int, log_odds > 0)):.2f}, mean {log_odds.mean():.2f}"
        )


def print_costs(arguments):
    values_by_option = {"reply": MESSAGES["tuning"], "topic": TOPICS, "start": STARTS}
    for path in arguments.texts:
        baseline = measure_seconds(path, [{}] * arguments.count)
        print(f"{path.name}: unsteered {baseline:.2f} s", flush=True)
        for name, values in values_by_option.items():
            requests = [{name: values[index % len(values)]} for index in range(arguments.count)]
            print(f"  {name}: {measure_seconds(path, requests) / baseline:.2f}×", flush=True)


def measure_seconds(path, requests):
    """Include loading the models, as a command does."""
    start_time = time.process_time()
    with open_voice(path, "high") as voice:
        for options in requests:
            voice.quote(**options)
    return (time.process_time() - start_time) / len(requests)


def main():
    commands = {"replies": print_replies, "starts": print_start_coherence, "cost": print_costs}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command", choices=commands)
    parser.add_argument("texts", nargs="*", type=Path, default=[SAMPLE_PATH])
    parser.add_argument("--messages", choices=MESSAGES, default="test")
    parser.add_argument("--quality", choices=("high", "fast"), default="high")
    parser.add_argument("--humor")
    parser.add_argument("--count", type=int, default=6)
    arguments = parser.parse_args()
    with isolate_home(keep_model=True):
        commands[arguments.command](arguments)


if __name__ == "__main__":
    main()
