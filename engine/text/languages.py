"""Language detection, and each language's lexicon of function words."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.text.normalization import is_unspaced, split_normalized_words

PERSONS = ("I", "we", "you", "he", "she", "they", "it")
_LEXICON_DIRECTORY = Path(__file__).with_name("lexicons")
_STOP_WORDS = frozendict(
    en="the and of to that it is was you with i my we",
    de="der die und das nicht ist ich zu ein sich mit",
    fr="le les et est pas une je des dans il du",
    es="el los y las por una del con pero es su",
    it="il che di non è per gli della sono anche",
    pt="não os uma é em do com ao você mais",
    nl="het een van niet ik dat op zijn voor te",
    ru="и что он это как было она ты его мы",
    el="και το να η της την του με δεν είναι",
    hy="և է են որ էր այս մի ու եմ չի",
    uk="і що він це як було вона ти його ми",
)


@dataclass(frozen=True)
class Lexicon:
    speech_verbs: frozenset[str]
    connectives: frozenset[str]
    """Words that refer to the previous sentence, and so should not start a quote."""
    line_openers: frozenset[str]
    """Words without a tag that often start a line of verse, and are never names."""
    negations: frozenset[str]
    has_dotted_ordinals: bool
    persons: dict[str, str]
    """Maps each pronoun to one of `PERSONS`."""
    tag_by_word: dict[str, str]
    """Maps each listed word, mostly function words, to a lower-case `PosTag` name."""
    tag_by_suffix: dict[str, str]

    def get_tag_name(self, word: str) -> str | None:
        if word in self.tag_by_word or len(word) <= 3:
            return self.tag_by_word.get(word)
        tags = self.tag_by_suffix
        return tags.get(word[-4:]) or tags.get(word[-3:]) or tags.get(word[-2:])


@cache
def load_lexicon(language: str) -> Lexicon:
    path = _LEXICON_DIRECTORY / f"{language.partition('-')[0]}.toml"
    data = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}

    def read_set(key: str) -> frozenset[str]:
        return frozenset(data.get(key, "").split())

    def read_mapping(key: str) -> dict[str, str]:
        return {word: label for label, text in data.get(key, {}).items() for word in text.split()}

    return Lexicon(
        speech_verbs=read_set("speech_verbs"),
        connectives=read_set("connectives"),
        line_openers=read_set("line_openers"),
        negations=read_set("negations"),
        persons=read_mapping("persons"),
        has_dotted_ordinals=data.get("dotted_ordinals", False),
        tag_by_word=read_mapping("tags"),
        tag_by_suffix=read_mapping("suffix_tags"),
    )


def has_spaces(language: str) -> bool:
    return language.partition("-")[0] not in ("zh", "ja")


def detect_language(sample: Sequence[str]) -> str:
    """Return the language code of the paragraphs in `sample`, or "und" if it is undetermined."""
    word_counts = Counter(split_normalized_words(" ".join(sample)))
    unspaced = [word for word in word_counts.elements() if is_unspaced(word[0])]
    if len(unspaced) > word_counts.total() / 2:
        kana_count = sum(word <= "\u30ff" for word in unspaced)
        return "ja" if kana_count > len(unspaced) / 10 else "zh"
    scores = {
        code: sum(word_counts[word] for word in stop_words.split())
        for code, stop_words in _STOP_WORDS.items()
    }
    best_code = max(scores, key=scores.__getitem__)
    return best_code if scores[best_code] > word_counts.total() / 25 else "und"
