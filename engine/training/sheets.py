"""The sheets on which unlabelled samples are labelled, and the command line that handles them."""

import re
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

from engine.training.samples import read_samples, write_samples

_SAMPLES_NAME = "samples.tsv"


def write_sheets(sheet_directory: Path, samples: Sequence[Any], line_count: int) -> None:
    """Write `samples`, and their lines in sheets of `line_count`, numbered from 1."""
    sheet_directory.mkdir(parents=True)
    write_samples(sheet_directory / _SAMPLES_NAME, samples)
    for index, sheet in enumerate(batched(enumerate(samples, 1), line_count, strict=False)):
        lines = "".join(f"{number}\t{sample.line}\n" for number, sample in sheet)
        (sheet_directory / f"sheet-{index}.txt").write_text(lines, "utf-8")


def read_sheets[Row](
    sheet_directory: Path, row_type: type[Row], label_pattern: str
) -> list[tuple[Row, str]]:
    """Return each labelled sample with its label. Raise `ValueError` for an invalid entry."""
    rows = read_samples(sheet_directory / _SAMPLES_NAME, row_type)
    unlabelled = {str(number): row for number, row in enumerate(rows, 1)}
    labelled = []
    for path in sorted(sheet_directory.glob("sheet-*.labels")):
        for entry in path.read_text("utf-8").split():
            number, _, label = entry.partition(":")
            if number not in unlabelled or not re.fullmatch(label_pattern, label):
                expected = f"NUMBER:{label_pattern}, with a line's NUMBER that occurs once"
                raise ValueError(f'{path}: expected {expected}, got "{entry}"')
            labelled.append((unlabelled.pop(number), label))
    if not labelled:
        raise ValueError(f"{sheet_directory} has no entries in a sheet-N.labels file")
    return labelled


def run_action(
    description: str | None, actions: dict[str, tuple[Callable[..., None], list[str]]]
) -> None:
    """Call the function that the command line names. `actions` also lists its directories."""
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    subparsers = parser.add_subparsers(dest="action", required=True)
    for action, (_, names) in actions.items():
        subparser = subparsers.add_parser(action)
        for name in names:
            subparser.add_argument(name, type=Path)
    arguments = vars(parser.parse_args())
    function, _ = actions[arguments.pop("action")]
    function(**arguments)
