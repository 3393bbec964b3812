"""Measures freshness independently of the engine's code."""

import re
from collections import Counter, defaultdict

WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


def split_words(text):
    return WORD.findall(text.lower().replace("’", "'"))


class FreshnessEvaluator:
    def __init__(self, sentences):
        self.sentences = [split_words(sentence) for sentence in sentences]
        self.text = f" {' '.join(word for sentence in self.sentences for word in sentence)} "
        self.sentence_indices = defaultdict(set)
        for index, sentence in enumerate(self.sentences):
            for word in sentence:
                self.sentence_indices[word].add(index)

    def is_fresh(self, sentence):
        words = split_words(sentence)
        window_size = min(15, round(0.7 * len(words))) + 1
        windows = (
            " ".join(words[start : start + window_size])
            for start in range(len(words) - window_size + 1)
        )
        if any(f" {window} " in self.text for window in windows):
            return False
        overlap = Counter(index for word in words for index in self.sentence_indices[word])
        max_common = 0.8 * len(words)
        return not any(
            count_common_subsequence(words, self.sentences[index]) > max_common
            for index, shared_count in overlap.items()
            if shared_count > max_common
        )


def count_common_subsequence(words, other_words):
    row = [0] * (len(other_words) + 1)
    for word in words:
        previous_row, row = row, [0]
        for column, other in enumerate(other_words):
            row.append(
                previous_row[column] + 1
                if word == other
                else max(previous_row[column + 1], row[column])
            )
    return row[-1]
