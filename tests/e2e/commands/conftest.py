from contextlib import ExitStack

import pytest

from tests.support.processes import start_process


@pytest.fixture
def launch():
    """Start commands, and kill them when the test ends."""
    with ExitStack() as cleanup:

        def launch_process(*arguments, **popen_options):
            process = cleanup.enter_context(start_process(*arguments, **popen_options))
            cleanup.callback(process.kill)
            return process

        yield launch_process
