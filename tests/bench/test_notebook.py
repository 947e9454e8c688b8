"""The notebook that is shipped, on a real kernel."""

import re

import nbformat
from nbclient import NotebookClient
from support import NO_MLFLOW, PATIENCE, ROOT, environment


class Watching(NotebookClient):
    """Keeps what is shown and then taken away."""

    def process_message(self, message, *others):
        self.shown.append(message["content"].get("data", {}).get("text/html", ""))
        return super().process_message(message, *others)


def execute(notebook, folder):
    client = Watching(notebook, timeout=PATIENCE, resources={"metadata": {"path": str(folder)}})
    client.shown = []
    client.execute(env=environment(NO_MLFLOW))
    printed = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", ()))
    return re.findall(r"Computed ([\d,]+) fits", printed), "".join(client.shown)


def test_it_runs_and_a_new_kernel_finds_its_results(tmp_path):
    computed, html = execute(nbformat.read(ROOT / "docs" / "study.ipynb", 4), tmp_path)
    assert computed == ["1,000", "200"]
    assert all(text in html for text in ("<progress", "Monte Carlo SE", "Risk, median", "Draws won", 'class="n tied"'))
    notebook = nbformat.read(ROOT / "docs" / "study.ipynb", 4)
    del notebook.cells[-1]
    assert execute(notebook, tmp_path)[0] == ["0", "0"]
