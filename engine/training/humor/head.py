"""Trains the humor head on the token states of the unchanged language model."""

from collections.abc import Sequence

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from engine.scoring.humor_head import HUMOR_HEAD_PATH, OUTPUT_NAMES
from engine.training.humor.fitting import HumorLoss, minimize_loss, sample_batches
from engine.training.humor.samples import HumorSample

_STATE_WIDTH, _TOKEN_WIDTH, _HIDDEN_WIDTH = 768, 96, 128
_EPOCHS, _LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 5, 2e-3, 0.1, 0.15


class HumorHead(nn.Module):
    """Mirrors `scoring.humor_head`."""

    def __init__(self, states: Sequence[Tensor]) -> None:
        super().__init__()
        sample = torch.cat(list(states[:1000])).float()
        self._mean, self._scale = sample.mean(0), sample.std(0)
        self.token = nn.Linear(_STATE_WIDTH, _TOKEN_WIDTH)
        self.hidden = nn.Linear(4 * _TOKEN_WIDTH, _HIDDEN_WIDTH)
        self.output = nn.Linear(_HIDDEN_WIDTH, len(OUTPUT_NAMES))

    def forward(self, states: Sequence[Tensor]) -> Tensor:
        lengths = [len(each) for each in states]
        inputs = (torch.cat(list(states)).float() - self._mean) / self._scale
        tokens = functional.dropout(self.token(inputs).relu(), _DROPOUT, self.training)
        tokens = pad_sequence(list(tokens.split(lengths)), batch_first=True)
        counts = torch.tensor(lengths)[:, None]
        late_weights = 2 * torch.arange(tokens.shape[1]) / counts
        means = (tokens.sum(1) / counts, (late_weights[:, None] @ tokens)[:, 0] / counts)
        features = torch.cat([tokens[:, 0], *means, tokens.amax(1)], 1)
        hidden = self.hidden(functional.dropout(features, _DROPOUT, self.training)).relu()
        return self.output(hidden)

    @torch.no_grad()
    def predict(self, states: Sequence[Tensor]) -> Tensor:
        return torch.cat(
            [self(states[start : start + 500]) for start in range(0, len(states), 500)]
        )

    @torch.no_grad()
    def save_weights(self) -> None:
        """Fold the standardization into the first layer."""
        weight = self.token.weight / self._scale
        folded = {"token.weight": weight, "token.bias": self.token.bias - weight @ self._mean}
        save_file({**self.state_dict(), **folded}, HUMOR_HEAD_PATH)


def train_head(samples: Sequence[HumorSample], states: Sequence[Tensor]) -> HumorHead:
    model, loss = HumorHead(states), HumorLoss(samples)
    targets = torch.tensor([(each.coherence > 0, each.is_offensive) for each in samples]).float()

    def compute_loss(rows: Tensor) -> Tensor:
        outputs = model([states[row] for row in rows.tolist()])
        other_loss = functional.binary_cross_entropy_with_logits(outputs[:, 1:], targets[rows])
        return loss(outputs[:, 0], rows) + 4 * other_loss

    batches = sample_batches(len(samples), _EPOCHS, 128)
    minimize_loss([model, loss], batches, compute_loss, _LEARNING_RATE, _WEIGHT_DECAY)
    return model
