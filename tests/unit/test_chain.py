from collections import Counter
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Chain, OptionError, TableChain

WORDS = ["the", "cat", "the", "dog", "the", "guinea", "pig"]
STATES = st.sampled_from([None, 0, "a", (1, 2), frozenset()])


def compute_frequencies(states):
    counts = Counter(states)
    return {state: count / counts.total() for state, count in counts.items()}


def test_followers_are_counted_for_a_context_of_any_length():
    chain = Chain(WORDS, order=1)
    assert chain.followers(["the"]) == {"cat": 1, "dog": 1, "guinea": 1}
    assert chain.followers(["dog", "the"]) == {"guinea": 1}
    assert chain.followers([]) == Counter(WORDS)
    assert chain.followers(["pig"]) == chain.followers(["zebra"]) == {}


@given(st.lists(STATES, max_size=40), st.lists(STATES, max_size=3))
def test_any_hashable_states_are_counted(states, context):
    indices = range(len(context), len(states))
    expected = Counter(
        states[index] for index in indices if states[index - len(context) : index] == context
    )
    assert Chain(iter(states)).followers(iter(context)) == expected


def test_followers_returns_a_copy():
    chain = Chain(WORDS)
    chain.followers(["guinea"]).clear()
    assert chain.followers(["guinea"]) == {"pig": 1}


@given(st.lists(STATES, min_size=1, max_size=30), st.integers(0, 4), st.integers())
def test_stream_is_infinite_and_uses_the_longest_seen_context(states, order, seed):
    chain = Chain(states, order, Random(seed))
    samples = list(islice(chain.stream(), 60))
    assert len(samples) == 60
    for index, state in enumerate(samples):
        contexts = (samples[start:index] for start in range(max(index - order, 0), index + 1))
        assert state in next(filter(None, map(chain.followers, contexts)))


def test_stream_without_back_off_stops_at_an_unseen_context():
    chain = Chain(WORDS, order=2)
    assert list(chain.stream(["cat", "the"], back_off=False)) == ["dog", "the", "guinea", "pig"]
    assert list(chain.stream(["zebra", "guinea"], back_off=False)) == []
    assert next(chain.stream(["zebra", "guinea"])) == "pig"


def test_empty_chain_has_an_empty_stream():
    assert list(Chain([]).stream()) == list(TableChain([]).stream()) == []


def test_negative_order_is_an_error():
    with pytest.raises(OptionError, match="order"):
        Chain(WORDS, order=-1)


@pytest.mark.parametrize(
    "build_chain",
    [
        lambda rng: Chain("xa" * 6 + "xb" * 3 + "xc", 1, rng),
        lambda rng: TableChain([(6, "xa"), (3, "xb"), (1, "xc"), (0, "xd")], rng),
    ],
    ids=["sequence", "table"],
)
def test_sample_frequencies_match_the_counts(build_chain):
    chain = build_chain(Random(1))
    samples = compute_frequencies(next(chain.stream("x")) for _ in range(4000))
    assert samples == pytest.approx({"a": 0.6, "b": 0.3, "c": 0.1}, abs=0.03)


def test_stream_is_deterministic_for_a_seed():
    baseline, repeated, other = (
        list(islice(Chain(WORDS, 1, Random(seed)).stream(), 50)) for seed in (1, 1, 2)
    )
    assert baseline == repeated != other


def test_table_sums_duplicate_rows_and_supports_shorter_contexts():
    chain = TableChain([(2, "abc"), (3, "abc"), (1, "abd"), (4, "aef")])
    assert chain.order == 2
    assert chain.followers("ab") == {"c": 5, "d": 1}
    assert chain.followers("a") == {"b": 6, "e": 4}
    assert chain.followers("e") == {"f": 4}


def test_table_of_several_orders_counts_each_event_once():
    chain = TableChain([(5, "ab"), (3, "abc"), (2, "abd"), (3, "bc"), (2, "bd")])
    assert chain.followers("a") == {"b": 5}
    assert chain.followers("b") == chain.followers("ab") == {"c": 3, "d": 2}
