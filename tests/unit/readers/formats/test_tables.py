"""CSV, TSV, JSON, JSON Lines and count tables."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

SENTENCES = ["Well, the café is open; come in.", 'Zoë said "no" to that.', "ok"]
ROWS = [["ID", "Author", "Date", "Contents"]] + [
    [str(number), author, "Mon Jan 1 10:00 2024", words]
    for number, (author, words) in enumerate(
        zip(["Ann Lee", "Bo", "Ann Lee"], SENTENCES, strict=True)
    )
]
RECORDS = [{"id": n, "user": {"name": row[1]}, "text": row[3]} for n, row in enumerate(ROWS[1:])]


def format_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t")
def test_prose_column_is_detected_in_each_encoding(read_paragraphs, encode_text, delimiter):
    assert read_paragraphs("a.CSV", encode_text(format_csv(ROWS, delimiter))) == SENTENCES


@pytest.mark.parametrize("name", ["Contents", "Remark"])
@pytest.mark.parametrize("title", [["My export, 2024"], ["My export", "", "", ""], ["sep=,"]])
def test_title_and_empty_rows_are_skipped(read_paragraphs, title, name):
    rows = [title, [], [*ROWS[0][:3], name], ROWS[1], [""] * 4, *ROWS[2:]]
    assert read_paragraphs("a.csv", format_csv(rows)) == SENTENCES


def test_table_without_header_is_read(read_paragraphs):
    assert read_paragraphs("a.csv", format_csv(ROWS[1:])) == SENTENCES


@pytest.mark.parametrize("header", ["", "text\n"])
def test_single_column_keeps_unquoted_commas(read_paragraphs, header):
    lines = ["We came, and we saw.", "It rained, so we left.", "That was all."]
    assert read_paragraphs("a.csv", header + "\n".join(lines)) == lines


def test_tsv_keeps_unescaped_quotation_marks(read_paragraphs):
    text = 'id\ttext\n1\t"Go," she said.\n2\t"And then it ended.\n3\tSo we went.'
    assert read_paragraphs("a.tsv", text) == [
        '"Go," she said.',
        '"And then it ended.',
        "So we went.",
    ]


def test_several_prose_columns_require_column_option(read_paragraphs, read_error):
    text = "id,Question,Answer\n1,Why is it so?,Because we said so.\n"
    assert '--column to one of "Question", "Answer"' in read_error("a.csv", text)
    assert read_paragraphs("a.csv", text, column="ANSWER") == ["Because we said so."]
    assert '"id", "Question", "Answer"' in read_error("a.csv", text, column="Reply")


@pytest.mark.parametrize(
    "text", ["id,name,city\n1,Ann,Oslo\n2,Bo,Rome\n", "3,4.5,6\n7,8,9\n", "1,a\n2,b\n3,c\n"]
)
def test_table_without_prose_is_rejected(read_error, text):
    assert "no column holds prose" in read_error("a.csv", text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", format_csv(ROWS)),
        ("piped", format_csv(ROWS)),
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.json", json.dumps({"version": "1", "messages": RECORDS})),
        ("a.json", json.dumps(dict(enumerate(RECORDS)))),
        ("a.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
        ("piped", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_rows_are_filtered_by_speaker(read_paragraphs, name, text):
    assert read_paragraphs(name, text) == SENTENCES
    assert read_paragraphs(name, text, speaker="ann lee") == [SENTENCES[0], SENTENCES[2]]


def test_formatted_spans_are_joined(read_paragraphs):
    spans = ["We are ", {"type": "bold", "text": "very"}, " late."]
    chat = {"messages": [{"text": "Come at once."}, {"text": spans}]}
    assert read_paragraphs("result.json", json.dumps(chat)) == [
        "Come at once.",
        "We are very late.",
    ]


def test_json_list_of_strings_is_read(read_paragraphs, encode_text):
    assert (
        read_paragraphs("a.json", encode_text(json.dumps(SENTENCES, ensure_ascii=False, indent=1)))
        == SENTENCES
    )


@pytest.mark.parametrize("text", ['{"text": "cut off', "[" * 100_000])
def test_invalid_json_is_rejected(read_error, text):
    assert "not valid JSON" in read_error("a.json", text)


@given(
    st.lists(st.from_regex(r'[a-c][a-c ,;"\t]{0,20}[a-c]', fullmatch=True), min_size=1),
    st.sampled_from(",;\t"),
)
def test_cells_round_trip(read_document, cells, delimiter):
    rows = [["id", "text"], *(["x", cell] for cell in cells)]
    assert read_document("a.csv", format_csv(rows, delimiter)).paragraphs == cells


COUNTS = [(1200, ("the",)), (12, ("the", "café")), (7, ("well", ",", "i")), (7, ('"', "no"))]


@pytest.mark.parametrize("header", [[], [["Count", "word1", "word2"]]])
@pytest.mark.parametrize(("name", "delimiter"), [("a.txt", "\t"), ("a.csv", ","), ("a.csv", ";")])
def test_count_table_is_read_with_each_delimiter(
    read_document, encode_text, name, delimiter, header
):
    rows = header + [[count, *words] for count, words in COUNTS]
    result = read_document(name, encode_text(format_csv(rows, delimiter)))
    assert (result.counts, result.paragraphs) == (COUNTS, [])


@given(
    st.lists(
        st.tuples(st.integers(1, 10**6), st.lists(st.text("ab'.,", min_size=1), min_size=1)),
        min_size=1,
    )
)
def test_counts_round_trip(read_document, rows):
    rows = [(2 * count, tuple(words)) for count, words in rows]
    text = "".join("\t".join([str(count), *words]) + "\n" for count, words in rows)
    assert read_document("a.tsv", text).counts == rows


def test_markdown_quotations_and_link_targets_are_removed_from_cells(read_paragraphs):
    table = 'id,body\n1,"> It is a fad.\n\nI follow [this method](https://example.com/a) daily."\n'
    assert read_paragraphs("comments.csv", table) == ["I follow this method daily."]


@pytest.mark.parametrize("last_cell", ["It ended.", 'It ended."', '"It ended," I said.'])
def test_stray_quotation_mark_that_merges_rows_is_rejected(read_error, last_cell):
    text = f'id,author,text\n1,Ann,It began.\n2,Ann,"Hello\n3,Bo,Theirs.\n4,Ann,{last_cell}\n'
    assert "line 3" in read_error("a.csv", text, speaker="Ann")


def test_table_that_ends_in_a_quoted_cell_is_rejected(read_error):
    assert "truncated" in read_error("a.csv", 'id,text\n1,"It began, and')


def test_unquoted_commas_are_rejoined_unless_ambiguous(read_paragraphs, read_error):
    text = "text,author\nWe came, we saw, we left.,Ann\n"
    assert read_paragraphs("a.csv", text, speaker="Ann") == ["We came, we saw, we left."]
    assert "line 3 has 3 cells" in read_error("a.csv", text + "We came,we saw.,Ann\n")


def test_rows_with_restricted_visibility_are_skipped(read_paragraphs):
    assert read_paragraphs("a.csv", "Visibility,text\npublic,Mine.\nDirect,Secret.\n") == ["Mine."]


def test_reddit_posts_have_titles_and_bodies(read_paragraphs):
    text = "subreddit,title,body\ntea,Why is it bitter?,I boiled it for an hour.\n"
    assert read_paragraphs("posts.csv", text) == ["Why is it bitter?", "I boiled it for an hour."]
