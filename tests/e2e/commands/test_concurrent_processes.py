"""Concurrent processes on one voice keep every acknowledged rating, even when killed."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from engine import Voice

RATINGS = ("good", "bad", "neutral")


def read_quote(process):
    return json.loads(process.stdout.readline())["text"]


def send_rating(process, rating):
    process.stdin.write(f"{rating}\n".encode())
    return read_quote(process)


def read_ratings(directory):
    with Voice.open(directory) as voice:
        return [(entry.byline, entry.text, entry.rating) for entry in reversed(voice.history())]


def test_rating_is_stored_before_next_quote(voice_directory, launch):
    process = launch("rate", "--json", voice_directory)
    quote = read_quote(process)
    assert send_rating(process, "good")
    process.kill()
    process.wait()
    assert read_ratings(voice_directory) == [("A coach", quote, "good")]


def test_killed_processes_lose_no_acknowledged_rating(voice_directory, launch):
    def rate_until_killed(name):
        rng = Random(name)
        ratings = rng.choices(RATINGS, k=500)
        process = launch("rate", "--json", voice_directory, "--byline", name)
        process.stdin.write("\n".join(ratings).encode())
        output = b"".join(process.stdout.readline() for _ in range(rng.randint(1, 12)))
        time.sleep(rng.uniform(0, 0.03))
        process.kill()
        *quotes, _partial_line = (output + process.stdout.read()).split(b"\n")
        assert quotes
        assert process.stderr.read() == b""
        texts = (json.loads(quote)["text"] for quote in quotes)
        return [(name, text, rating) for text, rating in zip(texts, ratings, strict=False)]

    names = [f"process {number}" for number in range(8)]
    with ThreadPoolExecutor(2) as executor:
        submitted = list(executor.map(rate_until_killed, names))
    stored = read_ratings(voice_directory)
    for name, expected in zip(names, submitted, strict=True):
        # The last quote shown may have been saved in the instant before the kill.
        assert [entry for entry in stored if entry[0] == name] in (expected[:-1], expected)


def test_undo_reverts_own_rating_before_newer_one(voice_directory, launch):
    ann, ben = (
        launch("rate", "--json", voice_directory, "--byline", name) for name in ("Ann", "Ben")
    )
    ann_text, ben_text = read_quote(ann), read_quote(ben)
    send_rating(ann, "good")
    send_rating(ben, "bad")
    assert send_rating(ann, "undo") == ann_text
    assert read_ratings(voice_directory) == [("Ben", ben_text, "bad")]


def test_undo_does_not_delete_later_rating_of_other_process(voice_directory, launch):
    ann, ben = (
        launch("rate", "--json", voice_directory, "--byline", name) for name in ("Ann", "Ben")
    )
    first, _ = read_quote(ann), read_quote(ben)
    second = send_rating(ann, "good")
    send_rating(ann, "good")
    assert send_rating(ben, "undo") == second
    send_rating(ben, "bad")
    assert send_rating(ann, "undo") == first
    assert [(text, rating) for _, text, rating in read_ratings(voice_directory)] == [
        (second, "bad")
    ]
