"""Installs and removes the language model."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

lazy from filelock import FileLock, Timeout

from engine.common.errors import ModelError
from engine.common.progress import ProgressCallback, ignore_progress
from engine.scoring import model_files
from engine.scoring.download import download_file, has_expected_digest
from engine.scoring.model_files import get_model_status
lazy from engine.scoring.conversion import convert_embedder, convert_model

WAITING_ACTIVITY = "Waiting for another installation of the model"
_CONVERTED_BYTES = 165_000_000
_DOWNLOAD_SHARE = 0.95
"""The completed fraction of an installation once its files are downloaded."""
_LOCK_POLL_SECONDS = 0.2
_STAGING_NAME = model_files.MODEL_DIRECTORY_PREFIX + "partial"


def install_model(progress: ProgressCallback = ignore_progress) -> None:
    """Download the language model and convert it for inference, unless it is already intact.

    A failed or interrupted installation leaves no model. The next one reuses its finished files.

    Args:
        progress: Receives the current activity, and the completed fraction of the installation.

    Raises:
        ModelError: The hub is unreachable, a download is corrupt, or the disk is full.
    """
    directory = get_model_status().directory
    if model_files.is_intact(directory):
        return
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with _lock_directory(directory.parent, partial(progress, WAITING_ACTIVITY, 0)):
            # Another process may have installed it while this one waited for the lock.
            if not model_files.is_intact(directory):
                _delete_models(directory.parent, kept_name=_STAGING_NAME)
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
        ModelError: The model's directory is not writable, or another process is installing it.
    """
    directory = get_model_status().directory

    def refuse_to_wait() -> None:
        message = "Another process is installing the model. Stop it, or wait until it has finished."
        raise ModelError(message, directory)

    if not directory.parent.is_dir():
        return False
    try:
        with _lock_directory(directory.parent, refuse_to_wait):
            return _delete_models(directory.parent)
    except OSError as error:
        raise ModelError(f"Cannot remove {directory}: {error.strerror}.", directory) from error


@contextmanager
def _lock_directory(parent: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Call `on_wait` repeatedly while another process holds the lock."""
    lock = FileLock(parent / ".install.lock", timeout=_LOCK_POLL_SECONDS)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            on_wait()
    try:
        yield
    finally:
        lock.release()


def _delete_models(parent: Path, kept_name: str = "") -> bool:
    directories = list(parent.glob(model_files.MODEL_DIRECTORY_PREFIX + "*"))
    for directory in directories:
        if directory.name != kept_name:
            directory.unlink() if directory.is_symlink() else shutil.rmtree(directory)
    return bool(directories)


def _build_model(directory: Path, progress: ProgressCallback) -> None:
    # Only verified files are outside `temporary_directory`, and they outlive a failure.
    staging_directory = directory.with_name(_STAGING_NAME)
    temporary_directory = staging_directory / "temporary"
    output_directory = temporary_directory / "converted"
    shutil.rmtree(temporary_directory, ignore_errors=True)
    try:
        embedder_directory = output_directory / model_files.EMBEDDER_DIRECTORY_NAME
        embedder_directory.mkdir(parents=True)
        tokenizer_path, backbone_path, embedder_tokenizer_path, embedder_path = _fetch_files(
            staging_directory, temporary_directory, progress
        )
        progress("Converting the model", _DOWNLOAD_SHARE)
        convert_model(backbone_path, tokenizer_path, model_files.ADAPTER_PATH, output_directory)
        convert_embedder(embedder_path, embedder_tokenizer_path, embedder_directory)
        checksum = model_files.compute_checksum(output_directory)
        (output_directory / model_files.CHECKSUM_FILE_NAME).write_text(checksum)
        output_directory.rename(directory)
        shutil.rmtree(staging_directory)
    finally:
        shutil.rmtree(temporary_directory, ignore_errors=True)
        with suppress(OSError):
            staging_directory.rmdir()
    progress("Converting the model", 1)


def _fetch_files(
    directory: Path, temporary_directory: Path, progress: ProgressCallback
) -> list[Path]:
    """Return the path in `directory` of each of `HUB_FILES`, and download those that it lacks."""
    paths = {file: directory / file.repository / file.name for file in model_files.HUB_FILES}
    missing = [file for file, path in paths.items() if not has_expected_digest(path, file)]
    total_bytes, missing_bytes = (sum(file.size for file in files) for files in (paths, missing))
    _check_free_space(directory.parent, missing_bytes + _CONVERTED_BYTES)
    finished_bytes = reported_bytes = total_bytes - missing_bytes

    def report_progress(file_bytes: int) -> None:
        # The client may restart a file, or count it on two progress bars.
        nonlocal reported_bytes
        reported_bytes = max(reported_bytes, finished_bytes + file_bytes)
        progress("Downloading the model", _DOWNLOAD_SHARE * (reported_bytes / total_bytes))

    for file in missing:
        downloaded_path = download_file(
            file, temporary_directory / file.repository, report_progress
        )
        paths[file].parent.mkdir(parents=True, exist_ok=True)
        downloaded_path.replace(paths[file])
        finished_bytes += file.size
    return list(paths.values())


def _check_free_space(directory: Path, required_bytes: int) -> None:
    if (free_bytes := shutil.disk_usage(directory).free) < required_bytes:
        raise ModelError(
            f"Installing the model needs {required_bytes / 1e6:.0f} MB of disk space, and "
            f"{directory} has {free_bytes / 1e6:.0f} MB. Free some space, or set "
            "FAST_MARKOV_MODELS to a directory on another disk.",
            get_model_status().directory,
        )
