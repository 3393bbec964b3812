"""Trains the packaged scorer's head and the linear scorer, on labels and language-model scores."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.scoring.features import CATEGORY_COUNT

_HIDDEN_WIDTH = 64
_BATCH_SIZE, _EPOCHS = 256, 10
_CATEGORY_PENALTY = 8


class Head(nn.Module):
    """Mirrors `scoring.packaged`."""

    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self._mean, self._scale = features.mean(dim=0), features.std(dim=0) + 1e-3
        self.hidden = nn.Linear(features.shape[1], _HIDDEN_WIDTH)
        self.output = nn.Linear(_HIDDEN_WIDTH, 1, bias=False)
        self.categories = nn.Parameter(torch.zeros(CATEGORY_COUNT))
        self.linear = nn.Parameter(torch.zeros(CATEGORY_COUNT))

    def forward(self, features: Tensor, categories: Tensor) -> Tensor:
        """Return the packaged scorer's log odds in row 0, and the linear scorer's in row 1."""
        states = self.hidden(
            functional.dropout((features - self._mean) / self._scale, 0.2, self.training)
        ).relu()
        scores = self.output(functional.dropout(states, 0.2, self.training))[:, 0]
        return torch.stack(
            [scores + self.categories[categories].sum(1), self.linear[categories].sum(1)]
        )

    def export_weights(self) -> dict[str, Tensor]:
        """Fold the standardization into the hidden layer."""
        weight = self.hidden.weight / self._scale
        return {
            "head.hidden.weight": weight,
            "head.hidden.bias": self.hidden.bias - weight @ self._mean,
            "head.output.weight": self.output.weight,
            "head.categories": self.categories,
            "linear": self.linear,
        }


def train_head(features: Tensor, categories: Tensor, targets: Tensor) -> Head:
    """`targets` are probabilities of coherence."""
    head = Head(features)
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    step_count = _EPOCHS * len(targets.split(_BATCH_SIZE))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, step_count, pct_start=0.1)
    for _ in range(_EPOCHS):
        for rows in torch.randperm(len(targets)).split(_BATCH_SIZE):
            logits = head(features[rows], categories[rows])
            loss = 2 * functional.binary_cross_entropy_with_logits(
                logits, targets[rows].expand(2, -1)
            )
            squares = head.categories.square().sum() + head.linear.square().sum()
            loss += _CATEGORY_PENALTY * squares / len(targets)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return head.eval()
