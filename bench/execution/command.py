"""What shrinklab may do to a process that runs one command and ends, but not to a notebook's or a script's."""

import atexit
import gc
import sys
import threading

from .processes import collect_seldom

_owned = threading.Event()


def own_the_process() -> None:
    """Most of a command's objects are its libraries' and last to the end, so looking for garbage seldom pays."""
    _owned.set()
    collect_seldom()
    atexit.register(gc.freeze)


def may_fork() -> bool:
    """Only a command knows what its threads hold, and only Linux's system libraries bear a fork."""
    return _owned.is_set() and sys.platform == "linux"
