"""How many panels a page holds. A figure is whole, or the page says what it lacks."""

from dataclasses import dataclass

from shrinklab.reports.model.document import Block, Details, Figure, Paragraph
from shrinklab.reports.model.text import counted

from .common import thinned

MOST_ON_A_PAGE = 200
_KEPT = 60
"""For the figures of the main measures, which ask last."""
_MOST_UNFOLDED = 9


@dataclass
class Budget:
    """The figures that ask first get the room."""

    left: int = MOST_ON_A_PAGE

    def take(self, figure: Figure) -> Figure:
        """Whole if it leaves room for a few more, and else a few of its panels."""
        figure = figure if len(figure.panels) <= self.left - _KEPT else thinned(figure)
        self.left -= len(figure.panels)
        return figure

    def take_whole(self, figures: list[Figure]) -> list[Block]:
        """Those for which there is room, and a note that names the others."""
        blocks: list[Block] = []
        left_out = []
        for figure in figures:
            if len(figure.panels) <= self.left:
                blocks.append(folded(figure))
                self.left -= len(figure.panels)
            else:
                left_out.append(f"{figure.title} ({counted(len(figure.panels), 'panel')})")
        if left_out:
            text = f"A page holds {MOST_ON_A_PAGE} panels, so these are left to shrinklab plot: {'; '.join(left_out)}."
            blocks.append(Paragraph(text, "note"))
        return blocks


def folded(figure: Figure) -> Block:
    """A figure with many panels opens on a click."""
    if len(figure.panels) <= _MOST_UNFOLDED:
        return figure
    return Details(f"{figure.title}: {counted(len(figure.panels), 'panel')}", (figure,))
