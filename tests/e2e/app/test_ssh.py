"""The app through a real sshd, which the test starts on loopback with throwaway keys."""

import os
import shlex
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.polling import TIMEOUT_SECONDS, wait_until
from tests.support.terminal import FAST_MARKOV


@pytest.fixture
def ssh(find_program, tmp_path):
    """The `ssh` command and options that log in to the test's own server."""
    sshd, client, keygen = find_program("sshd"), find_program("ssh"), find_program("ssh-keygen")
    for key in ("host", "user"):
        subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    if os.geteuid() == 0:
        # Run by root, sshd needs the privilege separation directory that its service creates.
        Path("/run/sshd").mkdir(exist_ok=True)

    def format_options(**values):
        return [f"-o{name}={value}" for name, value in values.items()]

    server_settings = format_options(
        ListenAddress=f"127.0.0.1:{port}",
        HostKey=tmp_path / "host",
        AuthorizedKeysFile=tmp_path / "user.pub",
        AuthenticationMethods="publickey",
        PidFile="none",
        UsePAM="no",
        StrictModes="no",
    )
    client_settings = format_options(
        Port=port,
        IdentityFile=tmp_path / "user",
        IdentitiesOnly="yes",
        IdentityAgent="none",
        UserKnownHostsFile=tmp_path / "known",
        BatchMode="yes",
    )
    log = tmp_path / "sshd.log"
    log.touch()
    with subprocess.Popen([sshd, "-D", "-f", os.devnull, "-E", log, *server_settings]) as server:
        try:
            wait_until(lambda: "listening" in log.read_text() or server.poll() is not None)
            assert server.poll() is None, log.read_text()
            yield [client, "-F", os.devnull, *client_settings]
        finally:
            server.terminate()


def build_remote_command(directory, *arguments):
    """Return the host and command that run fast-markov and write its process id to `../pid`."""
    variables = ("FAST_MARKOV_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
    command = [
        "env",
        *(f"{name}={os.environ[name]}" for name in variables),
        FAST_MARKOV,
        *arguments,
    ]
    script = f"cd {shlex.quote(str(directory))} && echo $$ > ../pid && exec {shlex.join(command)}"
    return ["127.0.0.1", script]


def has_exited(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return not state or "Z" in state


def test_dropped_connection_keeps_ratings_and_export_works_over_ssh(
    ssh, start_terminal, voice_directory, tmp_path
):
    first = start_terminal(*ssh, "-t", *build_remote_command(voice_directory))
    first.wait_for_text("— A coach")
    first.press_rating_key(b"g", expected="Saved as good")
    first.press_rating_key(b"b", expected="Saved as bad")
    first.send(b"s")
    first.wait_for_text("Snapshot saved")
    [page] = voice_directory.glob("snapshots/*.html")
    first.read_until(lambda: str(page) in "".join(first.text.split()))

    pid = (tmp_path / "pid").read_text().strip()
    assert not has_exited(pid)
    first.process.kill()
    wait_until(lambda: has_exited(pid))

    second = start_terminal(*ssh, "-t", *build_remote_command(voice_directory), size=(60, 20))
    second.wait_for_text("1 good")
    second.send(b"q")
    assert second.wait_for_exit() == 0

    gallery = subprocess.check_output(
        [*ssh, "-n", *build_remote_command(voice_directory, "export", "--good")],
        timeout=TIMEOUT_SECONDS,
    )
    assert gallery.lower().startswith(b"<!doctype html>")
    assert b"A coach" in gallery
