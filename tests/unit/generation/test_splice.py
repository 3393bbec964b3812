"""Properties of every retrieved splice, before any scorer sees it."""

import re
from random import Random

import numpy as np
import pytest

from engine.corpus.search import Blocklist, Phrase
from engine.generation.constraints import Constraints
from engine.generation.generators.splice import build_candidate, find_join_key, retrieve_splices
from engine.generation.starts import build_literal_starts, build_phrase_starts
from tests.support.corpora import SEA_TEXT, build_corpus, make_context, make_request, retrieve_batch
from tests.support.invariants import SHORT_TEXT, contains_phrase


def build_candidates(request):
    batch = retrieve_batch(request)
    return [build_candidate(request, batch, index) for index in range(len(batch))]


@pytest.fixture(
    params=["one source", "mashup", "keyword", "phrase start", "literal start", "humor"]
)
def sentence_request(request):
    corpus = build_corpus()
    fields = {
        "one source": {},
        "mashup": {"suffix_corpus": build_corpus(SEA_TEXT)},
        "humor": {"suffix_corpus": build_corpus(SEA_TEXT), "is_humorous": True},
        "keyword": {"constraints": Constraints(keyword_groups=((Phrase(["team"]),),))},
        "phrase start": {"starts": build_phrase_starts(corpus, ["i", "have"])},
        "literal start": {
            "starts": build_literal_starts(corpus, build_corpus("Zebras are"), "Zebras are", False)
        },
    }
    return make_request(**fields[request.param])


def test_spans_are_nonempty_and_lie_in_their_sentences(sentence_request):
    batch = retrieve_batch(sentence_request)
    left, right = batch.prefix_corpus, batch.suffix_corpus
    assert (left.starts[batch.prefix_sentence] <= batch.prefix_start).all()
    assert (batch.prefix_start < batch.prefix_end).all()
    assert (batch.prefix_end < left.stops[batch.prefix_sentence]).all()
    assert (right.starts[batch.suffix_sentence] <= batch.suffix_start).all()
    assert (batch.suffix_start < batch.suffix_end).all()
    assert (batch.suffix_end == right.stops[batch.suffix_sentence]).all()
    assert left is not right or (batch.prefix_sentence != batch.suffix_sentence).all()


def test_text_consists_of_the_spans(sentence_request):
    for candidate in build_candidates(sentence_request):
        for span, text in zip(candidate.parts[-2:], candidate.part_texts[-2:], strict=True):
            assert text.strip().lower() == span.corpus.get_text(*span[1:]).strip().lower()
            assert text.strip().lower() in span.corpus.get_sentence(span.sentence_index).lower()


def test_char_count_is_the_length_of_the_text(sentence_request):
    char_counts = retrieve_batch(sentence_request).char_count.tolist()
    pairs = zip(build_candidates(sentence_request), char_counts, strict=True)
    assert [(each.part_texts, count) for each, count in pairs if len(each.text) != count] == []


def test_shared_count_tokens_precede_both_sides_of_the_join(sentence_request):
    batch = retrieve_batch(sentence_request)
    columns = batch.prefix_end, batch.suffix_start, batch.shared_count
    assert batch.shared_count.any()
    for end, start, count in zip(*(column.tolist() for column in columns), strict=True):
        expected = batch.prefix_corpus.get_symbols(end - count, end)
        assert batch.suffix_corpus.get_symbols(start - count, start) == expected


@pytest.mark.parametrize(
    "unit", ["North##Dakota", "Lt. Gov. Smith", "(a kind man)", "“go on home”"]
)
def test_no_join_is_inside_a_unit(unit):
    decoys = "We went North to a kind friend. They go on to Smith and Dakota (a long way) at home. "
    corpus = build_corpus(decoys * 5 + SHORT_TEXT.replace(" the ", f" the {unit} "))
    unit = unit.replace("##", " ")
    candidates = build_candidates(make_request(corpus))
    assert any(unit in candidate.text for candidate in candidates)
    for candidate in candidates:
        for span in candidate.spans:
            start = corpus.starts[span.sentence_index]
            sentence = corpus.get_text(start, corpus.stops[span.sentence_index])
            offsets = [len(corpus.get_text(start, index)) for index in (span.start, span.stop)]
            for match in re.finditer(re.escape(unit), sentence):
                assert not any(match.start() < offset < match.end() for offset in offsets)


def test_bounds_prune_the_batch():
    batch = retrieve_batch(make_request(constraints=Constraints(50, 70)))
    assert 50 <= batch.char_count.min() <= batch.char_count.max() <= 70


def test_banned_words_prune_the_batch():
    request = make_request(constraints=Constraints(blocklist=Blocklist(["of"])))
    assert not any(contains_phrase(each.text, "of") for each in build_candidates(request))


@pytest.mark.parametrize("is_humorous", [False, True])
def test_required_keyword_is_in_every_splice_and_on_either_side(is_humorous):
    constraints = Constraints(keyword_groups=((Phrase(["game"]),),))
    request = make_request(constraints=constraints, is_humorous=is_humorous)
    sides = {
        tuple(contains_phrase(text, "game") for text in candidate.part_texts)
        for candidate in build_candidates(request)
    }
    assert sides - {(True, True)} == {(True, False), (False, True)}


def test_topic_marks_splices_without_excluding_others():
    request = make_request(topic=(Phrase(["game"]),))
    is_on_topic = retrieve_splices(make_context(request), Random(1), 64).scores["topic"]
    has_topic = np.array([contains_phrase(each.text, "game") for each in build_candidates(request)])
    assert is_on_topic.any() and not has_topic.all()
    assert has_topic[is_on_topic].all()


def test_start_words_begin_every_splice():
    request = make_request(starts=build_phrase_starts(build_corpus(), ["i", "have", "always"]))
    assert all(each.text.startswith("I have always") for each in build_candidates(request))


def test_retrieval_depends_only_on_the_seed():
    first, second, other = (retrieve_batch(seed=seed).suffix_start.tolist() for seed in (1, 1, 2))
    assert first == second != other


def test_infeasible_request_retrieves_nothing():
    context = make_context(make_request(constraints=Constraints(max_chars=3)))
    assert not len(retrieve_splices(context, Random(1), 64))


def test_splices_are_distinct_and_excluded_ones_are_not_retrieved():
    candidates = build_candidates(make_request())
    assert len({each.parts for each in candidates}) == len(candidates)
    excluded = set(map(find_join_key, candidates[:20]))
    batch = retrieve_splices(make_context(), Random(1), 64, excluded).splices
    remaining = [build_candidate(make_request(), batch, i).parts for i in range(len(batch))]
    assert remaining == [each.parts for each in candidates[20:]]


def test_copies_of_a_sentence_give_each_splice_once():
    text = "We rowed out to the old red boat at dawn. They swam back to the far green shore again. "
    texts = [each.text for each in build_candidates(make_request(build_corpus(text * 300)))]
    assert "We rowed out to the far green shore again." in texts
    assert len(texts) == len(set(texts))
