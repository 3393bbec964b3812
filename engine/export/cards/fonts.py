"""Selects a font for each grapheme cluster: the packaged font, else an installed one."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import uharfbuzz
from PIL import ImageFont

from engine.common.paths import expand_user
from engine.export.cards.style import get_primary_language

_PACKAGED_FONT_PATH = Path(__file__).with_name("Vollkorn-Regular.ttf")
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_PLATFORM_DIRECTORIES = ("~/.fonts", "~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts")

# File name patterns, best first. Serif fonts match the packaged font.
_PREFERRED_NAMES = ("serif|songti|mincho|naskh|times", "noto|sourcehan|pingfang|hiragino|dejavu")
_STYLED_NAME = re.compile("bold|black|heavy|light|thin|medium|italic|oblique|condensed|mono|math")
# These fonts map every code point to a placeholder or an empty glyph.
_PLACEHOLDER_NAME = re.compile("lastresort|blank|notdef")
# Han glyphs differ by region, and a collection has one face for each.
_REGION_PATTERNS = frozendict(ja=r"\bJP\b|Hiragino", ko=r"\bKR\b")
_DEFAULT_REGION_PATTERN = r"\bSC\b"

# Joiners, variation selectors and tags affect shaping but need no glyph.
_IGNORABLE = re.compile("[\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e01ef]")
_EMOJI_MARKER = re.compile("[\ufe0f\u20e3\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff]")
_MONGOLIAN = re.compile("[\u1800-\u18af]")
_DIACRITIC = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
_PROBE_SIZE, _MAX_BITMAP_SIZE = 32, 160
_SHAPING_TABLES = frozenset(("GSUB", "GPOS", "morx"))


@dataclass(frozen=True, eq=False)
class Face:
    """One face of a font file. `bitmap_size` is set if it renders only at that pixel size."""

    path: Path
    index: int
    name: str
    code_points: frozenset[int]
    has_shaping_tables: bool
    bitmap_size: int | None

    def can_render(self, text: str) -> bool:
        visible_text = remove_ignorables(text)
        if not self.code_points.issuperset(map(ord, visible_text)):
            return False
        if requires_shaping(text) and not self.has_shaping_tables:
            return False
        return not visible_text.strip() or _has_pixels(self, text)


class FontSelector:
    """Searches the fonts for one card. The installed fonts are listed only when needed."""

    def __init__(self, language: str) -> None:
        language = get_primary_language(language)
        self._region_pattern = _REGION_PATTERNS.get(language, _DEFAULT_REGION_PATTERN)
        self._system_paths: list[Path] | None = None
        self._fallback_faces: list[Face] = []

    def find_face(self, text: str) -> Face | None:
        """Return a face that renders all of `text`, or None."""
        # Fonts disagree on private-use and unassigned code points, and some draw boxes for them.
        if any(unicodedata.category(character) in ("Co", "Cn") for character in text):
            return None
        is_emoji = _is_emoji(text)
        face = next((face for face in self._iter_faces(is_emoji) if face.can_render(text)), None)
        if face and not is_emoji and face not in (get_packaged_face(), *self._fallback_faces):
            self._fallback_faces.append(face)
        return face

    def _iter_faces(self, is_emoji: bool) -> Iterator[Face]:
        if not is_emoji:
            yield get_packaged_face()
            yield from self._fallback_faces
        if self._system_paths is None:
            self._system_paths = sorted(_list_system_fonts(), key=_rank_font_file)
        paths = sorted(self._system_paths, key=lambda p: ("emoji" in p.name.lower()) != is_emoji)
        for path in paths:
            yield from sorted(_read_faces(path), key=self._rank_face)

    def _rank_face(self, face: Face) -> tuple[bool, bool]:
        is_styled = bool(_STYLED_NAME.search(face.name.lower()))
        return is_styled, not re.search(self._region_pattern, face.name)


def get_packaged_face() -> Face:
    return _read_faces(_PACKAGED_FONT_PATH)[0]


@lru_cache(maxsize=32)
def load_font(face: Face, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.FreeTypeFont(face.path, face.bitmap_size or size, face.index)


def requires_shaping(text: str) -> bool:
    """Return whether drawing `text` one glyph at a time, left to right, would be wrong."""
    text = _DIACRITIC.sub("", text)
    has_clusters = len(list(unicodedata.iter_graphemes(text))) < len(text)
    has_marks = any(unicodedata.category(character).startswith("M") for character in text)
    return has_clusters or has_marks or has_right_to_left(text) or bool(_MONGOLIAN.search(text))


def remove_ignorables(text: str) -> str:
    return _IGNORABLE.sub("", text)


def has_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def _is_emoji(text: str) -> bool:
    if not remove_ignorables(text).strip():
        return False
    is_pictograph = unicodedata.extended_pictographic(text[0])
    is_wide = unicodedata.east_asian_width(text[0]) == "W"
    return (is_pictograph and is_wide) or bool(_EMOJI_MARKER.search(text))


@lru_cache(maxsize=8192)
def _has_pixels(face: Face, text: str) -> bool:
    """FreeType draws nothing for some colour formats, such as COLRv1 and SVG."""
    try:
        return load_font(face, _PROBE_SIZE).getmask(text, "RGBA").getbbox() is not None
    except OSError:
        return False


def _list_system_fonts() -> Iterator[Path]:
    data_home = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    data_directories = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    directories = [f"{name}/fonts" for name in (data_home, *data_directories.split(":")) if name]
    for directory in map(expand_user, (*directories, *_PLATFORM_DIRECTORIES)):
        for path in directory.rglob("*"):
            name = path.name.lower()
            if name.endswith(_FONT_SUFFIXES) and not _PLACEHOLDER_NAME.search(name):
                yield path


def _rank_font_file(path: Path) -> tuple[object, ...]:
    name = path.name.lower()
    preferences = (not re.search(pattern, name) for pattern in _PREFERRED_NAMES)
    return bool(_STYLED_NAME.search(name)), *preferences, "cjk" not in name, name


@cache
def _read_faces(path: Path) -> list[Face]:
    """A damaged or unreadable file has no faces."""
    try:
        blob = uharfbuzz.Blob.from_file_path(path)
    except uharfbuzz.HarfBuzzError:
        return []
    faces = (uharfbuzz.Face(blob, index) for index in range(uharfbuzz.Face(blob).count))
    return [
        Face(
            path,
            face.index,
            face.get_name(uharfbuzz.OTNameIdPredefined.FULL_NAME) or "",
            frozenset(face.unicodes),
            has_shaping_tables=not _SHAPING_TABLES.isdisjoint(face.table_tags),
            bitmap_size=_find_bitmap_size(path, face.index) if face.has_color_png else None,
        )
        for face in faces
    ]


def _find_bitmap_size(path: Path, index: int) -> int | None:
    """Return the largest size that loads. Neither library lists the sizes of a bitmap font."""
    for size in range(_MAX_BITMAP_SIZE, 0, -1):
        with suppress(OSError):
            ImageFont.FreeTypeFont(path, size, index)
            return size
    return None
