"""A guest file, and the words by which its text can be told from the sample's."""

from engine.config.guests import GUESTS_DIRECTORY
from tests.support.evaluator import split_words
from tests.support.invariants import SAMPLE_TEXT

GUEST_TEXT = (GUESTS_DIRECTORY / "ships-log.txt").read_text("utf-8")
_GUEST_WORDS = set(split_words(GUEST_TEXT)) - set(split_words(SAMPLE_TEXT))


def find_guest_words(*texts):
    return _GUEST_WORDS.intersection(split_words(" ".join(texts)))


def write_guest(path):
    path.write_text(GUEST_TEXT, "utf-8")
    return path
