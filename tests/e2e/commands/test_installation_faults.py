"""Installing the model from a fake hub, under kills, a full disk and concurrency."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import get_model_status
from engine.scoring.model_files import MODEL_DIRECTORY_PREFIX, is_intact
from tests.support.processes import run_script

# Runs argv[2] at each report of the activity argv[1]. Prints the number of downloads.
SCRIPT = """
import os, signal, sys, time
from pytest import MonkeyPatch
from engine import install_model
from tests.support.fake_hub import patch_hub
from tests.support.processes import limit_file_size

hub = patch_hub(MonkeyPatch())
install_model(lambda activity, _: activity.startswith(sys.argv[1]) and eval(sys.argv[2]))
print(len(hub.requests))
"""
ACTIVITIES = ["Downloading", "Converting"]


def run_installation(activity="Downloading", expression="None"):
    return run_script(SCRIPT, activity, expression)


def list_model_directories():
    return list(get_model_status().directory.parent.glob(MODEL_DIRECTORY_PREFIX + "*"))


def assert_installed():
    assert list_model_directories() == [get_model_status().directory]
    assert is_intact(get_model_status().directory)


@pytest.mark.parametrize("activity", ACTIVITIES)
def test_kill_leaves_no_model_and_releases_the_lock(activity):
    result = run_installation(activity, "os.kill(os.getpid(), signal.SIGKILL)")
    assert (result.returncode, get_model_status().is_installed) == (-signal.SIGKILL, False)
    assert run_installation().returncode == 0
    assert_installed()


@pytest.mark.parametrize("activity", ACTIVITIES)
def test_full_disk_is_reported_and_leaves_no_model(activity):
    error = run_installation(activity, "limit_file_size(4)()").stderr.splitlines()[-1]
    assert "ModelError" in error
    assert "space" in error
    assert not get_model_status().is_installed
    assert run_installation().returncode == 0
    assert_installed()


def test_concurrent_installations_download_once():
    with ThreadPoolExecutor() as executor:
        results = executor.map(run_installation, ACTIVITIES, ["time.sleep(0.1)"] * 2)
    assert sorted(result.stdout.strip() for result in results) == ["0", "4"]
    assert_installed()
