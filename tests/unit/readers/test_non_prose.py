"""Code, notes and page furniture, which are not the author's prose."""

from textwrap import indent

import pytest

from engine.common.errors import SourceError
from engine.readers import ContentFilter, read_bytes

CODE = {
    "Python": '"""It counts the boats."""\nimport os\n\ndef count(boats):\n    return len(boats)\n',
    "JavaScript": "// It counts.\nfunction count(a) {\n  const n = a.length;\n  return n;\n}\n",
    "minified": "!function(a){var b=a.c(),d=b.e(1);return d}(this);" * 50,
    "CSS": "body {\n  margin: 0 auto;\n  color: red;\n}\n",
    "shell": "#!/bin/sh\necho the boats are in\n",
    "assigned JSON": 'var user = {\n  "bio": "I like boats.",\n  "id": 1\n}\n',
    "JSON": '{"name": "boats", "version": "1.0", "files": ["a", "b"]}',
}


@pytest.mark.parametrize("language", CODE)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.py", "input"])
def test_code_is_rejected_under_any_name(name, language):
    with pytest.raises(SourceError, match=r"source code|no column holds prose"):
        read_bytes(CODE[language].encode(), name, ContentFilter())


def test_prose_about_code_is_read(read_paragraphs):
    text = "We set x = 1 and then we call count() on each of the boats."
    page = f"{text}\n\n```\n{CODE['JavaScript'] * 9}```\n"
    assert read_paragraphs("a.md", page) == [text]
    assert read_paragraphs("a.txt", f"{text}\n\n" * 3) == [text] * 3


@pytest.mark.parametrize("name", ["a.rst", "a.txt"])
def test_restructured_text_is_read_without_its_examples(read_paragraphs, name):
    code = indent(CODE["JavaScript"] * 9, "   ")
    page = (
        f"Boats\n~~~~~\n\n:Author: Ann\n\nWe call :func:`~count` like *this*::\n\n{code}\n"
        f".. code-block:: js\n\n{code}\n.. note::\n\n    See `the guide <a.html>`_ and ``b``.\n"
    )
    assert read_paragraphs(name, page) == ["We call count like this:", "See the guide and b."]


def test_markdown_is_read_without_its_indented_examples(read_paragraphs):
    page = "We count them like this:\n\n" + indent(CODE["JavaScript"] * 9, "    ")
    assert read_paragraphs("a.md", page) == ["We count them like this:"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "One.\n\n{% highlight ruby %}\nputs it\n{% endhighlight %}\n\nTwo."),
        ("a.md", "One.\n\n{{< highlight go >}}\nfunc it\n{{< /highlight >}}\n\nTwo."),
        ("a.md", "One.{%- comment -%}\nHide it.\n{%- endcomment -%}\n\nTwo. See {{ site.title }}."),
        ("a.md", "One.[^a]\n\nTwo.\n\n[^a]: See page 4.\n    And page 5.\n"),
        ("a.html", "{% if a %}<p>One.</p>{% endif %}<p>Two.<p>{{ content }}"),
        ("a.html", '<div><a href="#inhalt">Zum Inhalt springen</a></div><p>One.<p>Two.'),
        ("a.html", '<p>One.<p><a href="#a">Two</a>.<section role="doc-endnotes"><p>See page 4.'),
        ("a.xhtml", '<p>One.<span class="lnum">10</span><p>Two.<div epub:type="rearnote">See it.'),
        ("a.txt", "One.      5\n\nTwo.     10\n"),
        ("a.txt", "Downloaded from www.example.com\n\nOne.\n\nTwo."),
        ("a.txt", "*** START OF THE PROJECT GUTENBERG EBOOK A ***\nOne.[1]\n\n[1] See it.\n\nTwo."),
    ],
)
def test_templates_notes_and_credits_are_skipped(read_paragraphs, name, content):
    assert read_paragraphs(name, content) == ["One.", "Two."]
