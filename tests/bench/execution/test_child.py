import subprocess
import sys

import psutil
from support import wait_until

from shrinklab.bench.execution.child import Child


def hang_in_a_program(pipe):
    program = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(3600)"])
    pipe.send(program.pid)
    program.wait()


def test_stopping_a_child_stops_the_programs_that_it_started():
    child = Child(hang_in_a_program)
    program = psutil.Process(child.pipe.recv())
    child.stop()
    wait_until(lambda: not program.is_running() or program.status() == psutil.STATUS_ZOMBIE)
    assert not child.is_alive
