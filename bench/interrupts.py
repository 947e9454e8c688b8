"""Stopping at once. Nothing needs saving on the way out: every write is atomic, and each block is stored as it ends."""

import contextlib
import os
import signal
import sys
import threading

INTERRUPTED = 130
_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def exit_on_interrupt() -> None:
    """A thread of its own takes Ctrl-C and SIGTERM, so they are never swallowed by an import or kept waiting by a solver."""
    signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    # joblib's helper outlives us to free semaphores, and need not say so.
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, [os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker"]))
    threading.Thread(target=_await_signal, daemon=True).start()


def _await_signal() -> None:
    signal.sigwait(_SIGNALS)
    with contextlib.suppress(OSError):
        show_cursor = "\x1b[?25h\n" if sys.stderr.isatty() else ""
        os.write(
            2, f"{show_cursor}Interrupted. Finished work is stored; the same command carries on from here.\n".encode()
        )
    os._exit(INTERRUPTED)  # the workers follow their parent
