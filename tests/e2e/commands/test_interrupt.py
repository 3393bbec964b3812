"""SIGINT ends any command with status 130 and no traceback."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import COMMAND, TIMEOUT_SECONDS, build_environment

INSTALLED_COMMAND = [Path(sys.executable).with_name("fast-markov")]

# Raises SIGINT when the module is first looked up, which needs no timing.
SITECUSTOMIZE = """
import signal, sys

class InterruptingFinder:
    def find_spec(self, name, *_):
        if name == {module_name!r}:
            signal.raise_signal(signal.SIGINT)

sys.meta_path.insert(0, InterruptingFinder())
"""


def reset_sigint():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("command", [COMMAND, INSTALLED_COMMAND], ids=["module", "script"])
@pytest.mark.parametrize("module_name", ["engine", "argparse", "numpy._core._exceptions"])
def test_interrupt_during_import(command, module_name, tmp_path):
    Path("sitecustomize.py").write_text(SITECUSTOMIZE.format(module_name=module_name))
    environment = build_environment()
    environment["PYTHONPATH"] += f":{tmp_path}"
    result = subprocess.run(
        [*command, "say"],
        env=environment,
        capture_output=True,
        preexec_fn=reset_sigint,
        timeout=TIMEOUT_SECONDS,
    )
    assert (result.returncode, result.stderr) == (130, b"")


@pytest.mark.parametrize("command_line", ["rate", "say -n 1000000"])
def test_interrupt_after_first_output(launch, command_line):
    process = launch(*command_line.split(), preexec_fn=reset_sigint)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.wait(TIMEOUT_SECONDS), process.stderr.read()) == (130, b"")


def test_inherited_ignored_sigint_stays_ignored(launch):
    process = launch("rate", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN))
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    process.communicate(b"quit\n", TIMEOUT_SECONDS)
    assert process.returncode == 0
