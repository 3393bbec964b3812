"""Adds a round of labels.

python -m engine.training.labelling write TEXT_DIRECTORY SHEET_DIRECTORY
python -m engine.training.labelling import SHEET_DIRECTORY

Between the two, a reader writes sheet-N.labels for each sheet-N.txt, as `number:label` entries.
"""

from pathlib import Path
from random import Random

from engine.training.excerpts import load_excerpts
from engine.training.pool import sample_pairs, sample_singles
from engine.training.samples import LABELS_PATH, Sample, read_samples, write_samples
from engine.training.sheets import read_sheets, run_action, write_sheets

_SHEET_LINES = 350
_SINGLES_PER_EXCERPT, _FIRSTS_PER_EXCERPT, _SECONDS_PER_FIRST = 24, 3, 2


def write_round(text_directory: Path, sheet_directory: Path) -> None:
    """Write unlabelled splices and pairs that the packaged scorer now prefers."""
    labelled, excerpts = read_samples(LABELS_PATH, Sample), load_excerpts(text_directory)
    rng, known_lines = Random(len(labelled)), {sample.line for sample in labelled}
    singles, _ = sample_singles(excerpts, rng, _SINGLES_PER_EXCERPT)
    pairs = sample_pairs(excerpts, rng, _FIRSTS_PER_EXCERPT, _SECONDS_PER_FIRST)
    samples = [each for each in (*singles, *pairs) if each.line not in known_lines]
    rng.shuffle(samples)
    write_sheets(sheet_directory, samples, _SHEET_LINES)


def import_round(sheet_directory: Path) -> None:
    labelled = read_samples(LABELS_PATH, Sample)
    round_number = labelled[-1].labelling_round + 1
    labelled += [
        sample._replace(label=int(label), labelling_round=round_number)
        for sample, label in read_sheets(sheet_directory, Sample, "[012]")
    ]
    write_samples(LABELS_PATH, labelled)


if __name__ == "__main__":
    run_action(
        __doc__,
        {
            "write": (write_round, ["text_directory", "sheet_directory"]),
            "import": (import_round, ["sheet_directory"]),
        },
    )
