"""The loss and the training loop that both humor scorers use."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.training.humor.samples import MAX_HUMOR, POSTABLE_HUMOR, HumorSample


class HumorLoss(nn.Module):
    """An ordinal regression, whose output is the log odds of the label `POSTABLE_HUMOR` or more.

    Each reader has thresholds of its own, since strictness varies.
    """

    def __init__(self, samples: Sequence[HumorSample]) -> None:
        super().__init__()
        rows = [(each.grade, each.reader) for each in samples]
        grades, self._readers = torch.tensor(rows).T
        self._targets = (grades[:, None] > torch.arange(MAX_HUMOR)).float()
        log_odds = self._targets.mean(0).logit(1e-3)
        self._thresholds = 1.4 * (log_odds - log_odds[POSTABLE_HUMOR - 1])
        self.offsets = nn.Parameter(torch.zeros(int(self._readers.max()) + 1, MAX_HUMOR))

    def forward(self, scores: Tensor, rows: Tensor) -> Tensor:
        offsets = self.offsets - self.offsets.mean(0) * (
            torch.arange(MAX_HUMOR) == POSTABLE_HUMOR - 1
        )
        logits = scores[:, None] + self._thresholds + offsets[self._readers[rows]]
        return MAX_HUMOR * functional.binary_cross_entropy_with_logits(logits, self._targets[rows])


def sample_batches(row_count: int, epoch_count: int, batch_size: int) -> Sequence[Tensor]:
    return torch.cat([torch.randperm(row_count) for _ in range(epoch_count)]).split(batch_size)


def minimize_loss(
    modules: Sequence[nn.Module],
    batches: Sequence[Tensor],
    compute_loss: Callable[[Tensor], Tensor],
    learning_rate: float,
    weight_decay: float,
) -> None:
    model = nn.ModuleList(modules).train()
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, learning_rate, len(batches), pct_start=0.1
    )
    for rows in batches:
        optimizer.zero_grad()
        compute_loss(rows).backward()
        optimizer.step()
        schedule.step()
    model.eval()


def compute_auc(scores: Tensor, labels: Tensor) -> float:
    return (scores[labels, None] > scores[~labels]).float().mean().item()
