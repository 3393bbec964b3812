"""Trains both humor scorers, after measuring them on sources that they were not trained on."""

from collections.abc import Callable, Sequence
from itertools import batched

import torch
from torch import Tensor

from engine.config.guests import GUESTS_DIRECTORY
from engine.scoring import model_files
from engine.scoring.installation import install_model
from engine.scoring.language_model import LanguageModelScorer
from engine.training.environment import configure_torch, download_backbone
from engine.training.humor.fitting import compute_auc
from engine.training.humor.head import HumorHead, train_head
from engine.training.humor.samples import LABELS_PATH, POSTABLE_HUMOR, HumorSample
from engine.training.humor.student import Student, Vocabulary, train_student
from engine.training.samples import is_held_out, read_samples

_HELD_OUT_GUESTS = "guests/detective", "guests/parish-newsletter", "guests/ships-log"
_BEST_LINES_ROUND = 5
"""It relabels the best lines, whose order matters most, and counts three times."""


def rebuild_weights() -> None:
    configure_torch()
    install_model()
    samples = read_samples(LABELS_PATH, HumorSample)
    scorer = LanguageModelScorer(model_files.get_model_status().directory)
    states = {
        line: torch.tensor(each).half()
        for lines in batched({sample.line for sample in samples}, 1000, strict=False)
        for line, each in zip(lines, scorer.compute_states(lines), strict=True)
    }
    guest_text = " ".join(path.read_text("utf-8") for path in GUESTS_DIRECTORY.glob("*.txt"))
    train_scorers(samples, states, Vocabulary(guest_text, *download_backbone()))


def train_scorers(
    samples: Sequence[HumorSample], states: dict[str, Tensor], vocabulary: Vocabulary
) -> None:
    """`states` maps each line to its token states."""

    def select_samples(predicate: Callable[[str], bool]) -> list[HumorSample]:
        return [s for s in samples if predicate(s.prefix_source) or predicate(s.suffix_source)]

    def train_head_and_student(part: Sequence[HumorSample]) -> tuple[HumorHead, Student]:
        part = [*part, *[each for each in part if each.labelling_round == _BEST_LINES_ROUND] * 2]
        part_states = [states[each.line] for each in part]
        head = train_head(part, part_states)
        return head, train_student(vocabulary, part, head.predict(part_states)[:, 0])

    held_out = {
        "voices": select_samples(is_held_out),
        "guests": select_samples(_HELD_OUT_GUESTS.__contains__),
    }
    excluded = {*part for part in held_out.values()}
    head, student = train_head_and_student([each for each in samples if each not in excluded])
    for name, source_samples in held_out.items():
        part = [each for each in source_samples if each.labelling_round != _BEST_LINES_ROUND]
        humor, grammar, offense = head.predict([states[each.line] for each in part]).T
        rows = [(s.grade >= POSTABLE_HUMOR, s.coherence > 0, s.is_offensive > 0) for s in part]
        is_postable, is_grammatical, is_offensive = torch.tensor(rows).T
        print(
            f"AUC on {len(part)} lines of held-out {name}:",
            f"humor {compute_auc(humor, is_postable):.3f},",
            f"packaged {compute_auc(student(vocabulary.encode_samples(part)), is_postable):.3f},",
            f"grammar {compute_auc(grammar, is_grammatical):.3f},",
            f"offense {compute_auc(offense, is_offensive):.3f}",
            flush=True,
        )
    for model in train_head_and_student(samples):
        model.save_weights()
