"""The humor head: a small network on the token states that the coherence pass leaves."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from engine.common.arrays import Array
from engine.scoring.model_files import WEIGHTS_DIRECTORY

HUMOR_HEAD_PATH = WEIGHTS_DIRECTORY / "humor_head.safetensors"
OUTPUT_NAMES = "humor", "grammar", "offense"


@cache
def _load_weights() -> dict[str, Array]:
    return load_file(HUMOR_HEAD_PATH)


def compute_features(states: Sequence[Array]) -> Array:
    """Return the head's last hidden layer for each text, given a row of state for each token."""
    pooled = []
    for text_states in states:
        tokens, count = np.maximum(_apply_layer(text_states, "token"), 0), len(text_states)
        # The turn comes late, so one of the means favours the last tokens.
        late_mean = 2 * np.arange(count) @ tokens / count**2
        pooled.append(np.concatenate([tokens[0], tokens.mean(0), late_mean, tokens.max(0)]))
    return np.maximum(_apply_layer(np.array(pooled), "hidden"), 0)


def score_features(features: Array) -> dict[str, Array]:
    """Return the log odds that each text is worth posting, is grammatical, and is offensive."""
    return dict(zip(OUTPUT_NAMES, _apply_layer(features, "output").T, strict=True))


def _apply_layer(inputs: Array, name: str) -> Array:
    weights = _load_weights()
    return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
