"""Markdown, HTML, EPUB and DOCX."""

import pytest

from tests.support.format_samples import build_zip

POST = """\
---
title: Secret title.
---
# A heading.

We *really* like [the café](https://example.com/a) and
Zoë's `tea`.[^1] ![A cup.]({{ site.url }}/cup.png)

```python
print("Some code.")
```

    Indented code.

| Cell one. | Cell two. |
| --- | --- |
| Cell three. | Cell four. |

$$
e = mc^2
$$

import Chart from './chart'

- [ ] Buy more of it.

roses are red
violets are blue
"""

PAGE = """\
<!DOCTYPE html><html><head><title>A title.</title><style>p {}</style></head><body>
<header><p>Site banner.</p></header><nav>Go home.</nav>
<ul><li><a href="/a">Read the first post.</a></li></ul>
<h2>A heading.</h2><script>say("No.")</script><!-- A comment. -->
<div>The caf&eacute; was
  <b>sh</b>ut.<sup><a href="#fn1">1</a></sup><p>So Zoë went <a href="/">home</a>.</div>
<pre>Some code.</pre><p hidden>Hidden.</p>
<table><tr><td>42</td><td>A cell can hold a sentence.</td></tr></table>
<footer>All rights reserved.</footer></body></html>
"""

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>"""
OPF = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
<item id="z" href="text/z%201.xhtml" media-type="application/xhtml+xml"/>
<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
</manifest><spine>
<itemref idref="nav"/><itemref idref="z"/><itemref idref="a"/></spine></package>"""
BOOK = {
    "META-INF/container.xml": CONTAINER,
    "OPS/book.opf": OPF,
    "OPS/nav.xhtml": "<p>Where things are.</p>",
    "OPS/a.xhtml": '<p>It ended.</p><section epub:type="colophon"><p>Set in lead.</p></section>',
    "OPS/text/z 1.xhtml": "<html><head><title/></head><body><h1>One</h1><p>It began.</p></body>",
}


def test_markdown_keeps_prose_only(read_paragraphs, encode_text):
    assert read_paragraphs("post.MD", encode_text(POST)) == [
        "We really like the café and Zoë's tea.",
        "Buy more of it.",
        "roses are red",
        "violets are blue",
    ]


@pytest.mark.parametrize("name", ["page.HTM", "page"])
def test_html_keeps_prose_only(read_paragraphs, encode_text, name):
    assert read_paragraphs(name, encode_text(PAGE)) == [
        "The café was shut.",
        "So Zoë went home.",
        "A cell can hold a sentence.",
    ]


def test_short_line_in_markup_is_not_a_heading(read_paragraphs):
    lines = ["The day began well enough.", "Then came rain", "The day ended badly after all."]
    assert read_paragraphs("a.md", "\n\n".join(lines)) == lines


def test_skipped_parts_are_counted(read_document):
    skipped = read_document("post.md", POST).skipped
    assert (skipped["headings"], skipped["code blocks"], skipped["tables"]) == (1, 2, 1)


def test_epub_follows_spine_order(read_paragraphs):
    assert read_paragraphs("book.epub", build_zip(BOOK)) == ["It began.", "It ended."]


def test_epub_with_missing_chapter_is_rejected(read_error):
    members = {name: content for name, content in BOOK.items() if name != "OPS/a.xhtml"}
    assert "OPS/a.xhtml is missing" in read_error("book.epub", build_zip(members))


def test_epub_with_drm_is_rejected(read_error):
    encryption = {"META-INF/encryption.xml": '<e><CipherReference URI="OPS/a.xhtml"/></e>'}
    assert "DRM" in read_error("book.epub", build_zip(BOOK | encryption))


@pytest.mark.parametrize(
    "namespace",
    [
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "http://purl.oclc.org/ooxml/wordprocessingml/main",
    ],
)
def test_docx_keeps_body_text_with_changes_accepted(read_paragraphs, namespace):
    body = """
    <w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>A heading.</w:t></w:r></w:p>
    <w:p><w:r><w:t>We ca</w:t></w:r><w:r><w:t>me</w:t><w:tab/></w:r>
      <w:del><w:r><w:delText>late</w:delText></w:r></w:del>
      <w:ins><w:r><w:t>early</w:t></w:r></w:ins>
      <w:r><w:instrText>PAGE</w:instrText></w:r>
      <w:hyperlink><w:r><w:t>.</w:t></w:r></w:hyperlink></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>12 kg</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"""
    style = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
    members = {
        "word/document.xml": f'<w:document xmlns:w="{namespace}">{body}</w:document>',
        "word/styles.xml": f'<w:styles xmlns:w="{namespace}">{style}</w:styles>',
    }
    assert read_paragraphs("letter.docx", build_zip(members)) == ["We came early."]


@pytest.mark.parametrize(
    "attribute", ['class="comments-area"', 'id="commentList"', 'itemprop="comment"', 'id="respond"']
)
def test_comments_of_readers_are_removed(read_paragraphs, attribute):
    article = '<div class="has-comments"><p class="commentary">Mine.</p></div>'
    assert read_paragraphs("a.html", f"{article}<ol {attribute}><p>Theirs.</p></ol>") == ["Mine."]


def test_chat_export_in_html_is_rejected(read_error):
    page = (
        '<div class="history"><div class="message"><div class="from_name">Bo</div>Hi.</div></div>'
    )
    assert "JSON" in read_error("messages.html", page)


def test_play_set_as_a_table_has_speakers_but_no_directions(read_paragraphs):
    row = (
        '<tr><td epub:type="z3998:persona">{}</td>'
        '<td><i epub:type="z3998:stage-direction">Sits.</i> {}</td></tr>'
    )
    page = f"<table>{row.format('Ann', 'Mine.')}{row.format('Bo', 'Theirs.')}</table>"
    assert read_paragraphs("a.xhtml", page) == ["Mine.", "Theirs."]
    assert read_paragraphs("a.xhtml", page, speaker="ann") == ["Mine."]


def test_hidden_text_is_removed(read_paragraphs):
    runs = [
        ("", "We came "),
        ("<vanish/>", "secretly "),
        ("<strike/>", "late "),
        ('<strike val="0"/>', "early."),
    ]
    body = "".join(f"<r><rPr>{properties}</rPr><t>{text}</t></r>" for properties, text in runs)
    document = build_zip({"word/document.xml": f"<document><p>{body}</p></document>"})
    assert read_paragraphs("a.docx", document) == ["We came early."]
    assert read_paragraphs("a.md", "We came %%very\n\nsecretly%% early.") == ["We came early."]
