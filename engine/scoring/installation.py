"""Downloads, verifies and removes the language model."""

import hashlib
import io
import logging
import shutil
from pathlib import Path
from typing import Any

lazy from filelock import FileLock
lazy from huggingface_hub import hf_hub_download
lazy from tqdm import tqdm

from engine.common.errors import ModelError, VoiceError
from engine.common.progress import ProgressCallback, ignore_progress
from engine.scoring import model_files
from engine.scoring.model_files import HubFile, get_model_status
lazy from engine.scoring.conversion import convert_embedder, convert_model

_CONVERTED_BYTES = 165_000_000
_STAGING_NAME = model_files.MODEL_DIRECTORY_PREFIX + "partial"


def install_model(progress: ProgressCallback = ignore_progress) -> None:
    """Download the language model and convert it for inference, unless it is already intact.

    An interrupted installation leaves no model, and the next one discards its partial files.

    Args:
        progress: Receives the current activity and its completed fraction.

    Raises:
        ModelError: The hub is unreachable, a download is corrupt, or the disk is full.
    """
    directory = get_model_status().directory
    if model_files.is_intact(directory):
        return
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with _lock_directory(directory.parent):
            # Another process may have installed it while this one waited for the lock.
            if not model_files.is_intact(directory):
                _delete_models(directory.parent)
                _build_model(directory, progress)
    except OSError as error:
        raise ModelError(
            f"Cannot install the model in {directory.parent}: {error.strerror or error}. "
            "Set FAST_MARKOV_MODELS to a writable directory with free space.",
            directory,
        ) from error


def remove_model() -> bool:
    """Delete every installed version of the language model.

    Returns:
        Whether there was anything to delete.

    Raises:
        ModelError: The model's directory is not writable.
    """
    directory = get_model_status().directory
    if not directory.parent.is_dir():
        return False
    try:
        with _lock_directory(directory.parent):
            return _delete_models(directory.parent)
    except OSError as error:
        raise ModelError(f"Cannot remove {directory}: {error.strerror}.", directory) from error


def _lock_directory(parent: Path) -> FileLock:
    return FileLock(parent / ".install.lock")


def _delete_models(parent: Path) -> bool:
    directories = list(parent.glob(model_files.MODEL_DIRECTORY_PREFIX + "*"))
    for directory in directories:
        directory.unlink() if directory.is_symlink() else shutil.rmtree(directory)
    return bool(directories)


def _build_model(directory: Path, progress: ProgressCallback) -> None:
    required_bytes = get_model_status().download_bytes + _CONVERTED_BYTES
    if (free_bytes := shutil.disk_usage(directory.parent).free) < required_bytes:
        raise ModelError(
            f"Installing the model needs {required_bytes / 1e6:.0f} MB of disk space, and "
            f"{directory.parent} has {free_bytes / 1e6:.0f} MB. Free some space, or set "
            "FAST_MARKOV_MODELS to a directory on another disk.",
            directory,
        )
    staging_directory = directory.with_name(_STAGING_NAME)
    output_directory = staging_directory / "converted"
    try:
        embedder_directory = output_directory / model_files.EMBEDDER_DIRECTORY_NAME
        embedder_directory.mkdir(parents=True)
        tokenizer_path, backbone_path, embedder_tokenizer_path, embedder_path = (
            _download_file(file, staging_directory / file.repository, progress)
            for file in model_files.HUB_FILES
        )
        progress("Converting the model", 0)
        convert_model(backbone_path, tokenizer_path, model_files.ADAPTER_PATH, output_directory)
        convert_embedder(embedder_path, embedder_tokenizer_path, embedder_directory)
        checksum = model_files.compute_checksum(output_directory)
        (output_directory / model_files.CHECKSUM_FILE_NAME).write_text(checksum)
        output_directory.rename(directory)
        progress("Converting the model", 1)
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)


def _download_file(file: HubFile, directory: Path, progress: ProgressCallback) -> Path:
    sizes = [each.size for each in model_files.HUB_FILES]
    previous_bytes = sum(sizes[: model_files.HUB_FILES.index(file)])

    class ProgressBar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def update(self, n: int = 1) -> None:
            super().update(n)
            progress("Downloading the model", min((previous_bytes + self.n) / sum(sizes), 1))

    download = hf_hub_download
    # The client logs its retries to standard error, which would corrupt the app's screen.
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        location = download(
            file.repository,
            file.name,
            revision=file.revision,
            local_dir=directory,
            token=False,
            tqdm_class=ProgressBar,
        )
    # The client's HTTP and storage backends have no common error class.
    except Exception as error:
        if isinstance(error, VoiceError) or getattr(error, "filename", None):
            raise
        raise ModelError(
            f"Cannot download {file.repository} from huggingface.co "
            f"({type(error).__name__}). Check the network connection and free disk space. Offline, "
            "set FAST_MARKOV_MODELS to a copy of another machine's models directory.",
            get_model_status().directory,
        ) from error
    with Path(location).open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != file.sha256:
            raise ModelError(
                f"The downloaded {file.name} has the wrong SHA-256 and was discarded. Try again.",
                get_model_status().directory,
            )
    return Path(location)
