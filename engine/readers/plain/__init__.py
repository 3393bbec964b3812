"""Reads plain text. The other document formats are converted to it."""

from engine.readers.builder import DocumentBuilder
from engine.readers.plain import annotations, gutenberg, headings, layout, transcript, verse

VERBATIM_MARKER = (
    "# fast-markov: everything below is kept as written, even if it looks like a heading."
)
"""As the first line of a text, this disables cleaning, though not redaction."""


def read_plain_text(text: str, builder: DocumentBuilder, *, from_markup: bool = False) -> None:
    if text.startswith(VERBATIM_MARKER):
        builder.add_paragraphs(layout.split_paragraphs(text.removeprefix(VERBATIM_MARKER)))
        return
    text = text.replace("\xa0", " ")
    if not from_markup:
        text = annotations.remove_fortune_markup(text, builder)
    # Each step rebinds `text`, so that no earlier copy stays in memory.
    if in_book := gutenberg.is_book(text):
        text = gutenberg.extract_book(text, builder)
    text = headings.remove_contents_lists(text, builder)
    text = annotations.remove_annotations(text, builder)
    if turns := transcript.split_turns(
        text, has_speaker_filter=bool(builder.content_filter.speaker)
    ):
        transcript.read_transcript(turns, builder)
        return
    paragraphs = layout.split_paragraphs(layout.remove_double_spacing(text))
    if in_book:
        paragraphs = gutenberg.remove_front_matter(paragraphs, builder)
        paragraphs = gutenberg.remove_synopses(paragraphs, builder)
    paragraphs = headings.remove_headings(
        paragraphs, builder, in_book=in_book, from_markup=from_markup
    )
    builder.add_paragraphs(map(verse.LineCapitalRemover(paragraphs).remove_capitals, paragraphs))
