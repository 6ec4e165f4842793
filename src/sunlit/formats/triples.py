"""Files of triples: head, relation and tail, with or without a header."""

from itertools import islice
from pathlib import Path

from sunlit.errors import BadInput, NotFound
from sunlit.formats.items import one_line
from sunlit.formats.tables import LONGEST_TITLE, column_name, grids, read_table
from sunlit.records import Triple


def read_triples(path: Path) -> list[Triple]:
    """Each distinct triple, in the order given."""
    if not path.is_file():
        raise NotFound(f"There is no file at {path}.")
    tops = [[cells for _, cells in islice(grid, LONGEST_TITLE)] for grid in grids(path)]
    if any(set(Triple._fields) <= set(map(column_name, row)) for top in tops for row in top):
        named = read_table(path, Triple._fields)
        rows = [(row.line, [row[field] for field in Triple._fields]) for row in named]
    else:
        threes = [sum(sum(map(bool, row)) == 3 for row in top) for top in tops]
        grid = next(islice(grids(path), threes.index(max(threes)), None))
        rows = [(line, [cell for cell in cells if cell.strip()]) for line, cells in grid]
        first = next((place for place, (_, cells) in enumerate(rows) if len(cells) > 1), 0)
        rows = [(line, cells) for line, cells in rows[first:] if cells]
    for line, cells in rows:
        if len(cells) != 3 or not all(cells):
            raise BadInput(
                f"{path}, line {line}: not a head, a relation and a tail, separated by tabs."
            )
    if not rows:
        raise BadInput(f"{path} holds no triples.")
    return list(dict.fromkeys(Triple(*map(one_line, cells)) for _, cells in rows))
