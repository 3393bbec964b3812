"""A random walk: copy a span, jump to another index that follows the same tokens, and repeat.

It generates the classic and ngram styles, and smooth sentences that one join cannot satisfy.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from engine.corpus.corpus import Corpus
from engine.generation.candidates import Candidate, LiteralText, Span
from engine.generation.freshness import compute_max_overlap
from engine.generation.keywords import KeywordGroup, sample_occurrences
from engine.generation.request import SentenceRequest
from engine.text.grammar import STATE_MASK, PosTag
from engine.text.normalization import split_normalized_words
from engine.text.segmenter import LOCKED

_MAX_WALKS = 160
_TOPIC_WALKS = 4
_STRICT_WALKS = 40
_MAX_DUPLICATES = 5
"""This many consecutive walks without a new text show that the source has no other."""
_MAX_TARGETS = 24
_KEYWORD_WINDOW = 7
"""How many tokens before a keyword the walk may enter its sentence."""
_SOFT_MAX_CHARS = 260


class _JoinRule(NamedTuple):
    interval: int | None
    """The number of tokens between joins. None joins only when a constraint requires it."""
    order: int
    """The number of tokens that both sides must share, before back-off."""
    checks_grammar: bool = False


class _Position(NamedTuple):
    corpus: Corpus
    token_index: int


def generate_walks(request: SentenceRequest, rng: Random) -> Iterator[Candidate]:
    """Yield the results of a bounded number of walks. Later ones may jump on a tag alone."""
    if request.style == "classic":
        rule = _JoinRule(request.fragment_length - 1, order=1)
    elif request.style == "ngram":
        rule = _JoinRule(1, request.order or request.fragment_length - 1)
    else:
        rule = _JoinRule(None, order=3, checks_grammar=True)
    texts: set[str] = set()
    for walk_indices in (range(_STRICT_WALKS), range(_STRICT_WALKS, _MAX_WALKS)):
        duplicate_count = 0
        for walk_index in walk_indices:
            groups = request.constraints.keyword_groups
            if not groups and request.topic and walk_index < _TOPIC_WALKS:
                groups = (request.topic,)
            if candidate := _Walk(request, groups, rule, rng, walk_index >= _STRICT_WALKS).run():
                duplicate_count = duplicate_count + 1 if candidate.text in texts else 0
                if duplicate_count == _MAX_DUPLICATES:
                    break
                texts.add(candidate.text)
                yield candidate


def _get_previous_tag(corpus: Corpus, token_index: int) -> int:
    return corpus.pos_tags.data[corpus.tokens.data[token_index - 1]]


class _Walk:
    """Reads arrays through `.data`, because a memoryview gives scalars faster than numpy."""

    def __init__(
        self,
        request: SentenceRequest,
        keyword_groups: tuple[KeywordGroup, ...],
        rule: _JoinRule,
        rng: Random,
        is_relaxed: bool,
    ) -> None:
        self.starts, self.suffix_corpus = request.starts, request.suffix_corpus
        self.constraints, self.rule, self.rng = request.constraints, rule, rng
        self.is_relaxed = is_relaxed
        self.soft_max_chars = min(
            self.constraints.max_chars, max(_SOFT_MAX_CHARS, self.constraints.min_chars + 100)
        )
        self.keywords = [span for group in keyword_groups if (span := self._sample_keyword(group))]
        """The occurrences that the walk has yet to pass through, the next one last."""
        rng.shuffle(self.keywords)
        prefix = self.starts.literal_prefix
        self.parts: list[Span | LiteralText] = [prefix] if prefix else []
        prefix_text = prefix.text if prefix else ""
        self.corpus = self.starts.corpus
        self.index = self.span_start = self._sample_start()
        self.stop = self.corpus.stops.data[self.corpus.find_sentence_index(self.index)]
        self.char_count = len(prefix_text) or -self.corpus.has_leading_space.data[self.index]
        self.word_count = len(split_normalized_words(prefix_text))
        self.overlap = min(self.word_count, 3)
        """Consecutive words that match the corpus here, including those shared at the last join."""
        self.context = list(self.corpus.get_symbols(self.index - 1, self.index)) if prefix else []
        self.min_join_index = self.index + self.starts.fixed_token_count
        self.has_reached_suffix_corpus = self.suffix_corpus is self.corpus
        self.token_counts = dict.fromkeys([self.suffix_corpus, self.corpus], 0)

    def run(self) -> Candidate | None:
        tokens_since_join, interval = -1, self.rule.interval
        while self.index < self.stop:
            if self.char_count > min(self.constraints.max_chars, 2 * self.soft_max_chars):
                return None
            self._lock_nearby_keyword()
            if self.context and self.index >= self.min_join_index and self._get_nesting() != LOCKED:
                is_due = interval is not None and tokens_since_join >= interval
                if self._jump_to_keyword() or self._try_join(is_due):
                    tokens_since_join = 0
            self._copy_token()
            tokens_since_join += 1
        if self.keywords:
            return None
        last_span = Span(self.corpus, self.span_start, self.index)
        return Candidate(*self.parts, last_span, capitalize=self.starts.corpus.is_capitalized)

    def _get_nesting(self) -> int:
        return self.corpus.nesting.data[self.index]

    def _copy_token(self) -> None:
        corpus, index = self.corpus, self.index
        token = corpus.tokens.data[index]
        self.context.append(corpus.symbols.data[token])
        self.char_count += len(corpus.forms[token]) + corpus.has_leading_space.data[index]
        self.index += 1
        self.token_counts[corpus] += 1
        if self.index < self.stop:
            word_count = corpus.remaining_words.data[index] - corpus.remaining_words.data[index + 1]
            self.word_count += word_count
            self.overlap += word_count

    def _jump_to_position(self, target: _Position, shared_count: int) -> None:
        corpus, index = target
        if target == (self.corpus, self.index):
            return
        if self.index > self.span_start:
            self.parts.append(Span(self.corpus, self.span_start, self.index))
        self.corpus, self.span_start, self.index, self.min_join_index = corpus, index, index, index
        self.stop = corpus.stops.data[corpus.find_sentence_index(index)]
        self.has_reached_suffix_corpus |= corpus is self.suffix_corpus
        while shared_count < min(index, len(self.context), 16) and (
            corpus.symbols.data[corpus.tokens.data[index - shared_count - 1]]
            == self.context[-shared_count - 1]
        ):
            shared_count += 1
        self.overlap = shared_count

    def _try_join(self, is_due: bool) -> bool:
        """Join if the rule's interval is due or a constraint requires it, with back-off."""
        is_required = self._is_join_required()
        if not is_due and not is_required:
            return False
        best: tuple[float, _Position, int] | None = None
        # At order 0, a target only has to follow the same tag.
        min_order = 0 if self.is_relaxed and self._is_next_token_banned() else 1
        for order in range(min(self.rule.order, len(self.context)), min_order - 1, -1):
            for target in self._sample_targets(order, is_required):
                cost = self._compute_cost(target)
                if best is None or cost < best[0]:
                    best = cost, target, order
                if not cost:
                    break
            if best and (not best[0] or not is_required):
                break
        if best and (is_due or best[0] < 1 or self._is_last_opportunity()):
            self._jump_to_position(best[1], best[2])
            return True
        return is_due

    def _is_join_required(self) -> bool:
        corpus, index, constraints = self.corpus, self.index, self.constraints
        remaining_words = corpus.remaining_words.data[index]
        final_chars = self.char_count + corpus.remaining_chars.data[index]
        if constraints.requires_freshness:
            limit = compute_max_overlap(self.word_count + remaining_words)
            if self.overlap + remaining_words > limit and self.overlap >= min(
                limit - 3, 0.6 * limit
            ):
                return True
        if remaining_words <= 6 and (
            self.keywords
            or final_chars < constraints.min_chars
            or not self.has_reached_suffix_corpus
        ):
            return self.word_count > 1
        if final_chars > self.soft_max_chars and self.soft_max_chars - self.char_count < 70:
            return self.word_count > 1
        if not constraints.blocklist:
            return False
        next_tokens = corpus.tokens.data[index : min(index + 3, self.stop)]
        return any(map(constraints.blocklist.get_form_mask(corpus).data.__getitem__, next_tokens))

    def _is_next_token_banned(self) -> bool:
        blocklist, token = self.constraints.blocklist, self.corpus.tokens[self.index]
        return bool(blocklist and blocklist.get_form_mask(self.corpus)[token])

    def _is_last_opportunity(self) -> bool:
        is_near_stop = self.corpus.remaining_words.data[self.index] <= 2
        return self.overlap >= 12 or is_near_stop or bool(self.constraints.blocklist)

    def _sample_targets(self, order: int, must_diverge: bool) -> Iterator[_Position]:
        """Yield random positions that follow the last `order` tokens."""
        context, nesting = tuple(self.context[-order:]), self._get_nesting()
        blocklist = self.constraints.blocklist
        next_symbol = self.corpus.symbols.data[self.corpus.tokens.data[self.index]]
        # The less used corpus goes first, since the larger one would otherwise match most contexts.
        for corpus in sorted(self.token_counts, key=self.token_counts.__getitem__):
            indices = (
                corpus.suffix_index.find_indices_after(context).data
                if order
                else range(len(corpus.tokens))
            )
            for _ in range(min(_MAX_TARGETS, 3 * len(indices))):
                index = indices[int(self.rng.random() * len(indices))]
                if corpus.nesting.data[index] != nesting:
                    continue
                if not order and (
                    _get_previous_tag(corpus, index) != _get_previous_tag(self.corpus, self.index)
                ):
                    continue
                token = corpus.tokens.data[index]
                if must_diverge and corpus.symbols.data[token] == next_symbol:
                    continue
                if not (blocklist and blocklist.get_form_mask(corpus).data[token]):
                    yield _Position(corpus, index)

    def _compute_cost(self, target: _Position) -> float:
        """Return 0 for an ideal target, under 1 for a wrong length, and more for bad grammar."""
        corpus, index = target
        final_chars = self.char_count + corpus.remaining_chars.data[index]
        excess = max(final_chars - self.soft_max_chars, self.constraints.min_chars - final_chars, 0)
        if self.keywords and corpus.remaining_words.data[index] <= 6:
            excess += 40
        cost = excess / (excess + 100)
        if self.rule.checks_grammar:
            cost += self._has_other_state(target) + 0.1 * (corpus.remaining_words.data[index] > 12)
        return cost

    def _has_other_state(self, target: _Position) -> bool:
        state = target.corpus.parse_states.data[target.token_index]
        difference = state ^ self.corpus.parse_states.data[self.index]
        return bool(difference & STATE_MASK)

    def _sample_keyword(self, group: KeywordGroup) -> Span | None:
        spans = []
        for corpus in dict.fromkeys([self.starts.corpus, self.suffix_corpus]):
            starts, stops = sample_occurrences(group, corpus, self.rng, 1)
            spans += [Span(corpus, *pair) for pair in zip(starts.data, stops.data, strict=True)]
        return self.rng.choice(spans) if spans else None

    def _sample_start(self) -> int:
        """Half of the time, try the start of the first keyword's own sentence."""
        starts = self.starts
        if self.keywords and self.keywords[-1].corpus is starts.corpus and self.rng.random() < 0.5:
            sentence_index = self.keywords[-1].sentence_index
            start = starts.corpus.starts[sentence_index : sentence_index + 1]
            if starts.sample_acceptance(start, self.rng)[0]:
                return int(start[0])
        return int(starts.sample(self.rng, 1)[0])

    def _lock_nearby_keyword(self) -> None:
        """Forbid joins up to the next keyword once it is within `_KEYWORD_WINDOW`."""
        if self.keywords:
            corpus, start, stop = self.keywords[-1]
            is_ahead = 0 <= start - self.index <= _KEYWORD_WINDOW and start < self.stop
            if corpus is self.corpus and is_ahead:
                self.min_join_index = max(self.min_join_index, stop)
                self.keywords.pop()

    def _jump_to_keyword(self) -> bool:
        """Jump to an index shortly before the next keyword, if one is compatible."""
        if not self.keywords:
            return False
        corpus, start, _ = keyword = self.keywords[-1]
        sentence_start = corpus.starts.data[keyword.sentence_index]
        previous_tag = _get_previous_tag(self.corpus, self.index)
        for index in range(start, max(start - _KEYWORD_WINDOW, sentence_start) - 1, -1):
            is_first, target = index == sentence_start, _Position(corpus, index)
            if (0 if is_first else corpus.nesting.data[index]) != self._get_nesting():
                continue
            previous_symbol = corpus.symbols.data[corpus.tokens.data[index - 1]]
            if not is_first and previous_symbol == self.context[-1]:
                checks_grammar = self.rule.checks_grammar and not self.is_relaxed
                is_compatible = not (checks_grammar and self._has_other_state(target))
            elif self.is_relaxed:
                tag = PosTag.COMMA if is_first else _get_previous_tag(corpus, index)
                is_compatible = tag == previous_tag or self.rng.random() < 0.03
            else:
                is_compatible = False
            if is_compatible:
                self._jump_to_position(target, 0)
                self._lock_nearby_keyword()
                return True
        return False
