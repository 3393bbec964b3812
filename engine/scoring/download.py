"""Downloads and verifies one file of the hub, and names the cause of a failure."""

import errno
import hashlib
import io
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
lazy from ssl import SSLError
lazy from urllib.request import getproxies

lazy from httpx2 import ProxyError, TransportError
lazy from huggingface_hub import constants, hf_hub_download
lazy from huggingface_hub.errors import OfflineModeIsEnabled
lazy from tqdm import tqdm

from engine.common.errors import ModelError, VoiceError
from engine.scoring.model_files import HubFile, get_model_status

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_MAX_TIMEOUT_SECONDS = 86_400
_OFFLINE_REMEDY = "set FAST_MARKOV_MODELS to a copy of another machine's models directory"


def download_file(file: HubFile, directory: Path, on_progress: Callable[[int], None]) -> Path:
    """Download `file` into `directory`, and return its path. `on_progress` gets byte counts.

    Raises:
        ModelError: The download failed or is corrupt.
        OSError: `directory` cannot be written.
    """

    class ProgressBar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def update(self, n: int = 1) -> None:
            super().update(n)
            on_progress(min(self.n, file.size))

    download = hf_hub_download
    # The client reads the environment variable of this name only when it is imported.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    # A timeout of more than 24 days overflows in the client's poll(2) call.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_TIMEOUT_SECONDS)
    # It logs its retries to standard error, which would corrupt the app's screen.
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
    except VoiceError:
        raise
    # The client's HTTP and storage backends have no common error class.
    except Exception as error:
        causes = _list_causes(error)
        if getattr(error, "filename", None):
            raise
        # The Xet backend reports an operating system's error as text.
        for number in _DISK_ERRORS:
            if any(os.strerror(number) in str(cause) for cause in causes):
                raise OSError(number, os.strerror(number)) from error
        message = f"Cannot download {file.repository}: {_describe_failure(causes)}."
        raise ModelError(message, get_model_status().directory) from error
    if not has_expected_digest(Path(location), file):
        raise ModelError(
            f"The downloaded {file.name} has the wrong SHA-256 and was discarded. Try again.",
            get_model_status().directory,
        )
    return Path(location)


def has_expected_digest(path: Path, file: HubFile) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _list_causes(error: BaseException | None) -> list[BaseException]:
    causes: list[BaseException] = []
    while error and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    return causes


def _describe_failure(causes: list[BaseException]) -> str:
    """Return the cause and a remedy. Proxy URLs, which may hold a password, are left out."""
    if any(isinstance(cause, OfflineModeIsEnabled) for cause in causes):
        return f"offline mode is on. Unset HF_HUB_OFFLINE, or {_OFFLINE_REMEDY}"
    responses = (getattr(cause, "response", None) for cause in causes)
    status = next((response.status_code for response in responses if response is not None), 0)
    if status == 429 or status >= 500:
        return f"the server is unavailable (HTTP {status}). Try again later"
    if status >= 400 and status != 407:
        return f"the server refused it (HTTP {status}). Use another network, or {_OFFLINE_REMEDY}"
    if any(isinstance(cause, SSLError) for cause in causes):
        return "the TLS handshake failed. If a proxy intercepts it, set SSL_CERT_FILE"
    error_name = type(causes[-1]).__name__
    has_proxy = not getproxies().keys().isdisjoint(("https", "http", "all"))
    if has_proxy or status == 407 or any(isinstance(cause, ProxyError) for cause in causes):
        return f"the proxy request failed ({error_name}). Check HTTPS_PROXY and ALL_PROXY"
    if not any(isinstance(cause, TransportError | OSError) for cause in causes):
        return f"{error_name}: {causes[-1]}"
    return (
        f"the server cannot be reached ({error_name}). Check the network connection, or "
        f"{_OFFLINE_REMEDY}"
    )
