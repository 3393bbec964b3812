"""Trains the packaged humor scorer, on the labels and on the humor head's scores."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.numpy import save_file
from torch import Tensor, nn
from torch.nn import functional

from engine.common.arrays import compute_offsets
from engine.corpus.build import build_corpus
from engine.corpus.corpus import hash_token
from engine.readers.document import Document, ReadResult
from engine.scoring import humor
from engine.scoring.humor import FIRST_WORD_ID, MAX_TOKENS, ORDERED_IDS, PREFIX, SUFFIX
from engine.scoring.language_model import load_tokenizer
from engine.text.normalization import split_normalized_words
from engine.text.tokenizer import DEFAULT_PATTERNS
from engine.training.humor.fitting import HumorLoss, minimize_loss, sample_batches
from engine.training.humor.samples import HumorSample

_BACKBONE_WIDTH, _TOKEN_WIDTH, _HIDDEN_WIDTH, _OUTPUT_WIDTH = 192, 32, 192, 32
_POOLING_SCALE, _WORD_DROPOUT = 0.4, 0.1
_EPOCHS, _LEARNING_RATE, _WEIGHT_DECAY, _TEACHER_WEIGHT = 6, 4e-3, 0.2, 4


class Vocabulary:
    """The guests' words and the backbone's whole words, with its vectors for them."""

    def __init__(self, guest_text: str, backbone_path: Path, tokenizer_path: Path) -> None:
        tokens = json.loads(tokenizer_path.read_bytes())["model"]["vocab"]
        whole_words = {t[1:] for t in tokens if t[0] == "Ġ" and t[1:].isascii() and t[1:].islower()}
        words = sorted(
            {*split_normalized_words(guest_text), *whole_words, *",.;:?!"}, key=hash_token
        )
        self.symbols = np.array(list(map(hash_token, words)), np.uint64)
        with safe_open(backbone_path, "pt") as backbone:
            embeddings = backbone.get_tensor("roberta.embeddings.word_embeddings.weight")
        encodings = load_tokenizer(tokenizer_path).encode_batch([f" {word}" for word in words])
        vectors = torch.stack([embeddings[each.ids[1:-1]].mean(0) for each in encodings])
        vectors = functional.normalize(vectors - vectors.mean(0))
        components = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_BACKBONE_WIDTH:]
        self.vectors = functional.pad(vectors @ components, (0, 0, FIRST_WORD_ID, 0))

    def encode_samples(self, samples: Sequence[HumorSample]) -> Tensor:
        """Return ids of shape (sides, samples, ids)."""
        sides = []
        for side, texts in enumerate(zip(*((s.prefix, s.suffix) for s in samples), strict=True)):
            documents = [Document("", [text]) for text in texts]
            corpus = build_corpus(ReadResult(documents), "en", DEFAULT_PATTERNS)
            bounds = corpus.bounds[compute_offsets(np.array([f.sentences for f in corpus.files]))]
            form_ids = humor.find_form_ids(corpus, self.symbols)
            sides.append(humor.extract_ids(corpus, form_ids, bounds[:-1], bounds[1:], side))
        return torch.tensor(np.stack(sides))


class Student(nn.Module):
    """Mirrors `scoring.humor`. Word vectors are projections, so unseen words have one too."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._vocabulary, input_width = vocabulary, (ORDERED_IDS + 1) * _TOKEN_WIDTH
        self.projection = nn.Parameter(0.3 * torch.randn(_BACKBONE_WIDTH, _TOKEN_WIDTH))
        self.residuals = nn.Parameter(torch.zeros(len(vocabulary.vectors), _TOKEN_WIDTH))
        self.hidden_weight = nn.Parameter(
            torch.randn(2, input_width, _HIDDEN_WIDTH) / input_width**0.5
        )
        self.hidden_bias = nn.Parameter(torch.zeros(2, _HIDDEN_WIDTH))
        self.output_weight = nn.Parameter(
            torch.randn(2, _HIDDEN_WIDTH, _OUTPUT_WIDTH) / _HIDDEN_WIDTH**0.5
        )
        self.output_bias = nn.Parameter(0.3 * torch.randn(2, _OUTPUT_WIDTH))

    def forward(self, ids: Tensor) -> Tensor:
        if self.training:
            ids = ids * (torch.rand(ids.shape) > _WORD_DROPOUT)
        distinct_ids, ids = ids.unique(return_inverse=True)
        vectors = functional.embedding(ids, self._embed_ids(distinct_ids))
        pooled = _POOLING_SCALE * vectors[:, :, -MAX_TOKENS:].sum(2)
        inputs = torch.cat([vectors[:, :, :ORDERED_IDS].flatten(2), pooled], 2)
        states = (inputs @ self.hidden_weight + self.hidden_bias[:, None]).relu()
        outputs = functional.dropout(states, 0.1, self.training) @ self.output_weight
        outputs = outputs + self.output_bias[:, None]
        return (outputs[PREFIX] * outputs[SUFFIX]).sum(1)

    @torch.no_grad()
    def save_weights(self) -> None:
        weights = {name: value.clone() for name, value in self.state_dict().items() if "_" in name}
        weights["hidden_weight"][:, -_TOKEN_WIDTH:] *= _POOLING_SCALE
        weights["tokens"] = self._embed_ids(torch.arange(len(self.residuals)))
        arrays = {name: value.half().numpy() for name, value in weights.items()}
        save_file(arrays | {"symbols": self._vocabulary.symbols}, humor.HUMOR_WEIGHTS_PATH)

    def _embed_ids(self, ids: Tensor) -> Tensor:
        return self._vocabulary.vectors[ids] @ self.projection + self.residuals[ids]


def train_student(
    vocabulary: Vocabulary, samples: Sequence[HumorSample], teacher_scores: Tensor
) -> Student:
    """`teacher_scores` are the head's log odds for `samples`, which are less noisy than labels."""
    model, loss, ids = Student(vocabulary), HumorLoss(samples), vocabulary.encode_samples(samples)

    def compute_loss(rows: Tensor) -> Tensor:
        scores = model(ids[:, rows])
        targets = teacher_scores[rows].sigmoid()
        teacher_loss = functional.binary_cross_entropy_with_logits(scores, targets)
        return loss(scores, rows) + _TEACHER_WEIGHT * teacher_loss

    batches = sample_batches(len(samples), _EPOCHS, 256)
    minimize_loss([model, loss], batches, compute_loss, _LEARNING_RATE, _WEIGHT_DECAY)
    return model
