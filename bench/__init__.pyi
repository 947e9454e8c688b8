from .api import compare as compare
from .api import load as load
from .api import report as report
from .api import run as run
from .common.errors import InputError as InputError
from .common.errors import RunError as RunError
