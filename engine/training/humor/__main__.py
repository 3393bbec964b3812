"""Adds a round of humor labels, or rebuilds the humor head and the packaged humor scorer.

python -m engine.training.humor write TEXT_DIRECTORY SHEET_DIRECTORY
python -m engine.training.humor import SHEET_DIRECTORY
python -m engine.training.humor train

Between the first two, one reader writes sheet-N.labels for each sheet-N.txt. See ../README.md.
"""

import argparse
from pathlib import Path

lazy from engine.training.humor.labelling import import_labels, write_sheets
lazy from engine.training.humor.rebuild import rebuild_weights

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("action", choices=("write", "import", "train"))
parser.add_argument("directories", nargs="*", type=Path)
arguments = parser.parse_args()
match arguments.action:
    case "write":
        write_sheets(*arguments.directories)
    case "import":
        import_labels(*arguments.directories)
    case "train":
        rebuild_weights()
