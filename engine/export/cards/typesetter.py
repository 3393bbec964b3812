"""Measures and draws single lines of a text, with a font for each grapheme cluster."""

import re
import unicodedata
from itertools import groupby
from typing import Any, NoReturn

from PIL import Image, ImageDraw, features

from engine.common.errors import CardError
from engine.export.cards.fonts import (
    Face,
    FontSelector,
    get_packaged_face,
    has_right_to_left,
    load_font,
    remove_ignorables,
    requires_shaping,
)

_MEASUREMENT_SIZE = 256
_EXCERPT_CHARS = 30
_IDEOGRAPHIC = re.compile("[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
# Latin fonts have these too, but Chinese and Japanese set them a full em wide.
_FULL_WIDTH_PUNCTUATION = "“”‘’…—·"
# Bitmap emoji are about 1.25 em wide, which is too large beside the packaged font.
_BITMAP_SCALE = 0.8


class Typesetter:
    """Typesets substrings of `text`, which is NFC-normalized and on one line.

    Raises:
        CardError: No font has a glyph that `text` needs, or it cannot be shaped.
    """

    def __init__(self, text: str, selector: FontSelector) -> None:
        can_shape = features.check_feature("raqm")
        self.text = text
        self.is_ideographic = len(_IDEOGRAPHIC.findall(text)) * 3 > len(text)
        directions = (d for d in map(unicodedata.bidirectional, text) if d in ("L", "R", "AL"))
        self.is_right_to_left = next(directions, "L") != "L"
        self._selector = selector
        if not can_shape:
            self._require_unshaped_text()
            # Only the shaper hides these characters. Without it they would be drawn as boxes.
            self.text = remove_ignorables(text)
        self._faces = self._select_faces()
        self._layout_options: dict[str, Any] = {}
        if can_shape:
            # The packaged font's old-style 1 looks like a small capital I.
            self._layout_options["features"] = ["lnum"]
        if has_right_to_left(text):
            self._layout_options["direction"] = "rtl" if self.is_right_to_left else "ltr"
        self.has_tall_glyphs = self.is_ideographic or any(
            cluster[0].isalpha() and face is not get_packaged_face()
            for cluster, face in self._faces.items()
        )

    def measure_width(self, line: str) -> float:
        """Return the advance width of `line` in em."""
        widths = (self._measure_run(*run, _MEASUREMENT_SIZE) for run in self._split_runs(line))
        return sum(widths) / _MEASUREMENT_SIZE

    def draw_line(
        self, image: Image.Image, line: str, x: float, baseline: float, size: int, color: str
    ) -> None:
        """Draw `line` at `size` pixels per em, with its left edge at `x`."""
        for face, text in self._split_runs(line):
            if face.bitmap_size:
                self._draw_bitmap_run(image, face, text, x, baseline, size)
            else:
                self._draw_run(image, face, text, x, baseline, size, color)
            x += self._measure_run(face, text, size)

    def _require_unshaped_text(self) -> None:
        if cluster := next(filter(requires_shaping, split_clusters(self.text)), None):
            self._refuse_text(
                f"{_describe_cluster(cluster)} needs text shaping, which Pillow does only with "
                "the FriBiDi library. Install it (libfribidi0 on Debian, fribidi in Homebrew)"
            )

    def _select_faces(self) -> dict[str, Face]:
        clusters = dict.fromkeys(split_clusters(self.text))
        faces = {cluster: self._require_face(cluster) for cluster in clusters}
        if has_right_to_left(self.text):
            # Bidirectional reordering applies within one run, so each line must be one run.
            face = self._selector.find_face(self.text) or self._refuse_text(
                "right-to-left text needs one font for all its characters, and no installed "
                "font has them all. Install one, such as DejaVu Sans"
            )
            return dict.fromkeys(clusters, face)
        if self.is_ideographic:
            face = next(face for cluster, face in faces.items() if _IDEOGRAPHIC.match(cluster))
            faces |= dict.fromkeys(filter(face.can_render, _FULL_WIDTH_PUNCTUATION), face)
        return faces

    def _require_face(self, cluster: str) -> Face:
        return self._selector.find_face(cluster) or self._refuse_text(
            f"no installed font has {_describe_cluster(cluster)}. Install one that does "
            "(on Debian: fonts-noto-core, fonts-noto-cjk or fonts-noto-color-emoji)"
        )

    def _refuse_text(self, reason: str) -> NoReturn:
        excerpt = self.text[:_EXCERPT_CHARS] + "…" * (len(self.text) > _EXCERPT_CHARS)
        raise CardError(f"Cannot draw “{excerpt}” on a card: {reason}, or export HTML.", self.text)

    def _split_runs(self, line: str) -> list[tuple[Face, str]]:
        # A line break after a space can split a cluster, whose parts are not in `_faces`.
        runs = groupby(split_clusters(line), lambda c: self._faces.get(c) or self._require_face(c))
        return [(face, "".join(clusters)) for face, clusters in runs]

    def _measure_run(self, face: Face, text: str, size: int) -> float:
        width = load_font(face, size).getlength(text, **self._layout_options)
        return width * size * _BITMAP_SCALE / face.bitmap_size if face.bitmap_size else width

    def _draw_run(
        self, image: Image.Image, face: Face, text: str, x: float, y: float, size: int, color: str
    ) -> None:
        font, options = load_font(face, size), self._layout_options
        ImageDraw.Draw(image).text((x, y), text, color, font, "ls", embedded_color=True, **options)

    def _draw_bitmap_run(
        self, image: Image.Image, face: Face, text: str, x: float, baseline: float, size: int
    ) -> None:
        font = load_font(face, size)
        left, top, right, bottom = map(round, font.getbbox(text, anchor="ls"))
        # A transparent layer in the background colour avoids a dark fringe after scaling.
        layer = image.crop((0, 0, 1, 1)).resize((right - left, bottom - top)).convert("RGBA")
        layer.putalpha(0)
        self._draw_run(layer, face, text, -left, -top, size, "gray")
        scale = size * _BITMAP_SCALE / font.size
        layer = layer.resize((round(layer.width * scale), round(layer.height * scale)))
        image.paste(layer, (round(x + left * scale), round(baseline + top * scale)), layer)


def split_clusters(text: str) -> list[str]:
    return list(map(str, unicodedata.iter_graphemes(text)))


def _describe_cluster(cluster: str) -> str:
    return " + ".join(f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in cluster)
