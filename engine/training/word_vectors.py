"""Distills the sentence embedder into the packaged static word vectors."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn import functional

from engine.common.arrays import Array
from engine.corpus.corpus import Corpus, hash_token
from engine.scoring.embedder import SentenceEmbedder
from engine.scoring.model_files import EMBEDDER_TOKENIZER_FILE
from engine.scoring.word_vectors import DIMENSIONS, WORD_VECTORS_PATH, normalize_rows
from engine.text.normalization import split_normalized_words

_WORD_COUNT, _CORPUS_WORD_COUNT = 25_000, 20_000
"""The words beyond `_CORPUS_WORD_COUNT` come from the embedder's vocabulary, which is modern."""
_SENTENCE_COUNT, _VALIDATION_COUNT, _EXAMPLES_PER_WORD = 40_000, 1000, 2
_MIN_WORDS, _MAX_WORDS = 4, 22
_STEP_COUNT, _BATCH_SIZE = 400, 2048
_RESIDUAL_PENALTY = 0.7


def build_word_vectors(excerpts: Sequence[Corpus], embedder_directory: Path) -> float:
    """Write the table, and return its mean cosine with the embedder on held-out sentences.

    `embedder_directory` is the subdirectory of that name in an installed model.
    """
    sentences, frequencies = _read_sentences(excerpts)
    words = _select_words(frequencies, embedder_directory)
    sentences = _select_sentences(sentences, words)
    embedder = SentenceEmbedder(embedder_directory)
    word_embeddings, embeddings = embedder.embed_texts(words), embedder.embed_texts(sentences)
    mean = embeddings.mean(axis=0)
    # The single words add the subjects that the training texts lack.
    covariance = np.cov(embeddings.T) + np.cov(word_embeddings.T)
    projection = np.linalg.eigh(covariance).eigenvectors[:, : -DIMENSIONS - 1 : -1]
    targets = normalize_rows((embeddings - mean) @ projection).astype(np.float32)

    word_ids = {word: index for index, word in enumerate(words)}
    rows = np.full((len(sentences), _MAX_WORDS), len(words))
    for row, sentence in zip(rows, sentences, strict=True):
        sentence_words = split_normalized_words(sentence)
        row[: len(sentence_words)] = [word_ids.get(word, len(words)) for word in sentence_words]
    centered = word_embeddings - word_embeddings.mean(axis=0)
    log_frequencies = np.log1p([frequencies[word] for word in words], dtype=np.float32)
    vectors, cosine = _fit_vectors(centered, log_frequencies, projection, rows, targets)

    norms = np.linalg.norm(vectors, axis=1)
    codes = vectors * 127 / abs(vectors).max(axis=1, keepdims=True)
    all_keys = np.array(list(map(hash_token, words)), np.uint64).astype(np.uint32)
    keys, order = np.unique(all_keys, return_index=True)
    tensors = {
        "keys": keys,
        "codes": codes[order].round().astype(np.int8),
        "norms": (norms[order] / np.median(norms)).astype(np.float16),
        "mean": mean,
        "projection": np.ascontiguousarray(projection, np.float16),
    }
    save_file(tensors, WORD_VECTORS_PATH)
    return cosine


def _read_sentences(excerpts: Sequence[Corpus]) -> tuple[list[str], Counter[str]]:
    """Return shuffled short sentences, and the number of excerpts that contain each word."""
    sentences, frequencies = list[str](), Counter[str]()
    for corpus in excerpts:
        frequencies.update(set(split_normalized_words(corpus.vocabulary)))
        lengths = corpus.remaining_words[corpus.starts]
        indices = np.flatnonzero((lengths >= _MIN_WORDS) & (lengths <= _MAX_WORDS))
        # A long excerpt contributes no more sentences than a short one.
        sentences += map(corpus.get_sentence, indices[:: len(indices) // 400 + 1].tolist())
    Random(0).shuffle(sentences)
    return [s for s in sentences if len(split_normalized_words(s)) <= _MAX_WORDS], frequencies


def _select_words(frequencies: Counter[str], embedder_directory: Path) -> list[str]:
    ranked = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    tokenizer = json.loads((embedder_directory / EMBEDDER_TOKENIZER_FILE.name).read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    extra = [w for w in sorted(vocabulary, key=vocabulary.get) if w.isascii() and w.isalpha()]
    return list(dict.fromkeys(ranked[:_CORPUS_WORD_COUNT] + extra))[:_WORD_COUNT]


def _select_sentences(sentences: list[str], words: list[str]) -> list[str]:
    """Return the validation sentences, then those that cover rare `words`, then any."""
    selected = dict.fromkeys(sentences[:_VALIDATION_COUNT])
    missing_counts = dict.fromkeys(words, _EXAMPLES_PER_WORD)
    for sentence in sentences[_VALIDATION_COUNT:]:
        if rare_words := set(filter(missing_counts.get, split_normalized_words(sentence))):
            selected[sentence] = None
            missing_counts |= {word: missing_counts[word] - 1 for word in rare_words}
    return list(selected | dict.fromkeys(sentences))[:_SENTENCE_COUNT]


def _fit_vectors(
    word_embeddings: Array, log_frequencies: Array, projection: Array, rows: Array, targets: Array
) -> tuple[Array, float]:
    """Fit each vector as a weighted projection of the word's own embedding, plus a residual."""
    torch.manual_seed(0)
    embeddings, frequencies, word_ids, expected = map(
        torch.tensor, (word_embeddings, log_frequencies, rows, targets)
    )
    directions = embeddings @ torch.tensor(projection.astype(np.float32))
    inputs = torch.column_stack([embeddings, frequencies / 5, (frequencies / 5) ** 4])
    weight_layer = torch.nn.Linear(inputs.shape[1], 1)
    residuals = torch.zeros(len(inputs), DIMENSIONS + 1, requires_grad=True)
    optimizer = torch.optim.Adam(
        [{"params": weight_layer.parameters(), "lr": 0.05}, {"params": [residuals], "lr": 0.01}]
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, _STEP_COUNT)

    def compute_vectors() -> torch.Tensor:
        weights = (weight_layer(inputs) + 2 * residuals[:, :1]).exp()
        return functional.pad(weights * (directions + residuals[:, 1:]), (0, 0, 0, 1))

    def compute_cosine(indices: torch.Tensor) -> torch.Tensor:
        sums = functional.embedding_bag(word_ids[indices], compute_vectors(), mode="sum")
        return functional.cosine_similarity(sums, expected[indices]).mean()

    for _ in range(_STEP_COUNT):
        cosine = compute_cosine(torch.randint(_VALIDATION_COUNT, len(rows), (_BATCH_SIZE,)))
        optimizer.zero_grad()
        (_RESIDUAL_PENALTY * residuals.square().sum() / len(rows) - cosine).backward()
        optimizer.step()
        schedule.step()
    with torch.no_grad():
        return compute_vectors()[:-1].numpy(), float(
            compute_cosine(torch.arange(_VALIDATION_COUNT))
        )
