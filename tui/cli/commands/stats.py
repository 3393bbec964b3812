"""`fast-markov stats`."""

from argparse import Namespace
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from itertools import islice

from engine import Stats, sanitize_text
from tui.cli.output import format_file_reports, format_json_line, format_rating_counts
from tui.cli.voice_loader import open_voice

_MAX_STARTERS = 10
_SPARKLINE_BLOCKS = "▁▂▃▄▅▆▇█"


def run_command(arguments: Namespace) -> None:
    with open_voice(arguments) as voice:
        header, stats = {"voice": voice.name, "byline": voice.byline}, voice.stats()
    if arguments.json:
        print(format_json_line(header | asdict(stats)))
        return
    for label, value in (header | _format_rows(stats)).items():
        if value:
            print(f"{label + ':':<12}{sanitize_text(value)}")
    print(f"\n{format_file_reports(stats.files)}")


def _format_rows(stats: Stats) -> dict[str, str]:
    shares = stats.good_share
    return {
        "ratings": format_rating_counts(stats.ratings),
        "queue": f"{stats.queue_length:,} to post",
        "good share": f"{_format_sparkline(shares)} {shares[-1]:.0%} recently" if shares else "",
        "likes": ", ".join(stats.likes),
        "dislikes": ", ".join(stats.dislikes),
        "learned": stats.summary,
        "words": f"{stats.words:,}, of which {stats.words_added:,} from good quotes",
        "unused": f"{stats.unused_share:.0%} of the text",
        "lengths": _format_weights(stats.lengths),
        "starters": _format_weights(dict(islice(stats.starters.items(), _MAX_STARTERS))),
        "stored in": stats.ledger or "",
    }


def _format_weights[Key](weights: Mapping[Key, int]) -> str:
    return ", ".join(f"{key} ×{weight:,}" for key, weight in weights.items())


def _format_sparkline(fractions: Iterable[float]) -> str:
    max_index = len(_SPARKLINE_BLOCKS) - 1
    return "".join(_SPARKLINE_BLOCKS[round(fraction * max_index)] for fraction in fractions)
