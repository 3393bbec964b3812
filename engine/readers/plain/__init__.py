"""Reads plain text. The other document formats are converted to it."""

import re
from collections.abc import Callable
from functools import partial

from engine.readers.builder import DocumentBuilder
from engine.readers.markup import unescape_entities
from engine.readers.plain import annotations, gutenberg, headings, layout, transcript, verse
lazy from engine.readers.formats import text_chat

VERBATIM_MARKER = (
    "# fast-markov: everything below is kept as written, even if it looks like a heading."
)
"""As the first line of a text, this disables cleaning, though not redaction."""

# This prefilter avoids importing the chat reader for most texts.
_TIME_OR_NICK = re.compile(r"\d[:.]\d\d(?!\d)|\d{4}-\d\d-|\d{10} |<[^<>\n]{1,32}>[ \t]")
_PREFILTER_CHARS = 4096
_REPOSTED_LINE = re.compile(r"RT(?<!\wRT):? @\w.*")


def detect_chat_reader(text: str) -> Callable[[str, DocumentBuilder], None] | None:
    chat_layout = _TIME_OR_NICK.search(text, 0, _PREFILTER_CHARS) and text_chat.detect_layout(text)
    return partial(text_chat.read_chat, chat_layout) if chat_layout else None


def read_plain_text(text: str, builder: DocumentBuilder, *, from_markup: bool = False) -> None:
    if text.startswith(VERBATIM_MARKER):
        builder.add_paragraphs(layout.split_paragraphs(text.removeprefix(VERBATIM_MARKER)))
        return
    # A chat may have been pasted into a document.
    if read_chat := detect_chat_reader(text):
        read_chat(f"{text}\n", builder)
        return
    # Each step rebinds `text`, so that no earlier copy stays in memory.
    if not from_markup:
        # Posts that were saved as lines of text include manual reposts and HTML entities.
        text = builder.remove_matches(_REPOSTED_LINE, text, "reposts") if "@" in text else text
        text = unescape_entities(text)
        text = annotations.remove_fortune_markup(text, builder)
    text = text.replace("\xa0", " ")
    if in_book := gutenberg.is_book(text):
        text = gutenberg.extract_book(text, builder)
    text = headings.remove_contents_lists(text, builder)
    text = annotations.remove_line_numbers(text, builder)
    blocks = annotations.remove_annotations(text, builder)
    del text
    text = "".join(blocks)
    del blocks
    if turns := transcript.split_turns(text, bool(builder.content_filter.speaker)):
        transcript.read_transcript(turns, builder)
        return
    paragraphs = layout.split_paragraphs(layout.remove_double_spacing(text))
    if in_book:
        paragraphs = gutenberg.remove_front_matter(paragraphs, builder)
        paragraphs = gutenberg.remove_synopses(paragraphs, builder)
    paragraphs = headings.remove_headings(paragraphs, builder, in_book, from_markup)
    builder.add_paragraphs(map(verse.LineCapitalRemover(paragraphs).remove_capitals, paragraphs))
    if from_markup and "{{" in text:
        builder.remove_sentences(lambda sentence: "{{" in sentence, "sentences with template code")
