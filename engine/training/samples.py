"""Splices of the training texts, as the rows of a tab-separated file."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from engine.generation.candidates import Candidate
from engine.training.excerpts import get_source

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

    @property
    def is_held_out(self) -> bool:
        """Whether it is from the seventh of the sources that only calibrate and evaluate."""
        return crc32(self.prefix_source.encode()) % 7 == 0


def make_sample(candidate: Candidate, context: str = "") -> Sample:
    left, right = (get_source(span.corpus) for span in candidate.spans)
    return Sample(UNLABELLED, 0, left, right, context, *candidate.part_texts)


def write_samples(path: Path, samples: Iterable[Sample]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("\t".join(Sample._fields) + "\n")
        file.writelines("\t".join(map(str, sample)) + "\n" for sample in samples)


def read_samples(path: Path) -> list[Sample]:
    rows = (line.split("\t") for line in path.read_text("utf-8").split("\n")[1:-1])
    return [Sample(int(label), int(number), *texts) for label, number, *texts in rows]
