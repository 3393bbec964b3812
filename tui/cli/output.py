"""Formats results for standard output and messages for standard error."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping
lazy import json

from engine import sanitize_text
lazy from engine import FileReport, Quote


def format_flag(option_name: str) -> str:
    return "-n" if option_name == "count" else "--" + option_name.replace("_", "-")


def print_notice(message: str) -> None:
    print(f"fast-markov: {sanitize_text(message)}", file=sys.stderr)


def format_json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def format_quote(quote: Quote, arguments: Namespace, *, is_piped: bool = False) -> str:
    """Omit the byline in a pipe, unless --byline was given, so that --max-chars bounds it all."""
    if arguments.json:
        return format_json_line(quote.as_json())
    show_byline = quote.byline and (arguments.byline or (not is_piped and sys.stdout.isatty()))
    return f"{quote.text}\n    — {quote.byline}" if show_byline else quote.text


def format_file_reports(reports: Iterable[FileReport]) -> str:
    return "\n".join(map(_format_file_report, reports))


def format_rating_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _format_file_report(report: FileReport) -> str:
    words = format_count(report.words, "word")
    kept = f"{report.name}: kept {words} in {format_count(report.sentences, 'sentence')}"
    skipped = ", ".join(f"{reason} ({count:,})" for reason, count in report.skipped.items())
    return f"{kept}; skipped {skipped}" if skipped else kept
