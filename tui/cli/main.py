"""The `fast-markov` entry point. It imports nothing else until SIGINT is handled."""

import os
import sys
lazy import gc
lazy import signal
lazy from types import FrameType

lazy from tui.cli.dispatch import dispatch_command

_EXIT_INTERRUPTED = 130
# Imports and indexing create many containers, and almost no reference cycles.
_GC_THRESHOLD = 50_000
_MALLOC_THRESHOLD_BYTES = 8 << 20
_LAZY_PACKAGES = sys.stdlib_module_names | {"engine", "numpy", "rich", "textual", "tui"}


def main() -> int:
    try:
        # SIGINT stays ignored if it was inherited so, as in a background job.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, _handle_interrupt)
        # No matrix is large enough to gain from BLAS threads, and starting them is slow.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        gc.set_threshold(_GC_THRESHOLD)
        # Freeing this raises glibc's thresholds, so that it reuses a search's temporary arrays.
        bytes(_MALLOC_THRESHOLD_BYTES)
        exit_status = dispatch_command(sys.argv[1:], on_command=_enable_lazy_imports)
        # Collecting the modules' reference cycles at exit would be a tenth of a cached `say`.
        gc.freeze()
        if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
            signal.signal(signal.SIGINT, lambda *_: os._exit(_EXIT_INTERRUPTED))
    except KeyboardInterrupt:
        # The stack has unwound. A normal exit could still block on a thread or a full pipe.
        os._exit(_EXIT_INTERRUPTED)
    return exit_status


def _enable_lazy_imports() -> None:
    sys.set_lazy_imports_filter(
        lambda importer, *_: (importer or "").partition(".")[0] in _LAZY_PACKAGES
    )
    sys.set_lazy_imports("all")


def _handle_interrupt(signal_number: int, frame: FrameType | None) -> None:
    # Inside an import, KeyboardInterrupt may be ignored or converted to ImportError.
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os._exit(_EXIT_INTERRUPTED)
        frame = frame.f_back
    raise KeyboardInterrupt
