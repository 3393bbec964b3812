"""Trains the packaged scorer's two encoders, one for prefixes and one for suffixes."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.scoring.features import FAR_TOKENS, FIRST_WORD_ID
from engine.scoring.packaged import ORDERED_TOKENS, POOLING_SCALE

_TOKEN_WIDTH, _HIDDEN_WIDTH, OUTPUT_WIDTH = 40, 128, 64
_BATCH_SIZE, _GROUP_SIZE = 1024, 64


class Towers(nn.Module):
    """Mirrors `scoring.packaged`. The dot product of two encodings says how well they fit."""

    def __init__(self, word_vectors: Tensor) -> None:
        super().__init__()
        vectors = word_vectors[:, :_TOKEN_WIDTH] / word_vectors.std()
        self.tokens = nn.Parameter(
            0.3 * torch.cat([torch.randn(FIRST_WORD_ID, _TOKEN_WIDTH), vectors])
        )
        input_width = (ORDERED_TOKENS + 1) * _TOKEN_WIDTH
        self.hidden_weight = nn.Parameter(
            torch.randn(2, input_width, _HIDDEN_WIDTH) / input_width**0.5
        )
        self.hidden_bias = nn.Parameter(torch.zeros(2, 1, _HIDDEN_WIDTH))
        self.output_weight = nn.Parameter(
            torch.randn(2, _HIDDEN_WIDTH, OUTPUT_WIDTH) / _HIDDEN_WIDTH**0.5
        )

    def forward(self, token_ids: Tensor) -> Tensor:
        """Map ids of shape (4, rows, tokens) to encodings of shape (4, rows, OUTPUT_WIDTH)."""
        ids = token_ids.long().flatten(0, 1)
        ordered = functional.embedding(ids[:, :ORDERED_TOKENS], self.tokens).flatten(1)
        pooled = functional.embedding_bag(ids[:, FAR_TOKENS:], self.tokens, mode="sum")
        inputs = torch.cat([ordered, POOLING_SCALE * pooled], dim=1).unflatten(0, (2, -1))
        states = (inputs @ self.hidden_weight + self.hidden_bias).relu()
        return (states @ self.output_weight).view(4, -1, OUTPUT_WIDTH)


def pretrain_towers(towers: Towers, token_ids: Tensor) -> None:
    """Train for one epoch to pair each side with the rest of its own sentence.

    `token_ids` is ordered by text. A side competes with the other sentence of its splice, which
    fits at the join, and with other sides of the same text, which have the same style.
    """
    group_starts = torch.randperm(token_ids.shape[1] // _GROUP_SIZE) * _GROUP_SIZE
    batches = group_starts.split(_BATCH_SIZE // _GROUP_SIZE)
    optimizer = torch.optim.AdamW(towers.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, len(batches), pct_start=0.03)
    for starts in batches:
        rows = (starts[:, None] + torch.arange(_GROUP_SIZE)).flatten()
        prefix, donor_prefix, suffix, own_suffix = towers(token_ids[:, rows]).unflatten(
            1, (-1, _GROUP_SIZE)
        )
        fits = torch.cat([prefix, donor_prefix], 1) @ torch.cat([own_suffix, suffix], 1).mT
        loss = -sum(fits.log_softmax(dim).diagonal(dim1=1, dim2=2).mean() for dim in (1, 2)) / 4
        margins = ((prefix - donor_prefix) * (own_suffix - suffix)).sum(dim=-1)
        loss = loss + 2 * functional.softplus(-margins / 2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
