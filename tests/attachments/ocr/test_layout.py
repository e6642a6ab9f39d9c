import pytest

from bot.attachments.ocr.layout import Box, Run, lines, panes, rows

COLUMNS = 60
FULL = "ValueError: " + "x" * (COLUMNS - 12)


def box(column, row, length):
    return Box(8 * column, 8 * (column + length), 18 * row, 14)


def read(*screen):
    """The lines of a screen whose rows were read without fault."""
    return lines(
        [
            Run(text.strip(), box(len(text) - len(text.lstrip()), row, len(text.strip())), 8, 1)
            for row, text in enumerate(screen)
            if text
        ]
    )


@pytest.mark.parametrize(
    "line",
    [FULL + "yz and more", FULL + " and more", FULL + "y" * (COLUMNS - 1) + " and more", FULL + "y" * 130],
    ids=["in a word", "before a space", "after a space", "twice"],
)
def test_a_terminals_wrapping_is_undone(line):
    assert read(*(line[start : start + COLUMNS] for start in range(0, len(line), COLUMNS))) == [line]


@pytest.mark.parametrize(
    ("above", "below", "joint"),
    [
        ("is", "not", " "),
        ("Input(X)", "is", " "),
        ("data_format", "is", " "),
        ("SSL", "error", " "),
        ("in", "put", ""),
        ("Data", "Loader", ""),
    ],
)
def test_words_tell_whether_the_widest_row_ends_in_a_space(above, below, joint):
    assert read(f"{FULL} {above}", f"{below} set") == [f"{FULL} {above}{joint}{below} set"]


def test_a_pages_wrapping_is_undone():
    assert read(FULL, "y" * 52, "unregistered kernel") == [FULL + "y" * 52 + " unregistered kernel"]


@pytest.mark.parametrize(
    "below",
    ["Killed", "  [Hint: Expected x]", "RuntimeError: no", "(base) user@host:~$", "ppcls wARNING: x", "W0102 10:00:00"],
)
def test_a_line_that_just_fills_its_row_does_not_swallow_the_next(below):
    assert read(FULL, below) == [FULL, below]


def test_rows_under_one_loggers_prefix_are_lines_of_their_own():
    screen = [f"[rank0]: {FULL}", "[rank0]: out = layer(x)"]
    assert read(*screen) == screen


def test_indents_count_from_the_tracebacks_header_however_far_above():
    screen = ["Traceback (most recent call last):", *[f'    File "{FULL}", line 1, in run', "        run()"] * 12]
    assert read(*screen) == screen


def test_a_narrow_crop_is_not_taken_for_wrapping():
    assert read("import paddle.fluid", "paddle.utils") == ["import paddle.fluid", "paddle.utils"]


def test_indents_and_blank_lines_are_kept():
    screen = ["Traceback (most recent call last):", '  File "a.py", line 1', "    run()", "OSError: x", "", "done"]
    assert read(*screen) == screen


def test_a_file_list_is_left_out_and_windows_side_by_side_stay_apart():
    files = [box(0, row, 8) for row in range(4)]
    editor = [box(12, row, 40) for row in range(4)]
    terminal = [*(box(60, row, 50) for row in range(3)), box(60, 3, 6)]
    assert panes(terminal + files + editor) == [editor, terminal]


def test_the_far_end_of_a_line_stays_in_its_row():
    # As in a notebook: "ValueError          Traceback (most recent call last)".
    (pane,) = panes([box(0, 1, 30), box(42, 0, 33), box(0, 0, 10)])
    first, second = (row.box for row in rows([Run("x", each, 8, 1) for each in pane]))
    assert (first.left, first.middle, second.middle) == (0, 0, 18)
    assert first.right >= 8 * 75
