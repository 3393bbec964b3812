"""Simulated raters. Each has a test, or likes the top 15% of unrated quotes by a score."""

import re
from bisect import bisect_left
from collections import Counter
from statistics import mean

from engine import list_guests
from tests.support.evaluator import split_words

LIKED_SHARE = 0.15
PRONOUNS = frozenset(
    split_words("I me my we us our you your he him his she her it its they them their")
)
MIN_SUBJECT_SHARE = 0.03
RARE_WORD_SHARE = 0.03
# These raters match word stems. They know nothing of the model's vectors or features.
SUBJECT_STEMS = {
    "subject: meals": "eat ate dinner supper lunch breakfast tea meat beef bread butter chees "
    "egg pie cook fried stew potato whisk beer brandy wine drink drank hungr kettle food meal",
    "subject: getting about": "road street train station carriage horse cab drive drove walk "
    "journey ride rode mile travel coach cart bridge path",
    "subject: speech": "said say told tell ask spoke speak talk answer repl shout whisper voice",
    "subject: jobs and pay": "job work wage pay business econom compan employ tax income",
    "subject: foreign threats": "terror isil qaeda military troops war syria iraq iran nuclear "
    "enem attack allies threat",
    "tone: grim": "dead death die dying kill terribl horr awful dread fear afraid sad miser poor "
    "pain wretch gloom dark weep wept tears sorrow suffer ghast grave wors hate",
    "tone: approving": "good great best better fine beautiful nice sweet love happ glad splendid "
    "grand noble brave wonderful pleas proud strong delight charm",
}


def sample_rare_word(quotes, rng):
    counts = Counter(word for quote in quotes for word in sorted(set(split_words(quote["text"]))))
    words = [word for word in counts if len(word) > 3]
    words.sort(key=lambda word: abs(counts[word] / len(quotes) - RARE_WORD_SHARE))
    return rng.choice(words[:10])


def sample_words(quotes, share, ranks, rng):
    """Return random words from the frequency `ranks` that together cover `share` of `quotes`."""
    bags = [set(split_words(quote["text"])) for quote in quotes]
    counts = Counter(word for bag in bags for word in sorted(bag) if len(word) > 3)
    pool = [word for word, _ in counts.most_common()[ranks]]
    rng.shuffle(pool)
    words = set()
    while pool and mean(bool(bag & words) for bag in bags) < share:
        words.add(pool.pop())
    return words


def build_preferences(quotes, rng):
    """Map each rater's name to its scoring functions. A second one replaces the first mid-run."""
    topic = sample_words(quotes, LIKED_SHARE, slice(50, 150), rng)
    wide_topic = sample_words(quotes, LIKED_SHARE, slice(150, 500), rng)
    avoided_topic = sample_words(quotes, 1 - LIKED_SHARE, slice(25, 150), rng)
    avoided_words = sample_words(quotes, 1 - LIKED_SHARE, slice(5, 60), rng)

    def count_matches(words):
        return lambda quote: sum(word in words for word in split_words(quote["text"]))

    def measure_sentence_length(quote):
        return len(split_words(quote["text"])) / len(quote["sentences"])

    def measure_word_length(quote):
        return mean(map(len, split_words(quote["text"])))

    def measure_comma_rate(quote):
        return quote["text"].count(",") / len(split_words(quote["text"]))

    def count_marks(quote):
        return len(re.findall("[?!;:]", quote["text"]))

    def measure_pronoun_rate(quote):
        return count_matches(PRONOUNS)(quote) / len(split_words(quote["text"]))

    def build_ranker(score):
        scores = sorted(map(score, quotes))
        return lambda quote: bisect_left(scores, score(quote))

    long_words, few_commas = (
        build_ranker(measure_word_length),
        build_ranker(lambda quote: -measure_comma_rate(quote)),
    )

    def count_stems(stems):
        return lambda quote: sum(word.startswith(stems) for word in split_words(quote["text"]))

    rare_word = sample_rare_word(quotes, rng)
    # In a text without these subjects, there is nothing to learn.
    subjects = {name: count_stems(tuple(stems.split())) for name, stems in SUBJECT_STEMS.items()}
    common_subject = max(subjects.values(), key=lambda score: sum(map(score, quotes)))
    subject_raters = {
        name: [lambda quote, score=score: score(quote) > 0]
        for name, score in subjects.items()
        if mean(score(quote) > 0 for quote in quotes) >= MIN_SUBJECT_SHARE
    }
    rare_mark = "!" if mean("!" in quote["text"] for quote in quotes) >= 0.01 else "?"
    short_length = sorted(len(quote["text"]) for quote in quotes)[len(quotes) // 3]
    return {
        **subject_raters,
        "avoiding a subject": [lambda quote: not common_subject(quote)],
        "exclamation or question marks": [lambda quote: rare_mark in quote["text"]],
        "short and says “we”": [
            lambda quote: len(quote["text"]) <= short_length and count_matches({"we"})(quote) > 0
        ],
        "a rare word": [lambda quote: count_matches({rare_word})(quote) > 0],
        "a topic": [count_matches(topic)],
        "a topic of many rare words": [count_matches(wide_topic)],
        "avoiding a wide topic": [lambda quote: -count_matches(avoided_topic)(quote)],
        "avoiding a few common words": [lambda quote: -count_matches(avoided_words)(quote)],
        "brief sentences": [lambda quote: -measure_sentence_length(quote)],
        "long quotes": [lambda quote: len(quote["text"])],
        "strong punctuation": [lambda quote: count_marks(quote) + measure_comma_rate(quote)],
        "long words": [measure_word_length],
        "few pronouns": [lambda quote: -measure_pronoun_rate(quote)],
        "“we” and “you”": [count_matches({"we", "us", "our", "you", "your"})],
        "long words and few commas": [lambda quote: min(long_words(quote), few_commas(quote))],
        "brief, then commas": [lambda quote: -measure_sentence_length(quote), measure_comma_rate],
    }


def get_score(quote):
    """Return the scorer's probability that `quote` is worth posting, or else coherent."""
    return quote["humor"] or quote["coherence"]


def build_controls(quotes, rng):
    """Return raters without a preference, in the format of `build_preferences`."""
    return {
        "nothing: random keys": [lambda quote: rng.random() < 0.5],
        "nothing but the score": [lambda quote: rng.random() < get_score(quote)],
    }


def build_predicate(score, quotes):
    """Return `score` if it is a test, or a test for its threshold nearest to 15% of `quotes`."""
    scores = [score(quote) for quote in quotes]
    if isinstance(scores[0], bool):
        return score
    threshold = min(
        set(scores),
        key=lambda threshold: abs(sum(s >= threshold for s in scores) / len(scores) - LIKED_SHARE),
    )
    return lambda quote: score(quote) >= threshold


def build_guest_preferences(quotes, rng):
    """Return raters of guest splices, in the format of `build_preferences`."""
    guests = [guest.name for guest in list_guests()]
    liked = rng.sample(guests, 3)

    def has_guest(quote, names):
        return any(piece["source"] in names for piece in quote["pieces"])

    def has_meal_ending(quote):
        stems = tuple(SUBJECT_STEMS["subject: meals"].split())
        return any(word.startswith(stems) for word in split_words(quote["pieces"][-1]["text"]))

    return {
        "one guest": [lambda quote: has_guest(quote, liked[:1])],
        "three guests": [lambda quote: has_guest(quote, liked)],
        "three guests, if funny": [
            lambda quote: has_guest(quote, liked) and rng.random() < quote["humor"]
        ],
        "the guest opening": [lambda quote: quote["pieces"][0]["source"] in guests],
        "endings about meals": [has_meal_ending],
    }
