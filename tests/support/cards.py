"""Inspects PNG cards, and builds fonts for them."""

from io import BytesIO

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image, ImageChops


def open_card(content):
    image = Image.open(BytesIO(content))
    image.load()
    return image


def get_smallest_margin(image):
    background = Image.new("RGB", image.size, image.convert("RGB").getpixel((0, 0)))
    left, top, right, bottom = ImageChops.difference(image.convert("RGB"), background).getbbox()
    return min(left, top, image.width - right, image.height - bottom)


def write_font(path, characters, *, is_blank=False, features=""):
    """Write a font in which each of `characters` is a filled triangle, one em wide."""
    pen = TTGlyphPen(None)
    if not is_blank:
        pen.moveTo((50, 0))
        pen.lineTo((500, 800))
        pen.lineTo((950, 0))
        pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "triangle"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "triangle"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "triangle": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "triangle": (1000, 50)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular"})
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    builder.save(path)
