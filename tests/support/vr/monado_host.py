"""Runs Monado where its remote driver, which listens on every interface, has only loopback.

    unshare --net --map-root-user python monado_host.py COMMAND...

The driver's first packet goes to standard output, and packets from standard input to the driver.
Closing standard input kills the service.
"""

import fcntl
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

PACKET, PORT = 376, 4242
SET_FLAGS, UP = 0x8914, 1

if __name__ == "__main__":
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "this is not a network namespace of its own"
    with socket.socket() as control:
        fcntl.ioctl(control, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
    service = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr)
    try:
        while (driver := socket.socket()).connect_ex(("127.0.0.1", PORT)):
            assert service.poll() is None, "the service did not start"
            time.sleep(0.05)
        driver.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sys.stdout.buffer.write(driver.recv(2 * PACKET, socket.MSG_WAITALL)[:PACKET])
        sys.stdout.flush()
        while packet := sys.stdin.buffer.read(PACKET):
            driver.sendall(packet)
    finally:
        service.kill()
        service.wait()
