"""OpenSSH's server on loopback, standing for several hosts. Each has a home folder of its own under hosts/."""

import os
import socket
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, write
from shipped import tool

SERVER = "/usr/sbin/sshd"
NAMES = ("vault", "node1", "node2")


def configure(here, port):
    for name in ("server", "user"):
        tool("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", here / name)
    shell = f'cd {here}/"$NODE" && HOME=$PWD PATH={Path(PROGRAM).parent}:$PATH exec bash -c "$SSH_ORIGINAL_COMMAND"'
    write(
        here / "server.conf",
        f"ListenAddress 127.0.0.1:{port}\nHostKey {here}/server\nAuthorizedKeysFile {here}/user.pub\nPidFile none\n"
        f"StrictModes no\nPasswordAuthentication no\nAcceptEnv NODE\nForceCommand {shell}\n",
    )
    write(here / "known", f"[127.0.0.1]:{port} {(here / 'server.pub').read_text()}")
    write(
        here / "user.conf",
        f"HostName 127.0.0.1\nPort {port}\nIdentityFile {here}/user\nUserKnownHostsFile {here}/known\nBatchMode yes\n"
        + "".join(f"Host {name}\nSetEnv NODE={name}\n" for name in NAMES),
    )
    write(here / "bin/ssh", f'#!/bin/sh\nexec /usr/bin/ssh -F {here}/user.conf "$@"\n').chmod(0o755)


@pytest.fixture
def hosts():
    """A folder for the path, whose ssh reaches them."""
    if not Path(SERVER).exists():
        pytest.skip("sshd isn't installed")
    here = Path("hosts").resolve()
    for name in (*NAMES, "bin"):
        (here / name).mkdir(parents=True)
    if os.getuid() == 0:  # root's server needs this empty folder, which its service would have made
        os.makedirs("/run/sshd", exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    configure(here, port)
    with subprocess.Popen([SERVER, "-D", "-f", here / "server.conf", "-E", here / "log"]) as server:
        try:
            while not (here / "log").exists() or "listening" not in (here / "log").read_text():
                assert server.poll() is None
                time.sleep(0.05)
            yield here / "bin"
        finally:
            server.terminate()
