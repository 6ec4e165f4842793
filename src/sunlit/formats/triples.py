"""Files of triples: head, relation and tail, with or without a header."""

from itertools import islice
from pathlib import Path

from sunlit.errors import BadInput, NotFound
from sunlit.formats.items import one_line
from sunlit.formats.tables import LONGEST_TITLE, Grid, column_name, grids, read_table
from sunlit.records import Triple

_HEADERS = (Triple._fields, ("subject", "predicate", "object"), ("subject", "relation", "object"))

_Lines = list[tuple[int, list[str]]]


def read_triples(path: Path) -> list[Triple]:
    """Each distinct triple, in the order given."""
    if not path.is_file():
        raise NotFound(f"There is no file at {path}.")
    tops = [[cells for _, cells in islice(grid, LONGEST_TITLE)] for grid in grids(path)]
    names = [set(map(column_name, row)) for top in tops for row in top]
    if header := next((each for each in _HEADERS if any(map(set(each).issubset, names))), None):
        rows = [(row.line, [row[name] for name in header]) for row in read_table(path, header)]
    else:
        fits = [sum(sum(map(bool, row)) >= 3 for row in top) for top in tops]
        rows = _unheaded(path, next(islice(grids(path), fits.index(max(fits)), None)))
    for line, cells in rows:
        if len(cells) != 3 or not all(cells):
            raise BadInput(
                f"{path}, line {line}: not a head, a relation and a tail, separated by tabs."
            )
    if not rows:
        raise BadInput(f"{path} holds no triples.")
    return list(dict.fromkeys(Triple(*map(one_line, cells)) for _, cells in rows))


def _unheaded(path: Path, grid: Grid) -> _Lines:
    """The rows below any title, less columns past the third if every row has them."""
    rows = [(line, [cell for cell in cells if cell.strip()]) for line, cells in grid]
    first = next((place for place, (_, cells) in enumerate(rows) if len(cells) > 1), 0)
    rows = [(line, cells) for line, cells in rows[first:] if cells]
    if len({len(cells) for _, cells in rows}) != 1 or len(rows[0][1]) <= 3:
        return rows
    if all(cells[0].strip().isdigit() for _, cells in rows):
        raise BadInput(
            f"{path} has more than three columns, and the first may be a row number. "
            "Add a header that names head, relation and tail."
        )
    return [(line, cells[:3]) for line, cells in rows]
