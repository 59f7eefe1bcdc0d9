"""Small notebooks, and the edits that students and authors make to them."""

from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output


def format_stub(id, answer="..."):
    return f'answer = {answer}\n\nck.exercise("{id}").check(answer)'


def make_notebook(number):
    cells = [
        new_markdown_cell(f"# {number}. Title", id=f"title{number}"),
        new_code_cell("import coursekit as ck", id=f"setup{number}"),
    ]
    for j in (1, 2):
        cells += [
            new_markdown_cell(f"Question {number}.{j}", id=f"question{number}{j}"),
            new_code_cell(format_stub(f"{number}.{j}"), id=f"stub{number}{j}"),
        ]
    return new_notebook(cells=[*cells, new_markdown_cell(f"Summary {number}", id=f"summary{number}")])


@contextmanager
def edit_cells(path):
    notebook = nbformat.read(path, 4)
    yield notebook.cells
    nbformat.write(notebook, path)


def find_cell(cells, text):
    return next(cell for cell in cells if text in cell.source)


def answer_exercise(cells, id, answer, verdict="✓ Exercise {}: correct. Yes."):
    cell = find_cell(cells, f'exercise("{id}").check')
    cell.source = cell.source.replace("...", answer)
    cell.outputs = [new_output("execute_result", {"text/plain": verdict.format(id)}, execution_count=1)]
    return cell


def read_sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def read_files(directory):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in directory.rglob("*") if path.is_file()}
