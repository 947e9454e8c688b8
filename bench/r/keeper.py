"""A program that waits for its input to close, then ends an R process and removes its folder.

R cannot notice in the middle of a fit that its worker has gone, and a worker that is killed tidies nothing.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys


def end(pid: int) -> None:
    """With all that it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    if sys.platform != "win32" and os.fork():  # a worker is stopped with its descendants, so cease to be one
        os._exit(0)
    sys.stdin.buffer.read()
    end(int(sys.argv[1]))
    shutil.rmtree(sys.argv[2], ignore_errors=True)
