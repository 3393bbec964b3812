"""Adds a round of humor labels, or rebuilds the humor head and the packaged humor scorer.

python -m engine.training.humor write TEXT_DIRECTORY SHEET_DIRECTORY
python -m engine.training.humor import SHEET_DIRECTORY
python -m engine.training.humor train

Between the first two, one reader writes sheet-N.labels for each sheet-N.txt. An entry is the line's
number, a colon, its coherence, its humor, and "!" if it is offensive: `7:23!`.
"""

from engine.training.humor.labelling import import_round, write_round
from engine.training.sheets import run_action
lazy from engine.training.humor.rebuild import rebuild_weights


def train_scorers() -> None:
    """Defers the import of torch, which the other actions do not need."""
    rebuild_weights()


run_action(
    __doc__,
    {
        "write": (write_round, ["text_directory", "sheet_directory"]),
        "import": (import_round, ["sheet_directory"]),
        "train": (train_scorers, []),
    },
)
