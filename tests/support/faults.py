"""Runs one library call in a real process, which can be killed at a chosen step."""

from tests.support.processes import run_script

# Evaluates argv[2] on a voice. It kills itself before the first step that contains argv[3].
_SCRIPT = """
import os, signal, sqlite3, sys
from pathlib import Path
from engine import Voice
from tests.support.processes import kill_at_file_size, limit_file_size
lazy from engine.export import write_export
lazy from engine.internal import save_humor_level

def connect(path, connect=sqlite3.connect, **kwargs):
    connection = connect(path, **kwargs)
    connection.set_trace_callback(lambda sql: kill_on_match(f"{os.path.basename(path)}: {sql}"))
    return connection

def trace_file_event(event, arguments):
    if event in ("os.rename", "os.link"):
        kill_on_match(f"{event} {os.path.basename(arguments[1])}")

def kill_on_match(step):
    if is_armed and sys.argv[3] in step:
        os.kill(os.getpid(), signal.SIGKILL)

def find_entry(text):
    return next(entry for entry in voice.list_library() if entry.text == text)

sqlite3.connect, is_armed = connect, False
sys.addaudithook(trace_file_event)
with Voice.open(sys.argv[1]) as voice:
    library = voice.list_library()
    is_armed = True
    eval(sys.argv[2])
"""


def run_expression(source, expression, kill_before="no step", **popen_options):
    """Evaluate `expression` with the names `voice` and `library`, and return the process.

    A step is "DATABASE: STATEMENT", "os.rename DESTINATION" or "os.link DESTINATION".
    """
    return run_script(_SCRIPT, source, expression, kill_before, **popen_options)
