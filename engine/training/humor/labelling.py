"""Writes one reader's sheets, and adds that reader's labels to the others."""

from itertools import islice
from pathlib import Path
from random import Random

from engine.training.humor.pool import draw_samples
from engine.training.humor.samples import LABELS_PATH, HumorSample
from engine.training.samples import read_samples, write_samples
from engine.training.sheets import read_sheets, write_sheets

_SHEET_LINES, _SHEET_COUNT = 400, 5


def write_round(text_directory: Path, sheet_directory: Path) -> None:
    rng = Random(sheet_directory.name)
    samples = list(islice(draw_samples(text_directory, rng), _SHEET_COUNT * _SHEET_LINES))
    rng.shuffle(samples)
    write_sheets(sheet_directory, samples, _SHEET_LINES)


def import_round(sheet_directory: Path) -> None:
    labelled = read_samples(LABELS_PATH, HumorSample)
    last = labelled[-1]
    labelled += [
        sample._replace(
            labelling_round=last.labelling_round + 1,
            reader=last.reader + 1,
            coherence=int(label[0]),
            humor=int(label[1]),
            is_offensive=int("!" in label),
        )
        for sample, label in read_sheets(sheet_directory, HumorSample, "[012][0-4]!?")
    ]
    write_samples(LABELS_PATH, labelled)
