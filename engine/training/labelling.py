"""Adds a round of labels.

python -m engine.training.labelling write TEXT_DIRECTORY SHEET_DIRECTORY
python -m engine.training.labelling import SHEET_DIRECTORY

Between the two, a reader writes sheet-N.labels for each sheet-N.txt, as `number:label` entries.
"""

import argparse
import re
from itertools import batched
from pathlib import Path
from random import Random

from engine.training.excerpts import load_excerpts
from engine.training.pool import sample_pairs, sample_singles
from engine.training.samples import LABELS_PATH, Sample, read_samples, write_samples

_SHEET_LINES = 350
_SINGLES_PER_EXCERPT = 24


def write_sheets(text_directory: Path, sheet_directory: Path) -> None:
    """Write unlabelled splices and pairs that the packaged scorer now prefers."""
    labelled, excerpts = read_samples(LABELS_PATH, Sample), load_excerpts(text_directory)
    rng, known_lines = Random(len(labelled)), {sample.line for sample in labelled}
    singles, _ = sample_singles(excerpts, rng, _SINGLES_PER_EXCERPT)
    samples = [
        s for s in (*singles, *sample_pairs(excerpts, rng, 3, 2)) if s.line not in known_lines
    ]
    rng.shuffle(samples)
    sheet_directory.mkdir(parents=True)
    write_samples(sheet_directory / "samples.tsv", samples)
    for index, sheet in enumerate(batched(enumerate(samples, 1), _SHEET_LINES, strict=False)):
        lines = "".join(f"{number}\t{sample.line}\n" for number, sample in sheet)
        (sheet_directory / f"sheet-{index}.txt").write_text(lines, "utf-8")


def import_labels(sheet_directory: Path) -> None:
    labelled, samples = (
        read_samples(LABELS_PATH, Sample),
        read_samples(sheet_directory / "samples.tsv", Sample),
    )
    round_number = labelled[-1].labelling_round + 1
    for path in sorted(sheet_directory.glob("sheet-*.labels")):
        for number, label in re.findall(r"(\d+):([012])", path.read_text()):
            sample = samples[int(number) - 1]
            labelled.append(sample._replace(label=int(label), labelling_round=round_number))
    write_samples(LABELS_PATH, labelled)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("write", "import"))
    parser.add_argument("directories", nargs="+", type=Path)
    arguments = parser.parse_args()
    if arguments.action == "write":
        write_sheets(*arguments.directories)
    else:
        import_labels(*arguments.directories)
