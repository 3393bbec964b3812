from hypothesis import given
from hypothesis import strategies as st

from engine.text.chunk_index import ChunkIndex

FRAGMENTS = ["a", "b", "abcdefg", "é", "😂", " \0 ", "\ud800", " ", "\n", "\x1c", "\xa0", "\u2003"]


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join), max_size=4))
def test_ids_reproduce_the_split_text(texts):
    index = ChunkIndex()
    ids = [*index.add_text(text).tolist() for text in texts * 2]
    chunks = "\n".join(index.join_chunks(3)).split("\n")
    assert [chunks[chunk_id] or "\0" for chunk_id in ids] == " ".join(texts * 2).split()
    assert len(set(chunks)) == len(chunks)
