import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.common.arrays import find_distinct, find_members

# Few values, so that they repeat, and they differ in their high bits, as hashes do.
hash_lists = st.lists(st.integers(0, 15).map(lambda value: value << 60 | value), max_size=40)


@given(hash_lists)
def test_find_distinct_returns_each_first_index_in_order(hashes):
    expected = [index for index, value in enumerate(hashes) if hashes.index(value) == index]
    assert find_distinct(np.array(hashes, np.uint64)).tolist() == expected


@given(hash_lists, hash_lists)
def test_find_members_agrees_with_the_in_operator(values, members):
    mask = find_members(np.array(values, np.uint64), members)
    assert mask.tolist() == [value in members for value in values]
