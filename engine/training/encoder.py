"""Fine-tunes RoBERTa on the labels, through a low-rank adapter."""

import math
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from engine.scoring.language_model import encode_texts, load_tokenizer
from engine.training.samples import COHERENT, Sample

_RANK, _FROZEN_LAYERS, _LAYER_COUNT = 32, 4, 12
_WIDTH, _ATTENTION_HEADS, _PADDING_ID = 768, 12, 1
_BATCH_SIZE = 24
_LINEAR_NAMES = (
    *("attention.self.query", "attention.self.key", "attention.self.value"),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)


class AdaptedEncoder(nn.Module):
    def __init__(self, backbone_path: Path, tokenizer_path: Path) -> None:
        super().__init__()
        self._backbone = {
            k.removeprefix("roberta."): v for k, v in load_file(backbone_path).items()
        }
        self._tokenizer = load_tokenizer(tokenizer_path)
        layers = range(_FROZEN_LAYERS, _LAYER_COUNT)
        self._names = [
            f"encoder.layer.{index}.{name}" for index in layers for name in _LINEAR_NAMES
        ]
        shapes = [self._backbone[f"{name}.weight"].shape for name in self._names]
        self.ups = nn.ParameterList(torch.zeros(rows, _RANK) for rows, _ in shapes)
        self.downs = nn.ParameterList(torch.randn(_RANK, size) / size**0.5 for _, size in shapes)
        self.head = nn.Linear(_WIDTH, 2)

    def forward(self, samples: Sequence[Sample]) -> Tensor:
        """Return the log odds that each sample is grammatical, and that it is coherent."""
        rows = encode_texts(self._tokenizer, [sample.line for sample in samples])
        token_ids = pad_sequence(list(map(torch.tensor, rows)), True, _PADDING_ID)
        words, positions, types = (
            self._backbone[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = words[token_ids] + positions[2 : 2 + token_ids.shape[1]] + types
        states, mask = (
            self._apply_layer_norm(states, "embeddings"),
            (token_ids != _PADDING_ID)[:, None, None],
        )
        for index in range(_LAYER_COUNT):
            layer = f"encoder.layer.{index}"
            query, key, value = (
                self._apply_linear(states, f"{layer}.{name}")
                .unflatten(2, (_ATTENTION_HEADS, -1))
                .transpose(1, 2)
                for name in _LINEAR_NAMES[:3]
            )
            attended = functional.scaled_dot_product_attention(query, key, value, mask)
            update = self._apply_linear(
                attended.transpose(1, 2).flatten(2), f"{layer}.attention.output.dense"
            )
            states = self._apply_layer_norm(states + update, f"{layer}.attention.output")
            # Only the first token reaches the head.
            states = states[:, :1] if index == _LAYER_COUNT - 1 else states
            hidden = functional.gelu(self._apply_linear(states, f"{layer}.intermediate.dense"))
            update = self._apply_linear(hidden, f"{layer}.output.dense")
            states = self._apply_layer_norm(states + update, f"{layer}.output")
        return self.head(states[:, 0])

    def export_adapter(self, scale: float, offset: float) -> dict[str, Tensor]:
        """Return the shipped tensors, with the calibration folded into the head."""
        tensors = {
            "layer_count": torch.tensor([_LAYER_COUNT]),
            "head.weight": scale * self.head.weight[1],
            "head.bias": scale * self.head.bias[1:] + offset,
        }
        for name, up, down in zip(self._names, self.ups, self.downs, strict=True):
            tensors |= {f"{name}.up": up.half(), f"{name}.down": down.half()}
        return {name: tensor.detach().contiguous() for name, tensor in tensors.items()}

    def _apply_linear(self, states: Tensor, name: str) -> Tensor:
        output = functional.linear(
            states, *(self._backbone[f"{name}.{k}"] for k in ("weight", "bias"))
        )
        if name not in self._names:
            return output
        index = self._names.index(name)
        return output + states @ self.downs[index].T @ self.ups[index].T

    def _apply_layer_norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self._backbone[f"{name}.LayerNorm.{k}"] for k in ("weight", "bias"))
        return functional.layer_norm(states, [_WIDTH], weight, bias)


def train_encoder(model: AdaptedEncoder, samples: Sequence[Sample], learning_rate: float) -> None:
    """Train for one epoch."""
    optimizer = torch.optim.AdamW(model.parameters(), learning_rate, weight_decay=0, fused=True)
    step_count = math.ceil(len(samples) / _BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.06 * step_count), 1 - step / step_count)
    )
    for batch in _iter_batches(samples):
        targets = torch.tensor([[each.label > 0, each.label == COHERENT] for each in batch]).float()
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(model(batch), targets).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()


def fit_calibration(model: AdaptedEncoder, samples: Sequence[Sample]) -> tuple[float, float]:
    """Return the scale and offset that make the scores of held-out `samples` log odds."""
    batches = list(_iter_batches(samples))
    with torch.no_grad():
        scores = torch.cat([model(batch)[:, 1] for batch in batches])
    targets = torch.tensor([each.label == COHERENT for batch in batches for each in batch]).float()
    parameters = torch.tensor([1.0, 0.0], requires_grad=True)
    optimizer = torch.optim.Adam([parameters], 0.02)
    for _ in range(500):
        optimizer.zero_grad()
        logits = parameters[0] * scores + parameters[1]
        functional.binary_cross_entropy_with_logits(logits, targets).backward()
        optimizer.step()
    scale, offset = parameters.tolist()
    return scale, offset


def _iter_batches(samples: Sequence[Sample]) -> Iterator[tuple[Sample, ...]]:
    """Yield batches of similar length, which need little padding, in random order."""
    rng = Random(0)
    ordered = sorted(samples, key=lambda sample: len(sample.line) + 10 * rng.random())
    batches = list(batched(ordered, _BATCH_SIZE, strict=False))
    return iter(rng.sample(batches, len(batches)))
