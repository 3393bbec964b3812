"""Builds the packaged word table from the backbone's input embeddings."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from engine.corpus.corpus import Corpus, hash_token
from engine.scoring.embeddings import WORD_TABLE_PATH
from engine.scoring.language_model import load_tokenizer
from engine.training.excerpts import get_source, get_text_name

_WORD_COUNT = 16_000
_DIMENSIONS = 64


def build_word_table(corpora: Iterable[Corpus], backbone_path: Path, tokenizer_path: Path) -> None:
    """Write vectors for the words that the most sources use."""
    # Counting damped frequencies per source keeps one long text's names out of the table.
    source_counts: dict[str, Counter[str]] = {}
    for corpus in corpora:
        counts = source_counts.setdefault(get_text_name(get_source(corpus)), Counter())
        counts.update(set(corpus.vocabulary.split("\n")[1:]))
    scores = Counter[str]()
    for counts in source_counts.values():
        scores.update({word: count**0.5 for word, count in counts.items()})
    ranked = sorted(scores, key=lambda word: (-scores[word], word))
    words = ["", *sorted(ranked[: _WORD_COUNT - 1], key=hash_token)]

    with safe_open(backbone_path, "numpy") as backbone:
        embeddings = backbone.get_tensor("roberta.embeddings.word_embeddings.weight")
    encodings = load_tokenizer(tokenizer_path).encode_batch([f" {word}" for word in words])
    vectors = np.stack([embeddings[encoding.ids[1:-1]].mean(axis=0) for encoding in encodings])
    vectors -= vectors.mean(axis=0)
    components = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    # The first components encode frequency and the number of subwords, not meaning.
    vectors = vectors @ components[:, 2 : 2 + _DIMENSIONS]
    vectors *= 127 / abs(vectors).max(axis=1, keepdims=True)
    symbols = np.array([0, *map(hash_token, words[1:])], np.uint64)
    save_file({"symbols": symbols, "vectors": vectors.round().astype(np.int8)}, WORD_TABLE_PATH)
