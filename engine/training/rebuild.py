"""The steps that rebuild the shipped weights, in the order in which they depend on each other."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import save_file

from engine.common.arrays import Array, split_blocks
from engine.corpus.corpus import Corpus
from engine.scoring.embeddings import load_word_table
from engine.scoring.model_files import ADAPTER_PATH, ADAPTER_VERSION_PATH
from engine.scoring.packaged import PACKAGED_WEIGHTS_PATH, compute_head_features, load_weights
from engine.scoring.scorer import TextScorer
from engine.training.encoder import AdaptedEncoder, fit_calibration, train_encoder
from engine.training.head import train_head
from engine.training.label_inputs import locate_labels
from engine.training.pool import SpliceInputs, concatenate_inputs, sample_sides, sample_singles
from engine.training.samples import Sample, is_held_out
from engine.training.towers import Towers, pretrain_towers

# Rounds 1 and 2 are mostly splices that the packaged scorer never passes to the language model.
_FINE_TUNING_STAGES = (((3, 4), 6e-4), (range(5, 100), 3e-4))
"""The labelling rounds and the learning rate of each stage."""
_TARGET_BY_LABEL = np.array([0, 0.08, 1], np.float32)
_DISTILLED_PER_EXCERPT = 40


def train_adapter(samples: Sequence[Sample], backbone_path: Path, tokenizer_path: Path) -> None:
    model = AdaptedEncoder(backbone_path, tokenizer_path)
    for rounds, learning_rate in _FINE_TUNING_STAGES:
        stage = [each for each in samples if each.labelling_round in rounds]
        train_encoder(
            model, [each for each in stage if not is_held_out(each.prefix_source)], learning_rate
        )
    save_adapter(model, samples)


def save_adapter(model: AdaptedEncoder, samples: Sequence[Sample]) -> None:
    held_out = [
        each for each in samples if is_held_out(each.prefix_source) and each.labelling_round >= 4
    ]
    save_file(model.export_adapter(*fit_calibration(model, held_out)), ADAPTER_PATH)
    digest = hashlib.sha256(ADAPTER_PATH.read_bytes()).hexdigest()
    ADAPTER_VERSION_PATH.write_text(f"{digest[:12]}\n")


def train_towers(excerpts: Sequence[Corpus]) -> Towers:
    towers = Towers(torch.tensor(load_word_table()["vectors"]).float())
    pretrain_towers(towers, torch.from_numpy(sample_sides(excerpts, Random(0))).swapaxes(0, 1))
    return towers


def train_packaged_scorer(
    towers: Towers,
    excerpts: Sequence[Corpus],
    samples: Sequence[Sample],
    teacher: TextScorer,
) -> None:
    """Train on the labels, then also on `teacher`'s scores of what that first result prefers."""
    inputs, rows = locate_labels(excerpts, samples)
    targets = _TARGET_BY_LABEL[[samples[row].label for row in rows]]
    _save_packaged_scorer(towers, inputs, targets)
    unlabelled, pool_inputs = sample_singles(excerpts, Random(1), _DISTILLED_PER_EXCERPT)
    scores = teacher.score([sample.line for sample in unlabelled])["coherence"]
    probabilities = 1 / (1 + np.exp(-scores))
    all_targets = np.concatenate([targets, probabilities], dtype=np.float32)
    _save_packaged_scorer(towers, concatenate_inputs([inputs, pool_inputs]), all_targets)


def encode_inputs(towers: Towers, inputs: SpliceInputs) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the head's features and categories."""
    token_ids = torch.tensor(inputs.token_ids).swapaxes(0, 1)
    with torch.no_grad():
        blocks = [towers(token_ids[:, block]) for block in split_blocks(len(inputs.overlaps), 4096)]
    features = compute_head_features(torch.cat(blocks, dim=1).numpy(), inputs.overlaps)
    return torch.tensor(features), torch.tensor(inputs.categories).long()


def _save_packaged_scorer(towers: Towers, inputs: SpliceInputs, targets: Array) -> None:
    head = train_head(*encode_inputs(towers, inputs), torch.tensor(targets))
    weights = towers.state_dict(prefix="towers.") | head.export_weights()
    save_file({k: v.detach().contiguous() for k, v in weights.items()}, PACKAGED_WEIGHTS_PATH)
    load_weights.cache_clear()
