"""Installing and loading the language model, from a fake hub."""

import errno
import ssl
from threading import Event

import httpx2
import numpy as np
import pytest
from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.errors import LocalEntryNotFoundError, OfflineModeIsEnabled

from engine import (
    ModelError,
    RequestCancelledError,
    get_model_status,
    install_model,
    remove_model,
)
from engine.scoring import model_files, provider
from engine.scoring.model_files import MODEL_DIRECTORY_PREFIX
from tests.support.invariants import SHORT_TEXT
from tests.support.polling import TIMEOUT_SECONDS


@pytest.fixture(autouse=True)
def model_class(monkeypatch):
    class FakeModel:
        def __init__(self, model_directory):
            assert model_directory == get_model_status().directory

        def score(self, batch):
            return {"coherence": np.full(len(batch), 10.0)}

    monkeypatch.setitem(vars(provider), "LanguageModelScorer", FakeModel)
    return FakeModel


def list_model_directories():
    return list(get_model_status().directory.parent.glob(MODEL_DIRECTORY_PREFIX + "*"))


def list_staged_files():
    paths = [*directory.rglob("*") for directory in list_model_directories()]
    return [path.name for path in paths if path.is_file()]


def damage_model(subdirectory=""):
    (get_model_status().directory / subdirectory / "model.bin").write_bytes(b"damaged")


def test_installation_is_pinned_anonymous_and_keeps_only_the_model(hub):
    assert not get_model_status().is_installed
    steps = []
    install_model(lambda *step: steps.append(step))
    assert get_model_status().is_installed
    assert list_model_directories() == [get_model_status().directory]
    assert hub.requests == [
        (file.repository, file.name, file.revision, False) for file in model_files.HUB_FILES
    ]
    fractions = [fraction for _, fraction in steps]
    assert fractions == sorted(fractions)
    assert steps[-1] == ("Converting the model", 1)


@pytest.mark.parametrize("subdirectory", ["", model_files.EMBEDDER_DIRECTORY_NAME])
def test_only_a_damaged_model_is_downloaded_again(hub, subdirectory):
    install_model()
    hub.requests.clear()
    install_model()
    assert not hub.requests
    damage_model(subdirectory)
    install_model()
    assert hub.requests
    assert model_files.is_intact(get_model_status().directory)


def wrap_error(cause):
    """The client raises one class for every failure of its first request."""
    error = LocalEntryNotFoundError("Please check your connection.")
    error.__cause__ = cause
    return error


def make_status_error(status):
    request = httpx2.Request("HEAD", "https://hub.invalid")
    return httpx2.HTTPStatusError("", request=request, response=httpx2.Response(status))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (wrap_error(httpx2.ConnectError("")), "network connection.*FAST_MARKOV_MODELS"),
        (wrap_error(OfflineModeIsEnabled()), "offline mode.*HF_HUB_OFFLINE"),
        (wrap_error(httpx2.ProxyError("")), "proxy request failed"),
        (wrap_error(ssl.SSLCertVerificationError()), "SSL_CERT_FILE"),
        (wrap_error(make_status_error(403)), r"refused it \(HTTP 403"),
        (make_status_error(503), "Try again later"),
        (OverflowError("timeout is too large"), "OverflowError: timeout is too large"),
        (b"tampered", "wrong SHA-256 and was discarded"),
        (OSError(errno.ENOSPC, "No space left on device"), "install.*No space left on device"),
        (RuntimeError("I/O: No space left on device (os error 28)"), "install.*No space left"),
    ],
)
def test_failed_download_names_its_cause_and_keeps_finished_files(hub, content, message):
    valid_content, hub.contents["model.safetensors"] = hub.contents["model.safetensors"], content
    with pytest.raises(ModelError, match=message):
        install_model()
    assert not get_model_status().is_installed
    assert list_staged_files() == ["tokenizer.json"]
    hub.contents["model.safetensors"] = valid_content
    hub.requests.clear()
    install_model()
    assert (len(hub.requests), list_model_directories()) == (3, [get_model_status().directory])


def test_proxy_is_named_without_its_password(hub, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", url := "http://me:secret@proxy.invalid")
    hub.contents["tokenizer.json"] = httpx2.ConnectError(url)
    with pytest.raises(ModelError, match="HTTPS_PROXY") as error:
        install_model()
    assert "secret" not in str(error.value)


def test_download_turns_telemetry_off_and_bounds_its_timeout(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10**9)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    install_model()
    assert constants.HF_HUB_DISABLE_TELEMETRY
    assert constants.HF_HUB_ETAG_TIMEOUT * 1000 < 2**31


def test_waiting_for_another_installer_is_reported():
    (parent := get_model_status().directory.parent).mkdir(parents=True)
    lock, activities = FileLock(parent / ".install.lock"), []
    lock.acquire()
    with pytest.raises(ModelError, match="Another process"):
        remove_model()
    install_model(lambda activity, _: (activities.append(activity), lock.release()))
    assert activities[0].startswith("Waiting for another installation")
    assert get_model_status().is_installed


def test_download_error_names_the_model_directory(hub):
    hub.contents["tokenizer.json"] = ConnectionError()
    with pytest.raises(ModelError) as error:
        install_model()
    assert error.value.directory == get_model_status().directory


def test_interrupted_download_keeps_only_finished_files(hub):
    hub.contents["model.safetensors"] = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        install_model()
    assert list_staged_files() == ["tokenizer.json"]
    assert remove_model()
    assert list_model_directories() == []


def test_too_little_disk_space_is_reported_before_downloading(hub):
    hub.free_bytes = 3_000_000
    with pytest.raises(ModelError, match=r"needs \d+ MB.* has 3 MB") as error:
        install_model()
    assert error.value.directory == get_model_status().directory
    assert not hub.requests


def test_unusable_models_directory_is_reported(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FAST_MARKOV_MODELS", str(tmp_path / "file" / "models"))
    with pytest.raises(ModelError, match="FAST_MARKOV_MODELS"):
        install_model()


@pytest.mark.parametrize("suffix", ["partial", "older"])
def test_leftover_directory_is_discarded(suffix):
    directory = get_model_status().directory
    leftover = directory.with_name(MODEL_DIRECTORY_PREFIX + suffix) / "converted"
    leftover.mkdir(parents=True)
    (leftover / "stale.bin").touch()
    assert not get_model_status().is_installed
    install_model()
    assert list_model_directories() == [directory]
    assert not (directory / "stale.bin").exists()


def test_remove_deletes_the_model_and_no_other_file(tmp_path, monkeypatch):
    monkeypatch.setenv("FAST_MARKOV_MODELS", str(tmp_path / "models"))
    assert not remove_model()
    install_model()
    (tmp_path / "models" / "notes.txt").touch()
    assert [remove_model(), remove_model()] == [True, False]
    assert list_model_directories() == []
    assert (tmp_path / "models" / "notes.txt").exists()


def test_auto_never_downloads_and_uses_the_model_once_it_is_installed(open_text_voice, hub):
    voice = open_text_voice(SHORT_TEXT, quality="auto")
    assert voice.quote().quality == "fast"
    assert not hub.requests
    install_model()
    assert voice.quote().quality == "high"


def test_high_downloads_only_where_the_model_applies(open_text_voice, hub):
    assert open_text_voice(SHORT_TEXT, quality="high", language="de").quote().quality == "fast"
    assert not hub.requests
    assert open_text_voice(SHORT_TEXT, quality="high").quote().quality == "high"


@pytest.mark.parametrize("is_reopened", [True, False])
def test_damaged_model_is_reported_and_high_reinstalls_it(open_text_voice, is_reopened):
    install_model()
    damage_model()
    voice = open_text_voice(SHORT_TEXT, quality="auto")
    with pytest.raises(ModelError, match=r"damaged.*high to reinstall"):
        voice.quote()
    if is_reopened:
        voice = open_text_voice(SHORT_TEXT)
    assert voice.quote(quality="high").quality == "high"


def test_cancellation_does_not_wait_for_inference(open_text_voice, model_class):
    voice, released = open_text_voice(SHORT_TEXT, quality="high"), Event()
    completed_batches = []

    def cancel_and_block(self, batch):
        voice.cancellation.set()
        released.wait(TIMEOUT_SECONDS)
        completed_batches.append(batch)

    model_class.score = cancel_and_block
    with pytest.raises(RequestCancelledError):
        voice.quote()
    assert not completed_batches
    released.set()


def test_cancellation_stops_the_download_that_a_request_started(open_text_voice, hub):
    voice = open_text_voice(SHORT_TEXT, quality="high")
    voice.cancellation.set()
    with pytest.raises(RequestCancelledError):
        voice.quote()
    assert not get_model_status().is_installed
