"""Process 1 of a test's namespaces. Its standard input is a socket to the test.

Each time that the test asks, it hands back a socket of the network inside. When the test hangs up
it exits, and the kernel ends everything else in the namespaces.
"""

import fcntl
import signal
import socket
import struct

SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def main():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # reaps the orphans that process 1 inherits
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    with socket.socket(fileno=0) as test:
        test.send(b"ready")
        while test.recv(1):
            with socket.socket() as inside:
                socket.send_fds(test, [b"!"], [inside.fileno()])


if __name__ == "__main__":
    main()
