"""The check on triple secrets as a collection grows: `python benchmarks/mosaic.py 10000 100000`.

Records come with their triples already extracted, so this times the check alone. An eighth are
withheld, and each fact that they state is a secret. People and firms follow Zipf's law.
"""

import random
import resource
import sys
from itertools import accumulate
from time import process_time

from sunlit.mosaic.check import check
from sunlit.mosaic.material import Material, Source
from sunlit.mosaic.options import MosaicOptions
from sunlit.records import Part, PartKind, Record, Span, Statement

FACTS = (
    *[("person", "employee_or_member_of", "firm")] * 4,
    ("person", "place_of_residence", "town"),
    ("person", "spouse", "person"),
    ("firm", "headquarters", "town"),
    ("firm", "subsidiary_of", "firm"),
)


def sources(size: int) -> list[Source]:
    chance = random.Random(0)
    sizes = {"person": size // 2, "firm": size // 20, "town": size // 100}
    weights = {kind: list(accumulate(1 / (n + 5) for n in range(sizes[kind]))) for kind in sizes}

    def name(kind: str) -> str:
        return f"{kind} {chance.choices(range(sizes[kind]), cum_weights=weights[kind])[0]}"

    def source(number: int) -> Source:
        text, statements = "", []
        for head, relation, tail in ("person", "wrote_to", "person"), chance.choice(FACTS):
            triple, start = (name(head), relation, name(tail)), len(text)
            text += f"{' '.join(triple)}. "
            line = Span(start, len(text) - 1)
            statements.append(Statement(*triple, head, tail, line, line, line))
        record = Record(text=text, parts=(Part(PartKind.BODY, 0, len(text)),), format="text")
        return Source(str(number), record, (Span(0, len(text)),), statements)

    return list(map(source, range(size)))


def run(size: int) -> str:
    made = sources(size)
    withheld, public, proposed = made[: size // 8], made[-size // 8 :], made[size // 8 : -size // 8]
    said = {each.triple for source in (*public, *proposed) for each in source.statements}
    secrets = sorted({source.statements[1].triple for source in withheld} - said)
    started = process_time()
    found = check(
        secrets, Material(public), Material(proposed), Material(withheld), MosaicOptions()
    )
    seconds, peak = process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        f"{size:,} records, {len(secrets):,} secrets, {sum(bool(f.cut) for f in found):,} cut: "
        f"{seconds:.1f} CPU s, peak {peak / 2**20:.2f} GB"
    )


if __name__ == "__main__":
    run(1000)
    for records in map(int, sys.argv[1:] or ["10000", "100000"]):
        print(run(records), flush=True)
