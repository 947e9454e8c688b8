"""Stopping at once. Nothing needs saving on the way out: every write is atomic, and each block is stored as it ends."""

import os
import signal
import socket
import sys
import threading

INTERRUPTED = 130
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_leaving = threading.RLock()


def exit_on_interrupt() -> None:
    """A thread of its own acts on Ctrl-C and SIGTERM, so no import swallows them and no library delays them."""
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())
    for number in _SIGNALS:
        signal.signal(number, lambda *_: _exit())
    # joblib's helper outlives us to free semaphores, and need not say so.
    filters = [os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker"]
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))

    def listen() -> None:
        while heard.recv(1)[0] not in _SIGNALS:
            pass
        _exit()

    threading.Thread(target=listen, daemon=True).start()


def _exit() -> None:
    with _leaving:
        show_cursor = "\x1b[?25h\n" if sys.stderr.isatty() else ""
        try:
            os.write(2, f"{show_cursor}Interrupted. Finished work is stored; the same command carries on.\n".encode())
        finally:
            os._exit(INTERRUPTED)  # the workers follow their parent
