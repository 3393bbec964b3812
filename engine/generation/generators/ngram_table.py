"""Generates sentences from n-gram count tables, which have no running text to splice."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from engine.chain import TableChain
from engine.corpus.search import Blocklist
from engine.generation.candidates import Candidate, LiteralText
from engine.generation.constraints import Constraints
from engine.generation.request import SentenceRequest
from engine.text.normalization import normalize_case
from engine.text.punctuation import TERMINATORS

_MAX_WALKS = 200


class NgramTable:
    def __init__(self, rows: Sequence[tuple[int, Sequence[str]]], source: str, rng: Random) -> None:
        self._chain, self._source, self._rng = TableChain(rows, rng), source, rng
        self._has_terminators = not {*ngram for _, ngram in rows}.isdisjoint(TERMINATORS)

    def generate_candidates(self, request: SentenceRequest) -> Iterator[Candidate]:
        typed = request.starts.start_words.split()
        order = request.order or request.fragment_length - 1
        for walk_index in range(_MAX_WALKS):
            tokens = list(map(normalize_case, typed))
            if self._extend_tokens(tokens, request.constraints, order, walk_index > _MAX_WALKS / 2):
                text = re.sub(r" (?=[,;:.!?…])", "", " ".join([*typed, *tokens[len(typed) :]]))
                text = re.sub(r"\bi\b", "I", text)
                yield Candidate(LiteralText(text, self._source), capitalize=True)

    def _extend_tokens(
        self, tokens: list[str], constraints: Constraints, order: int, force: bool
    ) -> bool:
        """Append tokens up to a terminator, or to a sampled length if the table has none.

        With `force`, keywords are appended whether or not they follow in the table.
        """
        min_chars, max_chars = constraints.min_chars, constraints.max_chars
        keywords = [group[0].text for group in constraints.keyword_groups]
        target_chars = max(min_chars, min(self._rng.randint(40, 100), max_chars - 10))
        while (char_count := len(" ".join(tokens))) < min(max_chars, target_chars + 200):
            keywords = [keyword for keyword in keywords if keyword not in tokens]
            if char_count >= target_chars and not keywords and (force or not self._has_terminators):
                return bool(tokens)
            can_stop = bool(tokens) and char_count >= min_chars and not keywords
            context = [".", *tokens][-order:]
            followers = self._count_followers(context, constraints.blocklist, can_stop)
            if keywords and (keywords[0] in followers or not tokens or force):
                tokens.append(keywords[0])
            elif followers:
                tokens += self._rng.choices(list(followers), list(followers.values()))
            if not followers or tokens[-1][0] in TERMINATORS:
                return bool(tokens)
        return False

    def _count_followers(
        self, context: list[str], blocklist: Blocklist, can_stop: bool
    ) -> Counter[str]:
        for skip_count in range(len(context) + 1):
            followers = self._chain.followers(context[skip_count:])
            for word in list(followers):
                if not word or blocklist.matches(word) or (word[0] in TERMINATORS and not can_stop):
                    del followers[word]
            if followers:
                break
        return followers
