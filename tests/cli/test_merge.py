"""The three-way merge, on lists of cells."""

import copy
import itertools
import random

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursekit.cli.baseline import hash_source
from coursekit.cli.merge import CONFLICT_NOTE, ORPHAN_NOTE, REMOVED_NOTE, find_exercise_id, merge_cells
from tests.cli.editing import answer_exercise, format_stub, make_notebook

TITLE, SETUP, QUESTION_1, STUB_1, QUESTION_2, STUB_2, SUMMARY = (cell.source for cell in make_notebook(1).cells)
ANSWER_1 = format_stub("1.1", "42")


def hash_cells(cells):
    return {cell.id: hash_source(cell) for cell in cells}


@pytest.fixture
def own():
    cells = make_notebook(1).cells
    answer_exercise(cells, "1.1", "42")
    return cells


@pytest.fixture
def new():
    return make_notebook(1).cells


def merge_sources(own, new, restore=False):
    return [cell.source for cell in merge_cells(own, hash_cells(make_notebook(1).cells), new, {}, restore).cells]


def test_course_cells_change_and_the_students_stay_in_place(own, new):
    own.insert(4, new_markdown_cell("my note"))
    own.insert(0, new_markdown_cell("my name"))
    own[2].source = "import numpy"
    new[2].source = "Corrected"
    new.insert(4, new_markdown_cell("A remark"))
    expected = [
        "my name",
        TITLE,
        "import numpy",
        "Corrected",
        ANSWER_1,
        "my note",
        "A remark",
        QUESTION_2,
        STUB_2,
        SUMMARY,
    ]
    assert merge_sources(own, new) == expected


def test_cell_that_both_changed_is_kept_twice_with_the_students_last(own, new):
    own[0].source, new[0].source, new[3].source = "my title", "New title", f"# A comment\n{STUB_1}"
    expected = ["New title", CONFLICT_NOTE, "my title", SETUP, QUESTION_1, new[3].source, CONFLICT_NOTE, ANSWER_1]
    assert merge_sources(own, new)[:8] == expected


def test_same_correction_by_both_is_no_conflict(own, new):
    own[0].source = new[0].source = "# Corrected"
    assert merge_sources(own, new)[:2] == ["# Corrected", SETUP]


@pytest.mark.parametrize("renumber", [False, True])
def test_answer_and_its_notes_follow_a_moved_exercise(own, new, renumber):
    own.insert(4, new_markdown_cell("my note"))
    ids = [cell.id for cell in new]
    new[2:6] = [*new[4:6], *new[2:4]]
    for cell, id in zip(new, ids, strict=True) if renumber else ():
        cell.id = id
    assert merge_sources(own, new) == [TITLE, SETUP, QUESTION_2, STUB_2, QUESTION_1, ANSWER_1, "my note", SUMMARY]


def test_answer_to_a_removed_exercise_goes_to_the_end(own, new):
    own[2].source = "Question, with my remark"
    del new[2:4]
    expected = [TITLE, SETUP, REMOVED_NOTE, own[2].source, QUESTION_2, STUB_2, SUMMARY, ORPHAN_NOTE, ANSWER_1]
    assert merge_sources(own, new) == expected


def test_pasted_cells_with_new_ids_are_recognised(own, new):
    for j, cell in enumerate(own):
        cell.id = f"pasted{j}"
    new[0].source = "New title"
    assert merge_sources(own, new) == ["New title", SETUP, QUESTION_1, ANSWER_1, QUESTION_2, STUB_2, SUMMARY]


def test_answer_without_its_check_stays_at_its_exercise(own, new):
    own[3].source, new[3].source = "answer = 42", f"# A comment\n{STUB_1}"
    assert merge_sources(own, new)[2:6] == [QUESTION_1, new[3].source, CONFLICT_NOTE, "answer = 42"]


def test_deleted_cell_returns_only_if_it_changed_or_is_restored(own, new):
    del own[4], own[2]
    new[4].source = "Corrected"
    assert merge_sources(own, new) == [TITLE, SETUP, ANSWER_1, "Corrected", STUB_2, SUMMARY]
    assert merge_sources(own, new, restore=True) == [TITLE, SETUP, QUESTION_1, ANSWER_1, "Corrected", STUB_2, SUMMARY]


def test_restore_repairs_damaged_cells_and_keeps_typed_text(own, new):
    own[0].source, own[1].source, own[5].source = "", "import numpy", "answer = ..."
    own[2] = new_code_cell(QUESTION_1, id=own[2].id)
    own.append(own.pop(4))
    expected = [TITLE, SETUP, CONFLICT_NOTE, "import numpy", QUESTION_1, ANSWER_1, QUESTION_2, STUB_2, SUMMARY]
    assert merge_sources(own, new, restore=True) == expected


def edit_randomly(cells, rng, tokens, is_student):
    """Make a few edits, each with a token of its own."""
    for _ in range(rng.randrange(7)):
        token, i = next(tokens), rng.randrange(len(cells))
        match rng.choice(["edit", "edit", "replace", "add", "exercise", "delete", "move", "duplicate", "id"]):
            case "edit":
                cells[i].source = f"{token}\n{cells[i].source}"
            case "replace":
                cells[i].source = token
            case "add":
                cells.insert(i, rng.choice([new_code_cell, new_markdown_cell])(token))
            case "exercise":
                id = f"1.{rng.randrange(1, 5)}"
                if is_student or id not in map(find_exercise_id, cells):
                    cells.insert(i, new_code_cell(format_stub(id, token)))
            case "delete" if len(cells) > 1:
                del cells[i]
            case "move":
                cells.insert(rng.randrange(len(cells)), cells.pop(i))
            case "duplicate" if is_student or not find_exercise_id(cells[i]):
                cells.insert(i, copy.deepcopy(cells[i]))
                cells[i].id = f"copy{token[1:-1]}"
            case "id":
                cells[i].id = f"id{token[1:-1]}"


@pytest.mark.parametrize("seed", range(20))
def test_no_typed_text_disappears_under_random_edits(seed):
    rng = random.Random(seed)
    typed, published = (
        (f"<student{count}>" for count in itertools.count()),
        (f"<author{count}>" for count in itertools.count()),
    )
    for _ in range(25):
        course = make_notebook(1).cells
        own = copy.deepcopy(course)
        for _ in range(4):
            baseline, restore = hash_cells(course), rng.random() < 0.3
            edit_randomly(own, rng, typed, is_student=True)
            edit_randomly(course, rng, published, is_student=False)
            before = [cell.source for cell in own if "<student" in cell.source]
            own = copy.deepcopy(merge_cells(own, baseline, course, {}, restore).cells)
            sources = [cell.source for cell in own]
            assert all(sources.count(source) == before.count(source) for source in before)
            assert len({cell.id for cell in own}) == len(own)
            assert all(cell.source in sources for cell in course if hash_source(cell) not in baseline.values())
            if restore:
                assert {cell.id for cell in course} <= {cell.id for cell in own}
            if own and {cell.id for cell in course} & {cell.id for cell in own}:
                again = merge_cells(own, hash_cells(course), course, {}, restore).cells
                assert [cell.source for cell in again] == sources
            own = own or [new_markdown_cell("")]
