"""PDF, ODT and RTF."""

import pytest

from tests.support.format_samples import build_odt, build_pdf


def build_page(number, *lines):
    body = [(72 + indent, 700 - 12 * index, 10, text) for index, (indent, text) in enumerate(lines)]
    return [(72, 750, 10, f"The Keeper {number}"), *body, (300, 40, 10, f"- {number} -")]


def test_pdf_paragraphs_are_rebuilt_across_lines_and_pages(read_paragraphs):
    first_page = build_page(
        1,
        (0, "The well-known keeper of the old light-"),
        (0, "house wrote to me in every single spring."),
        (20, "I kept his letters in a tin that my"),
    )
    first_page = [(72, 725, 18, "A letter, and a tin"), *first_page, (72, 100, 7, "1 See Ada.")]
    second_page = build_page(2, (0, "Aunt Ada had bought from the very well-"), (0, "known baker."))
    assert read_paragraphs("a.pdf", build_pdf([first_page, second_page])) == [
        "The well-known keeper of the old lighthouse wrote to me in every single spring.",
        "I kept his letters in a tin that my Aunt Ada had bought from the very well-known baker.",
    ]


def test_pdf_tables_and_formulas_are_skipped(read_paragraphs):
    sentence = "The harvest of that year was the best that anyone had seen."
    texts = [sentence, "Wheat 120 4.5", "x = 2 y + 1.", "So 1 + 1 made 3."]
    pdf = build_pdf(
        [[(72, 700 - 30 * index, 10 + 2 * (index % 2), text) for index, text in enumerate(texts)]]
    )
    assert read_paragraphs("a.pdf", pdf) == [sentence, texts[-1]]


@pytest.mark.parametrize(
    "sentence", ["ذهبت الطالبة إلى المدرسة الجديدة", "این کتاب برای شما است", "שלום לכם חברים"]
)
def test_pdf_is_rejected_only_if_its_words_are_reversed(read_paragraphs, read_error, sentence):
    letters = sorted(set(sentence) - {" "})
    codes = {ord(letter): code for code, letter in enumerate(letters, ord("A"))}
    glyph_names = " ".join(f"/uni{ord(letter):04X}" for letter in letters)
    encoding = f"<< /Differences [{ord('A')} {glyph_names}] >>".encode()

    def build_right_to_left_pdf(left_to_right_text):
        pdf = build_pdf([[(72, 720, 10, left_to_right_text.translate(codes))]])
        return pdf.replace(b"/WinAnsiEncoding", encoding)

    [paragraph] = read_paragraphs("a.pdf", build_right_to_left_pdf(sentence[::-1]))
    assert set(paragraph.split()) == set(sentence.split())
    assert "reversed" in read_error("b.pdf", build_right_to_left_pdf(sentence))


def test_pdf_without_text_layer_is_rejected(read_error):
    assert "scan" in read_error("a.pdf", build_pdf([[]]))


def test_odt_keeps_visible_body_text(read_paragraphs):
    styles = """
    <style:style style:name="T1"><style:text-properties text:display="none"/></style:style>
    <style:style style:name="P1" style:parent-style-name="Title"/>"""
    body = """
    <text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>
    <text:p text:style-name="P1">A title.</text:p><text:h>A heading.</text:h>
    <text:list><text:p>We<text:s/>ca<text:span>me</text:span>
      <text:span text:style-name="T1">late </text:span>early<text:note><text:p>A note.</text:p>
      </text:note><office:annotation><text:p>A remark.</text:p></office:annotation>.</text:p>
    </text:list>"""
    assert read_paragraphs("a.odt", build_odt(body, styles)) == ["We came early."]


def test_rtf_keeps_visible_body_text(read_paragraphs):
    text = (
        r"{\rtf1\ansi\ansicpg1251{\fonttbl\f0 Arial;}{\header A head.}\'c4\'e0, we {\v never }came"
        r" \strike late \strike0 early \u-10179?\u-8704?.\par 12 kg\cell\row"
        r' See {\field{\*\fldinst{HYPERLINK "https://example.com"}}{\fldrslt this}}.}'
    )
    assert read_paragraphs("a.txt", text) == ["Да, we came early 😀.", "See this."]
