"""CSV that R, pandas and a spreadsheet all read as it was meant."""

import csv
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path

import numpy as np

FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(
    draft: Path, rows: Iterable[Mapping[str, object]], columns: Sequence[str] | None = None
) -> None:
    """Write a table into a draft, such as `whole_or_not_at_all` gives. Raises OSError.

    Without `columns`, they are every key of the rows, in the order met. With them, the rows are
    written as they come, and a table with no rows still has its header. A missing key, None and
    NaN are empty cells.
    """
    if columns is None:
        rows = list(rows)
        columns = list(dict.fromkeys(key for row in rows for key in row))
    # Without the byte order mark, Excel takes UTF-8 for the system's code page.
    with draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(key)) for key in columns] for row in rows)
        file.flush()
        os.fsync(file.fileno())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return str(value) if math.isfinite(value) else ""
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, Real):
        return str(value) if isinstance(value, Integral) or math.isfinite(value) else ""
    text = str(value)
    # Some spreadsheets trim a cell before they ask whether it is a formula.
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_STARTS)
    return f"'{text}" if risky else text
