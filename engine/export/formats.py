"""Selects an export format and dispatches to its renderer."""

from collections.abc import Sequence
from pathlib import Path
lazy from mimetypes import MimeTypes

from engine.common.errors import OptionError
from engine.common.quote import Quote
from engine.export.cards.style import NO_BRANDING, Branding
from engine.export.pages import render_gallery, render_quote_page, require_quotes
from engine.export.text_formats import format_fortune, format_json, format_text

EXPORT_FORMATS = ("html", "json", "text", "fortune", "png", "folder")

# The first format of each suffix is its default.
_FORMATS_BY_SUFFIX = frozendict(
    {
        ".html": ("html",),
        ".htm": ("html",),
        ".json": ("json",),
        ".txt": ("text", "fortune"),
        ".text": ("text", "fortune"),
        ".fortune": ("fortune",),
        ".png": ("png",),
    }
)
# File formats that the standard library's MIME table may lack.
_FOREIGN_SUFFIXES = """adoc bz2 db gz ini ipynb jsonl jxl mbox mobi ndjson numbers pages parquet
    psd sqlite sqlite3 tgz toml xz zst"""
_TEXT_RENDERERS = frozendict(json=format_json, text=format_text, fortune=format_fortune)


def resolve_format(path: Path | None, requested_format: str | None = None) -> str:
    """Return `requested_format`, else the format that the suffix of `path` names, else "html".

    Args:
        path: The destination, or None for a stream.
        requested_format: One of `EXPORT_FORMATS`.

    Raises:
        OptionError: The suffix names a format other than the one that would be written.
    """
    suffix = path.suffix.lower() if path else ""
    if allowed_formats := _FORMATS_BY_SUFFIX.get(suffix):
        if requested_format in (None, *allowed_formats):
            return requested_format or allowed_formats[0]
        message = (
            t"{path}: the suffix {suffix} means {allowed_formats[0]}, but {'format':option} is "
            t"{requested_format}. Change one of them."
        )
        raise OptionError(message, "format", requested_format)
    if suffix and (suffix[1:] in _FOREIGN_SUFFIXES.split() or suffix in MimeTypes().types_map[1]):
        message = (
            t"{path}: {suffix} is not an export format. Use .html, .json, .txt, .fortune or "
            t".png, or no suffix with {'format':option}."
        )
        raise OptionError(message, "output", path)
    return requested_format or "html"


def render_export(
    quotes: Sequence[Quote],
    export_format: str,
    language: str,
    *,
    gallery: bool = False,
    branding: Branding = NO_BRANDING,
) -> str:
    """Return the content of an export file.

    Args:
        quotes: The quotes, all with the same byline.
        export_format: Any of `EXPORT_FORMATS` except "png" (see `render_card`) and "folder"
            (see `Voice.save_as`).
        language: The language code of the quotes.
        gallery: For "html", list all quotes instead of showing one at a time.
        branding: That of the gallery's cards.

    Raises:
        ConstraintError: `quotes` is empty.
    """
    require_quotes(quotes)
    if export_format != "html":
        return _TEXT_RENDERERS[export_format](quotes)
    if gallery:
        return render_gallery(quotes, quotes[0].byline, language, branding)
    return render_quote_page(quotes, quotes[0].byline, language)
