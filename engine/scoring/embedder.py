"""The sentence embedder: MiniLM on CTranslate2."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ctranslate2 import Encoder

from engine.common.arrays import Array, split_blocks
from engine.scoring.language_model import load_tokenizer
from engine.scoring.model_files import EMBEDDER_TOKENIZER_FILE
from engine.scoring.word_vectors import normalize_rows

_BATCH_SIZE = 16
_HIDDEN_SIZE = 384


class SentenceEmbedder:
    def __init__(self, model_directory: Path) -> None:
        self._encoder = Encoder(str(model_directory), intra_threads=1)
        self._tokenizer = load_tokenizer(model_directory / EMBEDDER_TOKENIZER_FILE.name)

    def embed_texts(self, texts: Sequence[str]) -> Array:
        """Return a unit vector for each text: the mean state of its first 128 tokens."""
        encodings = self._tokenizer.encode_batch(
            list(texts), encode_special_tokens=True, padding=None
        )
        token_ids = [encoding.ids for encoding in encodings]
        sums = np.empty((len(texts), _HIDDEN_SIZE), np.float32)
        order = np.argsort(list(map(len, token_ids)), kind="stable")
        for block in split_blocks(len(order), _BATCH_SIZE):
            output = self._encoder.forward_batch([token_ids[index] for index in order[block]])
            for index, states in zip(
                order[block], np.asarray(output.last_hidden_state), strict=True
            ):
                sums[index] = states[: len(token_ids[index])].sum(axis=0)
        return normalize_rows(sums)
