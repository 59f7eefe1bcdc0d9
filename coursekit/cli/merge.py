"""The three-way merge of a student's cells with the course's, given the baseline that the student started from.

A student's cell is dropped only if it equals a cell of the baseline, or if the course's cell holds all its text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from nbformat import NotebookNode, from_dict
from nbformat.corpus.words import generate_corpus_id
from nbformat.v4 import new_markdown_cell

from coursekit._formatting import format_count, format_list
from coursekit.cli.baseline import hash_source
from coursekit.exercises.verdicts import EXERCISE_CHECK

type SourceHashes = Mapping[str, str]  # of the baseline, by cell id

HEADING = re.compile(r"^##? +(.+)", re.MULTILINE)
CONFLICT_NOTE = (
    "> **Two versions.** The cell above is the course's, and the cell below is yours. Keep the one that you want."
)
REMOVED_NOTE = "> **Your version.** You edited the cell below, and the course no longer has it."
ORPHAN_NOTE = "> **Your earlier answers.** The exercises below are no longer in this notebook."


class MergeResult(NamedTuple):
    cells: list[NotebookNode]
    changed_sections: list[str]  # the heading above each course cell that was added or changed
    removed_count: int
    conflict_count: int
    orphan_ids: list[str]  # the answered exercises that are gone

    def format_summary(self) -> str:
        count, headings = len(self.changed_sections) + self.removed_count, dict.fromkeys(self.changed_sections)
        location = f", under {format_list((f'“{heading}”' for heading in headings), 4)}" if headings else ""
        text = f"{format_count(count, 'cell')} changed{location}." if count else "no text changed."
        if self.conflict_count:
            text += f" You had edited {self.conflict_count} of them, and both are kept: search for “Two versions”."
        return text + (f" Your answer to {format_list(self.orphan_ids)} is at the end." if self.orphan_ids else "")


class StudentCell(NamedTuple):
    cell: NotebookNode
    baseline_id: str | None  # None if the student added it
    is_edited: bool


def find_exercise_id(cell: NotebookNode) -> str | None:
    return match[1] if cell.cell_type == "code" and (match := EXERCISE_CHECK.search(cell.source)) else None


def classify_cells(cells: Sequence[NotebookNode], baseline: SourceHashes) -> list[StudentCell]:
    """Find each cell in the baseline: by its id or, if it was pasted and so has a new id, by its hash."""
    absent_ids = defaultdict(list)
    for id in sorted(baseline.keys() - {cell.id for cell in cells}):
        absent_ids[baseline[id]].append(id)
    result = []
    for cell in cells:
        digest = hash_source(cell)
        baseline_id = cell.id if cell.id in baseline else absent_ids[digest].pop() if absent_ids[digest] else None
        result.append(StudentCell(cell, baseline_id, baseline.get(baseline_id or "") != digest))
    return result


def _match_cells(
    student: Sequence[StudentCell], course: Sequence[NotebookNode], baseline: SourceHashes
) -> dict[int, int]:
    """Map indexes of the course's cells to indexes of the student's, by the most reliable key that both have."""
    matches: dict[int, int] = {}

    def match_by(get_key: Callable[[str | None, str, str | None], Hashable], skip_answers: bool = False) -> None:
        candidates, matched = defaultdict(list), set(matches.values())
        for j, (cell, id, _) in reversed(list(enumerate(student))):
            key = get_key(id, baseline.get(id or "") or hash_source(cell), exercise_id := find_exercise_id(cell))
            if key and j not in matched and not (skip_answers and exercise_id):
                candidates[key].append(j)
        for i, cell in enumerate(course):
            indexes = candidates[get_key(cell.id, hash_source(cell), find_exercise_id(cell))]
            if indexes and i not in matches:
                matches[i] = indexes.pop()

    match_by(lambda id, digest, exercise: exercise and (id, exercise))
    match_by(lambda id, digest, exercise: (id, digest))
    match_by(lambda id, digest, exercise: id and exercise)
    match_by(lambda id, digest, exercise: id and digest)
    match_by(lambda id, digest, exercise: exercise or digest)  # now also among the cells that the student added
    match_by(lambda id, digest, exercise: id, skip_answers=True)
    return matches


def merge_cells(
    cells: Sequence[NotebookNode],
    baseline: SourceHashes,
    course: Sequence[NotebookNode],
    moved_answers: Mapping[str, NotebookNode],
    restore: bool = False,
) -> MergeResult:
    """Return the `course` cells, in their order, with the student's answers, edits and added `cells`.

    `moved_answers` has, by exercise id, answers from other notebooks. `restore` undoes deletions and edits.
    """
    student = classify_cells(cells, baseline)
    matches, present_ids = _match_cells(student, course, baseline), {item.baseline_id for item in student} - {None}
    deleted_ids = baseline.keys() - present_ids if present_ids and not restore else set()
    deleted = Counter(baseline[id] for id in deleted_ids)
    following, orphans = _group_unmatched_cells(student, matches, {cell.id for cell in course})
    merged, sections, heading, conflict_count = list(following[None]), [], "", 0
    for i, cell in enumerate(course):
        digest, exercise_id = hash_source(cell), find_exercise_id(cell)
        heading = match[1] if cell.cell_type == "markdown" and (match := HEADING.search(cell.source)) else heading
        if i not in matches and deleted[digest] > 0:
            deleted[digest] -= 1
            continue
        moved = moved_answers.get(exercise_id or ""), None, True
        own, baseline_id, is_edited = student[matches[i]] if i in matches else moved
        is_answer = own is not None and exercise_id is not None and find_exercise_id(own) == exercise_id
        # An answer that was typed in a new cell is compared with the stub that the student deleted.
        is_unchanged = baseline[baseline_id] == digest if baseline_id else digest in baseline.values()
        if own is not None and (hash_source(own) == digest or (is_unchanged and (is_answer or not restore))):
            merged.append(from_dict({**own, "id": cell.id, "metadata": {**own.metadata, **cell.metadata}}))
        else:
            merged.append(cell)
            sections.append(heading)
            if own is not None and is_edited and (own.source.strip() not in cell.source or own.get("attachments")):
                # The student's version comes last, so it is the one in force after Run All.
                merged += [_make_note(CONFLICT_NOTE), _copy_cell(own)]
                conflict_count += 1
        merged += following[i]
    merged += [_make_note(ORPHAN_NOTE), *orphans] if orphans else []
    removed_count = sum(not item.is_edited and j not in matches.values() for j, item in enumerate(student))
    return MergeResult(
        merged, sections, removed_count, conflict_count, [str(find_exercise_id(cell)) for cell in orphans]
    )


def _group_unmatched_cells(
    student: Sequence[StudentCell], matches: Mapping[int, int], course_ids: set[str]
) -> tuple[dict[int | None, list[NotebookNode]], list[NotebookNode]]:
    """Return the student's cells that follow each course cell (None is the top), and the answers with no exercise."""
    following, orphans, anchor = defaultdict[int | None, list[NotebookNode]](list), [], None
    course_indexes = {j: i for i, j in matches.items()}
    for j, (cell, baseline_id, is_edited) in enumerate(student):
        if j in course_indexes:
            anchor = course_indexes[j]
        elif baseline_id is None:
            following[anchor].append(_copy_cell(cell) if cell.id in course_ids else cell)
        elif is_edited and find_exercise_id(cell):
            orphans.append(_copy_cell(cell))
        elif is_edited and cell.source.strip():
            following[anchor] += [_make_note(REMOVED_NOTE), _copy_cell(cell)]
    return following, orphans


def _copy_cell(cell: NotebookNode) -> NotebookNode:
    """Return the cell with a new id, so that later merges treat it as one that the student added."""
    return from_dict({**cell, "id": generate_corpus_id()})


def _make_note(text: str) -> NotebookNode:
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": "skip"}})
