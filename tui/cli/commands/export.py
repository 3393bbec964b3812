"""`fast-markov export`."""

import os
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from engine import (
    STANDARD_INPUT,
    ConstraintError,
    OptionError,
    Quote,
    Voice,
    expand_user,
    sanitize_text,
)
from engine.export import (
    Branding,
    check_destination,
    record_export,
    render_export,
    resolve_format,
    write_cards,
    write_export,
)
from tui.cli.arguments import DEFAULT_CARD_COUNT, DEFAULT_EXPORT_COUNT
from tui.cli.output import format_count, format_flag, print_notice
from tui.cli.voice_loader import get_option_values, open_voice, report_exhaustion, resolve_quality
lazy from engine.export import render_card

_FILTER_OPTIONS = ("min_chars", "max_chars", "count_as", "sentences", "ban", "about", "start")
_CARD_OPTIONS = ("theme", "shape")
_BRANDING_OPTIONS = ("handle", "accent")
_VOICE_OPTIONS = (
    *("seed", "byline", "speaker", "all_speakers", "source_speaker", "source_column"),
    *("keep_contacts", "column", "encoding", "exclude", "language", "attach_ratings"),
)


def run_command(arguments: Namespace) -> None:
    path = None if arguments.output in (None, "-") else expand_user(arguments.output)
    export_format = resolve_format(path, arguments.format)
    _check_options(arguments, export_format, path)
    with open_voice(arguments) as voice:
        if not path:
            content = _render_content(voice, arguments, export_format)
            record_export(content)
            if isinstance(content, bytes):
                sys.stdout.buffer.write(content)
            else:
                sys.stdout.write(content)
            return
        is_source = partial(_is_source, voice, arguments)
        if export_format == "folder":
            path = voice.save_as(path)
        elif export_format == "png" and _is_card_directory(path):
            quotes = _collect_quotes(voice, arguments, arguments.count, DEFAULT_CARD_COUNT)
            options = _get_card_options(voice, arguments)
            path = write_cards(
                path, quotes, voice.language, is_source, force=arguments.force, **options
            )
        else:
            # `write_export` checks too, but generation can take long.
            check_destination(path, is_source, force=arguments.force)
            content = _render_content(voice, arguments, export_format)
            path = write_export(path, content, is_source, force=arguments.force)
    print(sanitize_text(f"Saved {path}"), file=sys.stderr)


def _check_options(arguments: Namespace, export_format: str, path: Path | None) -> None:
    """Refuse each option that cannot take effect."""

    def refuse_options(names: list[str], context: str) -> None:
        for name in names:
            value = getattr(arguments, name)
            if value is not None and value is not False:
                raise OptionError(f"{format_flag(name)} has no effect {context}.", name, value)

    if export_format == "folder":
        if not path:
            raise OptionError("--format folder needs a directory. Name it with -o.", "output", None)
        refuse_options(["count", "good"], "with --format folder, which writes the whole voice")
        refuse_options(["force"], "with --format folder, which never replaces a file")
    if export_format != "png":
        refuse_options(list(_CARD_OPTIONS), f"in the {export_format} format, only on a PNG card")
    elif (arguments.count or 1) > 1 and not (path and _is_card_directory(path)):
        raise OptionError(
            f"{path or 'Standard output'} can hold one card, but -n is {arguments.count}. "
            "Use --format png -o DIRECTORY for several.",
            "count",
            arguments.count,
        )
    elif not path and sys.stdout.isatty():
        raise OptionError("A terminal cannot show a PNG. Name a file with -o.", "output", None)
    if export_format not in ("png", "folder") and (export_format != "html" or not arguments.good):
        refuse_options(list(_BRANDING_OPTIONS), "without cards, which are a PNG or in a gallery")
    if export_format == "text":
        refuse_options(["byline"], "in the text format, which has no byline")
    if not path:
        refuse_options(["force"], "on standard output. Name a file with -o")
    if arguments.good:
        applicable = (*_FILTER_OPTIONS, *_BRANDING_OPTIONS, *_VOICE_OPTIONS)
        names = [name for name in get_option_values(arguments) if name not in applicable]
        refuse_options(names, "with --good, which generates no quotes")


def _is_source(voice: Voice, arguments: Namespace, path: Path) -> bool:
    is_redirected = STANDARD_INPUT in arguments.sources and path.is_file()
    return (is_redirected and os.path.samestat(path.stat(), os.fstat(0))) or voice.uses_file(path)


def _is_card_directory(path: Path) -> bool:
    return path.is_dir() or not (path.suffix.lower() == ".png" or path.exists())


def _get_card_options(voice: Voice, arguments: Namespace) -> dict[str, Any]:
    options = {name: value for name in _CARD_OPTIONS if (value := getattr(arguments, name))}
    return options | {"branding": Branding.from_options(voice.options)}


def _render_content(voice: Voice, arguments: Namespace, export_format: str) -> str | bytes:
    if export_format == "png":
        [quote] = _collect_quotes(voice, arguments, 1)
        return render_card(quote, voice.language, **_get_card_options(voice, arguments))
    quotes = _collect_quotes(voice, arguments, arguments.count)
    branding = Branding.from_options(voice.options)
    return render_export(
        quotes, export_format, voice.language, gallery=arguments.good, branding=branding
    )


def _collect_quotes(
    voice: Voice, arguments: Namespace, count: int | None, default_count: int = DEFAULT_EXPORT_COUNT
) -> list[Quote]:
    """Without `count`, return all good quotes or `default_count` new ones."""
    if arguments.good:
        return _select_good_quotes(voice, count)
    count = count or default_count
    resolve_quality(voice, count)
    return list(report_exhaustion(voice, voice.generate_quotes(count)))


def _select_good_quotes(voice: Voice, count: int | None) -> list[Quote]:
    """Return the newest `count` that satisfy the filters, in the library's order."""
    good_quotes = voice.good_quotes(reversed(voice.history(rating="good")))
    approved = {entry.text for entry in voice.list_library()}
    if not approved:
        raise ConstraintError(
            f"No quote of {voice.name} is rated good, so there is nothing to export. "
            f"Check the source, or rate some quotes with: {voice.format_command()}"
        )
    if changed_count := len(approved - {quote.text for quote in good_quotes}):
        print_notice(
            f"Left contact details out of {format_count(changed_count, 'good quote')}. "
            "To keep them, add --keep-contacts."
        )
    if not good_quotes:
        raise ConstraintError(f"No good quote of {voice.name} remains to export.")
    filters = {name: value for name in _FILTER_OPTIONS if (value := getattr(voice.options, name))}
    if matches := voice.filter_quotes(good_quotes) if filters else good_quotes:
        positions = {quote: index for index, quote in enumerate(voice.good_quotes())}
        return sorted(matches[-(count or 0) :], key=lambda quote: positions.get(quote, 0))
    raise ConstraintError(
        f"{voice.name} has {format_count(len(good_quotes), 'good quote')}, but none satisfies "
        f"{' and '.join(map(format_flag, filters))}, so there is nothing to export.",
        **filters,
    )
