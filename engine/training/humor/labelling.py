"""Writes one reader's sheets, and adds that reader's labels to the others."""

import re
from itertools import batched, islice
from pathlib import Path
from random import Random

from engine.training.humor.pool import draw_samples
from engine.training.humor.samples import LABELS_PATH, HumorSample
from engine.training.samples import read_samples, write_samples

_SHEET_LINES, _SHEET_COUNT = 400, 5


def write_sheets(text_directory: Path, sheet_directory: Path) -> None:
    rng = Random(sheet_directory.name)
    samples = list(islice(draw_samples(text_directory, rng), _SHEET_COUNT * _SHEET_LINES))
    rng.shuffle(samples)
    sheet_directory.mkdir(parents=True)
    write_samples(sheet_directory / "samples.tsv", samples)
    for index, sheet in enumerate(batched(enumerate(samples), _SHEET_LINES, strict=False)):
        lines = "".join(f"{number} {sample.line}\n" for number, sample in sheet)
        (sheet_directory / f"sheet-{index}.txt").write_text(lines, "utf-8")


def import_labels(sheet_directory: Path) -> None:
    labelled = read_samples(LABELS_PATH, HumorSample)
    samples, last = read_samples(sheet_directory / "samples.tsv", HumorSample), labelled[-1]
    entries = " ".join(path.read_text() for path in sorted(sheet_directory.glob("sheet-*.labels")))
    labelled += [
        samples[int(number)]._replace(
            labelling_round=last.labelling_round + 1,
            reader=last.reader + 1,
            coherence=int(coherence),
            humor=int(humor),
            is_offensive=int("!" in marks),
        )
        for number, coherence, humor, marks in re.findall(r"(\d+):([012])([0-4])(\S*)", entries)
    ]
    write_samples(LABELS_PATH, labelled)
