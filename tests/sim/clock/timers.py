"""Runs on the virtual clock, and prints whatever did not take the time that it should."""

import asyncio
import select
import socket
import subprocess
import threading
import time
from collections.abc import Callable


def expect(what: str, seconds: float, wait: Callable[[], object]) -> None:
    began = time.monotonic()
    try:
        wait()
    except (TimeoutError, subprocess.TimeoutExpired):
        pass
    took = time.monotonic() - began
    if not seconds <= took < seconds + 0.06:
        print(f"{what} took {took} s, not {seconds}")


def reply_slowly(listener: socket.socket) -> None:
    connection, _ = listener.accept()
    with connection:
        connection.recv(2, socket.MSG_WAITALL)
        end = time.thread_time() + 0.05
        while time.thread_time() < end:
            pass
        connection.sendall(b"!")
        connection.recv(1)


expect("sleep", 100, lambda: time.sleep(100))
expect("select", 100, lambda: select.select([], [], [], 100))
expect("an event", 100, lambda: threading.Event().wait(100))
expect("asyncio", 100, lambda: asyncio.run(asyncio.sleep(100)))
expect("a child", 100, lambda: subprocess.run(["sleep", "100"], check=True))
expect("a child's time-out", 5, lambda: subprocess.run(["sleep", "100"], timeout=5, check=True))

server = socket.create_server(("127.0.0.1", 0))
threading.Thread(target=reply_slowly, args=(server,)).start()
with socket.create_connection(server.getsockname(), timeout=0.01) as client:
    if client.getsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG) > 16_000:
        print("a segment can outgrow the peer's window")
    client.sendall(b"?")
    client.sendall(b"?")
    client.recv(1)
    client.settimeout(100)
    expect("a socket's time-out", 100, lambda: client.recv(1))
