from .api.sweeps import compare as compare
from .api.sweeps import load as load
from .api.sweeps import report as report
from .api.sweeps import run as run
from .common.errors import InputError as InputError
from .common.errors import RunError as RunError
