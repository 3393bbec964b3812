"""Starts one worker for each voice that the app opens, and stops all of them at exit."""

import gc
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Protocol

from engine import Options, ProgressCallback, Voice
from tui.app.worker import VoiceWorker

type Sources = Sequence[str | PathLike[str]]


class SourceOpener(Protocol):
    """`Voice.open`, or a wrapper of it."""

    def __call__(
        self, *sources: str | PathLike[str], options: Options, progress: ProgressCallback
    ) -> Voice: ...


class VoiceOpener:
    def __init__(self, open_voice: SourceOpener, options: Options, sources: Sources = ()) -> None:
        """Start opening the command line's voice."""
        self.has_default_voice = not sources
        self.first_worker = VoiceWorker(partial(open_voice, *sources), options)
        self._open_voice = open_voice
        self._workers = [self.first_worker]

    def start_worker(self, sources: Sources, options: Options) -> VoiceWorker:
        """Of the command line's options, only `quality` and `seed` apply to another voice."""
        # The first voice was frozen after start-up, and could not be freed otherwise.
        gc.unfreeze()
        initial = self.first_worker.options
        options = replace(options, quality=initial.quality, seed=initial.seed)
        self._workers.append(VoiceWorker(partial(self._open_voice, *sources), options))
        return self._workers[-1]

    def stop_workers(self) -> None:
        for worker in self._workers:
            worker.stop_thread()
