"""What shrinklab may do to a process that runs one command and ends, but not to a notebook's or a script's."""

import atexit
import gc


def own_the_process() -> None:
    """Most of a command's objects are its libraries' and last to the end, so looking for garbage seldom pays."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
