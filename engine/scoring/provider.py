"""Decides whether a request uses the language model, and runs it off the caller's thread."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import Event, current_thread, main_thread
lazy from concurrent.futures import ThreadPoolExecutor, wait

from engine.common.arrays import Array
from engine.common.errors import ModelError, RequestCancelledError
from engine.common.progress import ProgressCallback
from engine.scoring.model_files import EMBEDDER_DIRECTORY_NAME, get_model_status, is_intact
from engine.scoring.scorer import TextScorer
lazy from engine.scoring.embedder import SentenceEmbedder
lazy from engine.scoring.installation import install_model
lazy from engine.scoring.language_model import LanguageModelScorer
lazy from engine.scoring.word_vectors import embed_texts

_POLL_SECONDS = 0.002
_BACKGROUND_NICENESS = 5


class ScorerProvider:
    def __init__(self, cancellation: Event, progress: ProgressCallback) -> None:
        self._cancellation, self._progress = cancellation, progress
        self._is_verified = False
        self._scorer: _CancellableScorer | None = None

    def get_scorer(self, quality: str | None) -> TextScorer | None:
        """Return the language-model scorer if `quality` calls for it. "high" installs the model."""
        if quality not in ("auto", "high"):
            return None
        if quality == "high" and not self._is_verified:
            install_model(self._report_progress)
            self._is_verified = True
        if self._scorer is None and get_model_status().is_installed:
            self._scorer = _CancellableScorer(self._cancellation)
        return self._scorer

    def embed_texts(self, texts: Sequence[str], quality: str | None) -> Array:
        """Return unit vectors: the embedder's if `quality` uses it, or else summed word vectors."""
        if self.get_scorer(quality) and self._scorer:
            return self._scorer.embed_texts(texts)
        return embed_texts(texts)

    def _report_progress(self, activity: str, fraction: float) -> None:
        if self._cancellation.is_set():
            raise RequestCancelledError
        self._progress(activity, fraction)

    def close(self) -> None:
        if self._scorer:
            self._scorer.close()
        self._scorer = None


class _CancellableScorer:
    """Inference cannot be interrupted, so a cancelled caller leaves it to finish on a thread."""

    def __init__(self, cancellation: Event) -> None:
        # Inference for a worker thread must not delay the main thread, which draws the screen.
        # Only on Linux does niceness apply to one thread and to those that it starts.
        is_background = sys.platform == "linux" and current_thread() is not main_thread()
        self._cancellation = cancellation
        self._executor = ThreadPoolExecutor(
            1, "scorer", lambda: os.nice(_BACKGROUND_NICENESS) if is_background else None
        )

    def score(self, texts: Sequence[str]) -> Mapping[str, Array]:
        return self._run_inference(lambda: self._model.score(texts))

    def embed_texts(self, texts: Sequence[str]) -> Array:
        return self._run_inference(lambda: self._embedder.embed_texts(texts))

    def _run_inference[Result](self, function: Callable[[], Result]) -> Result:
        future = self._executor.submit(function)
        while not wait([future], _POLL_SECONDS).done:
            if self._cancellation.is_set():
                future.cancel()
                raise RequestCancelledError
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    @cached_property
    def _model(self) -> LanguageModelScorer:
        """Loaded on first use, since cached quotes may be all that a run needs."""
        return LanguageModelScorer(self._verified_directory)

    @cached_property
    def _embedder(self) -> SentenceEmbedder:
        return SentenceEmbedder(self._verified_directory / EMBEDDER_DIRECTORY_NAME)

    @cached_property
    def _verified_directory(self) -> Path:
        directory = get_model_status().directory
        if not is_intact(directory):
            raise ModelError(
                t"The model in {directory} is damaged. Set {'quality':option} to high to reinstall "
                t"it, or to fast to work without it.",
                directory,
            )
        return directory
