"""Splices that are labelled for coherence, and the tab-separated files that hold labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints
from zlib import crc32

LABELS_PATH = Path(__file__).with_name("labels.tsv")
UNLABELLED, COHERENT = -1, 2


class Sample(NamedTuple):
    label: int
    """0 is broken, 1 senseless and 2 coherent. It applies to the whole `line`."""
    labelling_round: int
    prefix_source: str
    suffix_source: str
    context: str
    """The preceding sentence, or an empty string."""
    prefix: str
    suffix: str

    @property
    def line(self) -> str:
        return f"{self.context} {self.prefix}{self.suffix}".lstrip()


def is_held_out(source: str) -> bool:
    """Return whether `source` is in the seventh that only calibrates and evaluates."""
    return crc32(source.encode()) % 7 == 0 and not source.startswith("guests/")


def write_samples(path: Path, samples: Sequence[Any]) -> None:
    """Write named tuples of one type."""
    rows = samples[0]._fields, *samples
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")


def read_samples[Row](path: Path, row_type: type[Row]) -> list[Row]:
    """Read rows of the named tuple `row_type`."""
    field_types = get_type_hints(row_type).values()
    rows = (line.split("\t") for line in path.read_text("utf-8").split("\n")[1:-1])
    return [
        row_type(*(t(value) for t, value in zip(field_types, row, strict=True))) for row in rows
    ]
