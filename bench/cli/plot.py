"""`shrinklab plot`."""

from argparse import Namespace
from pathlib import Path

from shrinklab.bench.api.plot_choices import Request
from shrinklab.bench.api.plotting import drawn, save_figure
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.overrides import parse_overrides


def main(options: Namespace) -> int:
    names = [word for word in options.words if "=" not in word]
    if len(names) > 1:
        raise InputError(f"A plot is of one sweep, but '{names[0]}' and '{names[1]}' were given. Pick with key=value.")
    wanted = {key: axis.values for key, axis in parse_overrides([w for w in options.words if "=" in w]).items()}
    request = Request(options.kind, options.x, options.y, options.measure, options.coefficient)
    canvas = drawn(names[0] if names else None, options.out, request, wanted, options.width)
    file = Path(options.save or f"{canvas.get_label()}.pdf")
    save_figure(canvas, file)
    print(f"{canvas.caption}\nSaved as {file}")
    return 0
