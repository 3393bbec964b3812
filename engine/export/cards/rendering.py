"""Draws a card and encodes it as a PNG file."""

from html import escape
from io import BytesIO

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from engine.common.errors import CardError, OptionError
from engine.common.provenance import embed_card_checksum
from engine.common.quote import Quote
from engine.common.sanitize import sanitize_text
from engine.export.cards.fonts import FontSelector, get_packaged_face, load_font
from engine.export.cards.layout import TextBlock, fit_text
from engine.export.cards.style import (
    CARD_SHAPES,
    CARD_THEMES,
    DISCLAIMER,
    METRICS,
    NO_BRANDING,
    Branding,
    Shape,
    Theme,
    build_alt_text,
    normalize_typography,
)
from engine.export.cards.typesetter import Typesetter

# Bounds the layout time. Far fewer characters fit at the minimum font size.
_MAX_TEXT_CHARS = 5000

_XMP_TEMPLATE = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:iptc="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/">'
    '<iptc:AltTextAccessibility><rdf:Alt><rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt>'
    "</iptc:AltTextAccessibility></rdf:Description></rdf:RDF></x:xmpmeta>"
)


def render_card(
    quote: Quote,
    language: str,
    *,
    theme: str = "light",
    shape: str = "square",
    branding: Branding = NO_BRANDING,
) -> bytes:
    """Return a PNG file that shows `quote` and its byline, with alt text in its metadata.

    Args:
        quote: The quote.
        language: Its language code, which selects quotation marks and regional glyphs.
        theme: A key of `CARD_THEMES`.
        shape: A key of `CARD_SHAPES`.
        branding: The handle and the accent colour.

    Raises:
        CardError: The text is too long, lacks a font or cannot be shaped.
        OptionError: `theme` or `shape` is unknown.
    """
    for name, value, choices in (("theme", theme, CARD_THEMES), ("shape", shape, CARD_SHAPES)):
        if value not in choices:
            expected = " or ".join(choices)
            raise OptionError(t"{name:option} must be {expected}, not {value!r}.", name, value)
    colors = branding.apply_accent(CARD_THEMES[theme])
    image = _draw_card(quote, language, colors, CARD_SHAPES[shape])
    if handle := sanitize_text(branding.handle or ""):
        _draw_handle(image, Typesetter(handle, FontSelector(language)), colors, CARD_SHAPES[shape])
    alt_text = build_alt_text(quote.text, quote.byline)
    metadata = PngInfo()
    metadata.add_text("Software", "fast-markov")
    metadata.add_itxt("Description", alt_text)
    metadata.add_itxt("XML:com.adobe.xmp", _XMP_TEMPLATE.format(escape(alt_text)))
    file = BytesIO()
    image.save(file, "PNG", pnginfo=metadata)
    return embed_card_checksum(file.getvalue())


def _draw_card(quote: Quote, language: str, theme: Theme, shape: Shape) -> Image.Image:
    selector = FontSelector(language)
    text = Typesetter(normalize_typography(quote.text, language), selector)
    byline = Typesetter(normalize_typography(quote.byline, language), selector)
    byline_block = TextBlock([], [], METRICS.byline_size, 0)
    if byline.text:
        max_width = shape.text_width - METRICS.byline_indent
        byline_block = _fit_block(
            "byline", byline, max_width, METRICS.max_byline_height, METRICS.byline_size
        )
    max_height = shape.text_height - (byline_block.height - byline_block.line_height)
    block = _fit_block("quote", text, shape.text_width, max_height, shape.max_font_size)

    image = Image.new("RGB", (shape.width, shape.height), theme.background)
    draw = ImageDraw.Draw(image)
    width = max([*block.widths, *(METRICS.byline_indent + width for width in byline_block.widths)])
    byline_height = byline_block.height + METRICS.byline_gap if byline.text else 0
    height = METRICS.mark_height + block.height + byline_height
    top = (shape.height - METRICS.footer_height - height) / 2

    def get_left_edge(indent: float, element_width: float) -> float:
        offset = width - indent - element_width if text.is_right_to_left else indent
        return round((shape.width - width) / 2 + offset)

    def draw_block(
        typesetter: Typesetter, block: TextBlock, indent: int, y: float, color: str
    ) -> None:
        for index, line in enumerate(block.lines):
            x = get_left_edge(indent, block.widths[index])
            baseline = y + (index + 0.5) * block.line_height + METRICS.baseline_offset * block.size
            typesetter.draw_line(image, line, x, round(baseline), block.size, color)

    mark = "”" if text.is_right_to_left else "“"
    font = load_font(get_packaged_face(), METRICS.mark_size)
    draw.text((get_left_edge(0, font.getlength(mark)), top), mark, theme.accent, font, "lt")
    draw_block(text, block, 0, top + METRICS.mark_height, theme.foreground)
    if byline.text:
        byline_top = top + height - byline_block.height
        x, y = get_left_edge(0, METRICS.rule_width), byline_top + byline_block.line_height / 2
        draw.line((x, y, x + METRICS.rule_width, y), theme.accent, 2)
        draw_block(byline, byline_block, METRICS.byline_indent, byline_top, theme.muted)
    font = load_font(get_packaged_face(), METRICS.disclaimer_size)
    position = (shape.width / 2, shape.height - METRICS.disclaimer_margin)
    draw.text(position, DISCLAIMER, theme.muted, font, "ms")
    return image


def _draw_handle(image: Image.Image, handle: Typesetter, theme: Theme, shape: Shape) -> None:
    width_em = handle.measure_width(handle.text)
    size = min(METRICS.handle_size, int(shape.text_width / (width_em or 1)))
    x, y = round((shape.width - width_em * size) / 2), shape.height - METRICS.handle_margin
    handle.draw_line(image, handle.text, x, y, size, theme.foreground)


def _fit_block(
    name: str, typesetter: Typesetter, width: float, height: float, max_size: int
) -> TextBlock:
    text = typesetter.text
    if not text:
        raise CardError(f"The {name} has no printable text for a card.", text)
    if len(text) <= _MAX_TEXT_CHARS and (
        block := fit_text(typesetter, width, height, METRICS.min_font_size, max_size)
    ):
        return block
    raise CardError(
        f"The {name} has {len(text):,} characters, too many for a card. Use a shorter one.", text
    )
