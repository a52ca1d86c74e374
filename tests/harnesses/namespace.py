"""A network with only loopback, from which chosen servers of the test can be reached.

It outlives each command that runs in it, so what a hook leaves in the background can finish.
Closing it ends every process inside.
"""

import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from urllib.parse import urlsplit

INIT = Path(__file__).with_name("namespace_init.py")
UNSHARE = [
    "unshare",
    "--map-current-user",
    "--keep-caps",
    "--net",
    "--pid",
    "--fork",
    "--mount-proc",
]


def why_no_namespaces():
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        return "The harnesses run in Linux namespaces, which need unshare and nsenter."
    tried = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    return f"Namespaces are refused here: {tried.stderr.strip()}" if tried.returncode else None


class Namespace:
    def __init__(self):
        self.listeners, self.asking = [], Lock()
        self.init, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen([*UNSHARE, sys.executable, "-I", INIT], stdin=theirs)
        assert self.init.recv(16) == b"ready"

    def expose(self, url):
        """Make a server on the test's loopback answer at the same address inside."""
        port = urlsplit(url).port
        self._forward(self._socket(), at=port, to=port, by=socket.socket)

    def reach(self, url):
        """An address on the test's loopback for a server that runs inside."""
        port = self._forward(socket.socket(), at=0, to=urlsplit(url).port, by=self._socket)
        return f"http://127.0.0.1:{port}"

    def enter_network(self):
        """The words to put before a command that stays the test's own child, to be signalled."""
        spaces = f"/proc/{self.process.pid}/ns"
        return [
            shutil.which("nsenter"),
            "--preserve-credentials",
            f"--user={spaces}/user",
            f"--net={spaces}/net",
        ]

    def enter(self, folder):
        """The words to put before a command so that it runs inside, in that folder."""
        spaces = f"/proc/{self.process.pid}/ns"
        return [
            *self.enter_network(),
            f"--mount={spaces}/mnt",
            f"--pid={spaces}/pid_for_children",
            "env",
            f"--chdir={folder}",
        ]

    def close(self):
        self.init.close()
        self.process.wait(timeout=20)
        for listener in self.listeners:
            listener.shutdown(socket.SHUT_RDWR)  # wakes the thread that waits in accept
            listener.close()

    def _socket(self):
        """A new socket in the namespace's network."""
        with self.asking:
            self.init.send(b"?")
            _, [descriptor], _, _ = socket.recv_fds(self.init, 1, 1)
        made = socket.socket(fileno=descriptor)
        made.set_inheritable(False)
        return made

    def _forward(self, listener, *, at, to, by):
        listener.bind(("127.0.0.1", at))
        listener.listen()
        self.listeners.append(listener)
        Thread(target=_accept, args=(listener, to, by), daemon=True).start()
        return listener.getsockname()[1]


def _accept(listener, port, new_socket):
    with suppress(OSError):
        while True:
            ends = listener.accept()[0], new_socket()
            Thread(target=_relay, args=(*ends, port), daemon=True).start()


def _relay(near, far, port):
    with near, far, suppress(OSError):
        far.connect(("127.0.0.1", port))
        answers = Thread(target=_copy, args=(far, near), daemon=True)
        answers.start()
        _copy(near, far)
        answers.join()


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)
