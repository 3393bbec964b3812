"""Renders the three HTML pages. Each is one file that makes no network request."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from unicodedata import east_asian_width

lazy from jinja2 import Environment, FileSystemLoader, StrictUndefined

from engine.common.atomic_write import encode_text
from engine.common.errors import ConstraintError
from engine.common.provenance import embed_page_checksum
from engine.common.quote import Quote
from engine.common.sanitize import sanitize_text
from engine.export.cards import style as card_style
from engine.export.cards.style import NO_BRANDING, Branding

_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")

# The maximum text width, in Latin characters, for each `data-size` in page.css.
_MAX_WIDTH_BY_FONT_SIZE = frozendict(huge=70, large=160, medium=340)


def render_snapshot(quote: Quote, language: str) -> str:
    """Return a page that shows `quote`, whose language code is `language`."""
    return _render_page("snapshot.html", language, quote.byline, quote=_build_figure(quote))


def render_gallery(
    quotes: Sequence[Quote], byline: str, language: str, branding: Branding = NO_BRANDING
) -> str:
    """Return a page that lists `quotes` in order under `byline`, with search, copy and cards."""
    require_quotes(quotes)
    figures = [(q.text, card_style.normalize_typography(q.text, language)) for q in quotes]
    card_settings = {
        "themes": {
            name: branding.apply_accent(theme)._asdict()
            for name, theme in card_style.CARD_THEMES.items()
        },
        "shapes": {name: shape._asdict() for name, shape in card_style.CARD_SHAPES.items()},
        "metrics": card_style.METRICS._asdict(),
        "disclaimer": card_style.DISCLAIMER,
        "handle": sanitize_text(branding.handle or ""),
        "byline": card_style.normalize_typography(byline, language),
    }
    scripts = ["copy.js", "gallery.js", "card.js"]
    return _render_page(
        "gallery.html", language, byline, scripts, quotes=figures, card_settings=card_settings
    )


def render_quote_page(quotes: Sequence[Quote], byline: str, language: str) -> str:
    """Return a page that shows the next of `quotes` on each refresh, key press or tap."""
    require_quotes(quotes)
    figures = [_build_figure(quote) for quote in quotes]
    return _render_page("quotes.html", language, byline, ["copy.js", "quotes.js"], quotes=figures)


def require_quotes(quotes: Sequence[Quote]) -> None:
    if not quotes:
        raise ConstraintError("There are no quotes to export.")


def _build_figure(quote: Quote) -> dict[str, str]:
    width = sum(2 if east_asian_width(character) in ("W", "F") else 1 for character in quote.text)
    sizes = (size for size, max_width in _MAX_WIDTH_BY_FONT_SIZE.items() if width <= max_width)
    return {"text": quote.text, "size": next(sizes, "small")}


def _render_page(
    template_name: str, language: str, byline: str, scripts: Sequence[str] = (), **context: object
) -> str:
    template = _get_environment().get_template(template_name)
    style, script = _read_assets(["page.css"]), _read_assets(scripts)
    page = template.render(context, language=language, byline=byline, style=style, script=script)
    return embed_page_checksum(encode_text(page)).decode()


def _read_assets(names: Sequence[str]) -> str:
    return "\n".join((_TEMPLATE_DIRECTORY / name).read_text(encoding="utf-8") for name in names)


def _compute_csp_hash(source: str) -> str:
    """Return the Content-Security-Policy hash that allows the inline style or script `source`."""
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATE_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["csp_hash"] = _compute_csp_hash
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    return environment
