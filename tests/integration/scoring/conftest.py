"""Fakes of the language model and the hub. No test in this directory uses the network."""

import numpy as np
import pytest

from engine.scoring.provider import ScorerProvider
from tests.support.fake_hub import patch_hub


class StubScorer:
    """Scores a text far above the threshold if `is_coherent(text)`, and otherwise far below."""

    def __init__(self):
        self.is_coherent = lambda text: True
        self.texts = []

    def score(self, batch):
        self.texts += batch
        return {"coherence": np.where(list(map(self.is_coherent, batch)), 10, -50)}


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    return patch_hub(monkeypatch)


@pytest.fixture
def scorer(monkeypatch):
    """A stub that is used as if the model were installed."""
    stub = StubScorer()
    monkeypatch.setattr(
        ScorerProvider,
        "get_scorer",
        lambda self, quality: stub if quality in ("auto", "high") else None,
    )
    return stub
