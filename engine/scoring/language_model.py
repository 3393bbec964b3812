"""The language-model scorer: a fine-tuned RoBERTa encoder on CTranslate2."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from ctranslate2 import Encoder
from safetensors import safe_open
from tokenizers import CompiledTokenizer, Tokenizer

from engine.common.arrays import Array, split_blocks
from engine.scoring.humor_head import compute_features, score_features
from engine.scoring.model_files import ADAPTER_PATH, TOKENIZER_FILE

MAX_TOKENS = 96
_BATCH_SIZE = 8
_MAX_THREADS, _MAX_PARALLEL_PASSES = 8, 2
_TYPOGRAPHY = str.maketrans("“”‘’", "\"\"''")


def load_tokenizer(path: Path) -> CompiledTokenizer:
    return Tokenizer.from_file(path).compile()


def encode_texts(tokenizer: CompiledTokenizer, texts: Sequence[str]) -> list[list[int]]:
    """Return token ids. A long text loses its beginning, because the join is near its end."""
    normalized = [text.translate(_TYPOGRAPHY) for text in texts]
    encodings = tokenizer.encode_batch(normalized, encode_special_tokens=True)
    return [[ids[0], *ids[1:][1 - MAX_TOKENS :]] for ids in (each.ids for each in encodings)]


class LanguageModelScorer:
    """Scores texts of one or two sentences. One pass serves the coherence and humor heads."""

    def __init__(self, model_directory: Path) -> None:
        thread_count = min(os.process_cpu_count() or 1, _MAX_THREADS)
        # Threads that share a forward pass wait for each other, which stalls on a busy machine.
        self._pass_count = min(thread_count, _MAX_PARALLEL_PASSES)
        self._encoder = Encoder(
            str(model_directory),
            inter_threads=self._pass_count,
            intra_threads=thread_count // self._pass_count,
        )
        self._tokenizer = load_tokenizer(model_directory / TOKENIZER_FILE.name)
        with safe_open(ADAPTER_PATH, "numpy") as adapter:
            self._weight, self._bias = map(adapter.get_tensor, ("head.weight", "head.bias"))

    def score(self, texts: Sequence[str]) -> Mapping[str, Array]:
        states = self.compute_states(texts)
        coherence = np.array([each[0] for each in states]) @ self._weight + self._bias
        return {"coherence": coherence, **score_features(compute_features(states))}

    def compute_states(self, texts: Sequence[str]) -> list[Array]:
        """Return the last layer's states for each text, with a row for each token."""
        token_ids = encode_texts(self._tokenizer, texts)
        # Texts of similar length share a forward pass, which minimizes padding.
        order = np.argsort([-len(ids) for ids in token_ids], kind="stable")
        blocks = [
            [token_ids[i] for i in order[block]] for block in split_blocks(len(order), _BATCH_SIZE)
        ]
        with ThreadPoolExecutor(self._pass_count) as executor:
            states = [*block for block in executor.map(self._encode_block, blocks)]
        return [states[index] for index in order.argsort()]

    def _encode_block(self, token_ids: list[list[int]]) -> list[Array]:
        padded = np.asarray(self._encoder.forward_batch(token_ids).last_hidden_state)
        return [states[: len(ids)].copy() for states, ids in zip(padded, token_ids, strict=True)]
