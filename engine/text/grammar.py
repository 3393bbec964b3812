"""Part-of-speech tags and a shallow parser, which decide whether a prefix and a suffix fit.

A finite automaton tracks which clauses of a sentence have no verb yet. Where two sentences are in
the same state, the suffix of one can complete the prefix of the other. The parse is often wrong,
but the two sides of an ungrammatical splice still tend to have different states.
"""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array, count_keys, gather_values, split_blocks
from engine.text.emoticons import is_emoticon
from engine.text.languages import Lexicon
from engine.text.normalization import normalize_case
from engine.text.punctuation import COLONS, COMMAS, DASHES, TERMINATORS


class PosTag(IntEnum):
    WORD = 0
    NOUN = auto()
    NAME = auto()
    VERB = auto()
    PRESENT = auto()
    PAST = auto()
    PARTICIPLE = auto()
    GERUND = auto()
    # Each tag from here on is a function word or punctuation.
    ADVERB = auto()
    DETERMINER = auto()
    DEMONSTRATIVE = auto()
    PREPOSITION = auto()
    PARTICLE = auto()
    TO = auto()
    SUBJECT = auto()
    PRONOUN = auto()
    OBJECT = auto()
    SUBJECT_AND_BE = auto()
    SUBJECT_AND_MODAL = auto()
    BE_PRESENT = auto()
    BE_PAST = auto()
    BE = auto()
    MODAL_PRESENT = auto()
    MODAL_PAST = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    RELATIVE = auto()
    THAT = auto()
    COMMA = auto()
    BREAK = auto()
    DASH = auto()
    STOP = auto()
    MARK = auto()


class Expectation(IntEnum):
    ANYTHING = 0
    NOUN = auto()
    BARE_VERB = auto()
    PARTICIPLE = auto()
    PARALLEL = auto()


class ParseState(NamedTuple):
    clauses: tuple[bool, ...] = (False,)
    """The clauses that have no verb yet, outermost first, and whether each has its subject."""
    expectation: Expectation = Expectation.ANYTHING
    is_past: bool = False
    """The tense of the latest verb, which a coordinated verb must match."""


_TENSE_AND_EXPECTATION = frozendict(
    {
        PosTag.PRESENT: (PosTag.PRESENT, Expectation.ANYTHING),
        PosTag.VERB: (PosTag.PRESENT, Expectation.ANYTHING),
        PosTag.PAST: (PosTag.PAST, Expectation.ANYTHING),
        PosTag.BE_PRESENT: (PosTag.PRESENT, Expectation.PARTICIPLE),
        PosTag.BE_PAST: (PosTag.PAST, Expectation.PARTICIPLE),
        PosTag.MODAL_PRESENT: (PosTag.PRESENT, Expectation.BARE_VERB),
        PosTag.MODAL_PAST: (PosTag.PAST, Expectation.BARE_VERB),
    }
)
_TAG_BY_PUNCTUATION = (
    frozendict.fromkeys(COMMAS, PosTag.COMMA)
    | frozendict.fromkeys(COLONS, PosTag.BREAK)
    | frozendict.fromkeys(DASHES, PosTag.DASH)
    | frozendict.fromkeys(TERMINATORS, PosTag.STOP)
)
_MAX_CLAUSE_DEPTH = 3


def _advance_state(state: ParseState, tag: PosTag) -> ParseState:
    """Return the state that follows `state` after a token with `tag`."""
    clauses, expectation, is_past = state

    def push_clause(has_subject: bool) -> tuple[bool, ...]:
        return (*clauses, has_subject)[-_MAX_CLAUSE_DEPTH:]

    with_subject = (*clauses[:-1], True) if clauses else ()
    lacks_subject = clauses[-1:] == (False,)
    match tag:
        case PosTag.ADVERB | PosTag.PARTICLE | PosTag.MARK | PosTag.STOP:
            return state
        case PosTag.SUBJECT:
            if expectation in (Expectation.BARE_VERB, Expectation.PARTICIPLE):
                return state  # subject-verb inversion
            clauses = with_subject if lacks_subject else push_clause(True)
            return ParseState(clauses, is_past=is_past)
        case PosTag.PRONOUN if expectation is Expectation.PARALLEL and not clauses:
            return ParseState(push_clause(True), is_past=is_past)
        case PosTag.SUBJECT_AND_BE | PosTag.SUBJECT_AND_MODAL:
            has_be = tag is PosTag.SUBJECT_AND_BE
            expectation = Expectation.PARTICIPLE if has_be else Expectation.BARE_VERB
            return ParseState(clauses[:-1] if lacks_subject else clauses, expectation)
        case PosTag.SUBORDINATOR:
            return ParseState(push_clause(False), is_past=is_past)
        case PosTag.THAT if lacks_subject or expectation is Expectation.NOUN:
            return ParseState(with_subject, is_past=is_past)
        case PosTag.RELATIVE | PosTag.THAT:
            return ParseState(push_clause(False), is_past=is_past)
        case PosTag.DETERMINER:
            return ParseState(with_subject, Expectation.NOUN, is_past)
        case PosTag.PREPOSITION:
            return ParseState(clauses, Expectation.NOUN, is_past)
        case PosTag.TO:
            return ParseState(clauses, Expectation.BARE_VERB, is_past)
        case PosTag.CONJUNCTION | PosTag.COMMA | PosTag.DASH:
            # A noun phrase before a comma, as in "In the morning,", was not the subject.
            if tag is PosTag.COMMA and clauses == (True,):
                clauses = (False,)
            return ParseState(clauses, Expectation.PARALLEL, is_past)
        case PosTag.BREAK:
            return ParseState(is_past=is_past)
        case PosTag.BE:
            return ParseState(clauses, Expectation.PARTICIPLE, is_past)
        case PosTag.BE_PRESENT if expectation is Expectation.BARE_VERB:
            return ParseState(clauses, Expectation.PARTICIPLE, is_past)
        case PosTag.VERB | PosTag.WORD | PosTag.PAST if expectation is Expectation.BARE_VERB:
            return ParseState(clauses)
        case PosTag.PAST | PosTag.PARTICIPLE | PosTag.GERUND if (
            expectation is Expectation.PARTICIPLE
        ):
            return ParseState(clauses, is_past=is_past)
        case PosTag.VERB | PosTag.PAST | PosTag.GERUND if expectation is Expectation.NOUN:
            return ParseState(clauses, is_past=is_past)
        case _ if tag in _TENSE_AND_EXPECTATION:
            tense, next_expectation = _TENSE_AND_EXPECTATION[tag]
            return ParseState(clauses[:-1], next_expectation, tense is PosTag.PAST)
        case _:
            return ParseState(with_subject, is_past=is_past)


@cache
def _build_automaton() -> tuple[Array, Array]:
    """Return the next state's row offset and code, in flat tables with a row for each state."""
    states, id_by_state, rows = [ParseState()], {ParseState(): 0}, []
    tags = list(PosTag)
    for state in states:
        row = []
        for next_state in (_advance_state(state, tag) for tag in tags):
            if next_state not in id_by_state:
                id_by_state[next_state] = len(states)
                states.append(next_state)
            row.append(id_by_state[next_state])
        rows.append(row)
    stacks = sorted({state.clauses for state in states})
    codes = [stacks.index(s.clauses) | s.expectation << 4 | s.is_past << 7 for s in states]
    next_ids = np.ravel(rows)
    return next_ids * len(PosTag), np.array(codes, np.uint8)[next_ids]


CLAUSE_MASK = 0x0F
"""The field of a state code that is 0 if no clause is open."""
STATE_MASK = 0x7F
"""All fields but the tense. They must be equal on both sides of a join."""


def compute_parse_states(tags: Array, starts: Array, stops: Array) -> Array:
    """Return the state code before each token, advancing a batch of sentences in parallel."""
    transitions, transition_codes = _build_automaton()
    codes = np.zeros(len(tags) + 1, np.uint8)
    for block in split_blocks(len(starts), 8192):
        lengths = stops[block] - starts[block]
        token_indices, rows = starts[block][np.argsort(-lengths)], np.zeros(len(lengths), np.intp)
        for active_count in np.cumsum(np.bincount(lengths)[:0:-1])[::-1].tolist():
            token_indices = token_indices[:active_count]
            cells = rows[:active_count] + tags.take(token_indices)
            rows = transitions.take(cells)
            token_indices += 1
            codes[token_indices] = transition_codes.take(cells)
    return codes


def assign_pos_tags(forms: list[str], ids: Array, lexicon: Lexicon) -> Array:
    """Return each form's tag, from `lexicon` or else from the tags that precede it in `ids`."""
    tag_by_name, form_set = {tag.name.lower(): tag for tag in PosTag}, set(forms)

    def infer_tag(form: str) -> PosTag:
        word = normalize_case(form)
        if form[0].isupper() and word not in lexicon.tag_by_word and form.lower() not in form_set:
            return PosTag.NAME
        if name := lexicon.get_tag_name(word):
            return tag_by_name[name]
        if not word[0].isalpha() and is_emoticon(form):
            return PosTag.MARK
        if word[0].isalnum() or word[-1].isalnum():
            return PosTag.WORD
        return _TAG_BY_PUNCTUATION.get(word[0], PosTag.MARK)

    tags = np.fromiter(map(infer_tag, forms), np.uint8, len(forms))
    previous_tags = gather_values(tags, ids[:-1])

    def count_after(*context_tags: PosTag) -> Array:
        is_match = gather_values(np.isin(list(PosTag), context_tags), previous_tags)
        return count_keys(ids[1:][is_match], len(forms))

    noun_score = count_after(PosTag.DETERMINER, PosTag.PREPOSITION)
    modal_tags = PosTag.MODAL_PRESENT, PosTag.MODAL_PAST, PosTag.SUBJECT_AND_MODAL
    verb_score = count_after(PosTag.SUBJECT, *modal_tags) + count_after(PosTag.TO) / 2
    is_untagged = tags == PosTag.WORD
    tags[is_untagged & (verb_score > noun_score)] = PosTag.VERB
    tags[is_untagged & (noun_score > 2 * verb_score)] = PosTag.NOUN
    return tags
