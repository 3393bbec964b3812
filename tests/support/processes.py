"""Runs this checkout's `fast-markov` as a real process."""

import ctypes
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLE_PATH = ROOT / "input"
COMMAND = [sys.executable, "-m", "tui"]
TIMEOUT_SECONDS = 120
"""Only a failing test waits this long."""

_PR_CAPBSET_DROP = 24
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2


def build_environment(**overrides):
    return {**os.environ, "PYTHONPATH": str(ROOT), **overrides}


def run_process(*arguments, typed="", env=None, **popen_options):
    """Run a command with `typed` as its standard input, and assert that it prints no traceback."""
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=typed,
        env=build_environment(**env or {}),
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen_options},
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def run_command(*arguments, **popen_options):
    """Return the standard output of a command that must succeed."""
    result = run_process(*arguments, **popen_options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_failing_command(*arguments, **popen_options):
    """Return the standard error of a command that must fail with no standard output."""
    result = run_process(*arguments, **popen_options)
    assert result.returncode > 0, result.stdout
    assert not result.stdout
    assert result.stderr.startswith("fast-markov: ")
    return result.stderr


def run_json_command(*arguments, **popen_options):
    return [
        json.loads(line) for line in run_command(*arguments, "--json", **popen_options).splitlines()
    ]


def read_stats(*arguments, **popen_options):
    [stats] = run_json_command("stats", *arguments, **popen_options)
    return stats


def run_rate_command(source, answers, *arguments, **popen_options):
    """Return each quote that `rate` prints for the space-separated `answers`."""
    typed = "".join(f"{answer}\n" for answer in answers.split())
    return run_json_command("rate", source, *arguments, typed=typed, **popen_options)


def start_process(*arguments, **popen_options):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=build_environment(),
        bufsize=0,
        **popen_options,
    )


def run_script(script, *arguments, **popen_options):
    """Run the Python source `script`, and return the completed process."""
    command = [sys.executable, "-B", "-c", script, *map(str, arguments)]
    options = {"env": build_environment(), "timeout": TIMEOUT_SECONDS, **popen_options}
    return subprocess.run(command, capture_output=True, text=True, **options)


def make_voice_directory(directory):
    directory.mkdir()
    shutil.copyfile(SAMPLE_PATH, directory / "input")
    (directory / "byline").write_text("A coach\n")
    return directory


def read_directory(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


def limit_file_size(size):
    """Return a `preexec_fn` that limits each file to `size` bytes."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def kill_at_file_size(size):
    """End this process with SIGXFSZ in the middle of a write that passes `size` bytes."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    limit_file_size(size)()


def drop_root_file_access():
    """A `preexec_fn` that makes file modes apply to root too."""
    if os.geteuid() == 0:
        for capability in (_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH):
            if ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0):
                raise OSError("prctl could not drop the capability to override file modes")
