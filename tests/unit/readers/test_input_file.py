from hypothesis import given, settings
from hypothesis import strategies as st

from engine.common.sanitize import sanitize_text
from engine.readers import format_input_file

AMBIGUOUS_PARAGRAPHS = [
    "It rained all day, and we stayed in.",
    "see you at six",
    "CHAPTER I",
    "* * *",
    "[Applause]",
    "ANN: Hello.",
    "an _odd_ word",
    "Contents",
    "12,the,cat",
    "8/8/19, 1:25 PM - A: Hi",
    '{"text": "Hi"}',
    "<p>Hi</p>",
    "window.YTD.like.part0 = []",
    "From: a@example.com",
    "*** START OF THE PROJECT GUTENBERG EBOOK X ***",
    "%PDF-1.4 is how they begin.",
    "GIF89a is how they begin.",
    "今天天气很好，我们一起去公园。然后再",
    "a paragraph that\nwas wrapped",
]


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(AMBIGUOUS_PARAGRAPHS) | st.text().map(sanitize_text).filter(bool),
        min_size=1,
    )
)
def test_paragraphs_round_trip(read_paragraphs, paragraphs):
    assert read_paragraphs("input", format_input_file(paragraphs), keep_contacts=True) == [
        " ".join(p.split()) for p in paragraphs
    ]


def test_ordinary_text_gets_no_verbatim_marker():
    assert (
        format_input_file(["It rained\nall day.", "see you"]) == "It rained all day.\n\nsee you\n"
    )


def test_appended_text_is_read(read_paragraphs):
    edited = format_input_file(["CHAPTER I"]) + "\nIt rained and\nit rained.\n"
    assert read_paragraphs("input", edited) == ["CHAPTER I", "It rained and it rained."]


def test_verbatim_text_is_redacted(read_paragraphs):
    text = format_input_file(["CHAPTER I", "Write to ann@example.com soon."])
    assert read_paragraphs("input", text) == ["CHAPTER I"]
