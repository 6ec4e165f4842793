"""Findings for people to read. They spell out the secrets, and never go in a public folder."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from sunlit.mosaic.findings import Finding, Limits, ListedFinding, Trial, Verdict
from sunlit.mosaic.picture import picture
from sunlit.mosaic.secrets import describe
from sunlit.records import Place
from sunlit.reports import Heading, Report, ReportBlock, Table
from sunlit.wording import count, some

# Drawing takes a tenth of a second, and nobody studies hundreds.
_MOST_PICTURES = 30


def report(checked: Sequence[ListedFinding], limits: Limits) -> Report:
    """A report on each secret.

    The most pressing first. A derived secret is listed only if the release tells on it.
    """
    order = list(Verdict)
    listed = sorted(
        (each for each in checked if each.confirmed or each.cut),
        key=lambda each: (not each.confirmed, order.index(each.verdict)),
    )
    rows: list[Sequence[str]] = [
        (e.id, describe(e.secret), *_exposures(e), _verdict(e)) for e in listed
    ]
    headings = ["Id", "Secret", "Public>", "Exposure>", "After>", "Verdict"]
    blocks: list[ReportBlock] = [_scope(checked, limits)]
    blocks += [Table("Each secret", headings, rows)] if rows else []
    if quiet := Counter(e.verdict for e in checked if not (e.confirmed or e.cut)):
        tally = ", ".join(f"{number:,} {verdict}" for verdict, number in quiet.most_common())
        blocks.append(f"Other facts stated only in withheld text: {tally}.")
    telling = (e for e in listed if e.evidence or e.note or e.cut or e.named_together)
    for number, each in enumerate(telling):
        blocks.append(Heading(f"{each.id}: {describe(each.secret)}"))
        blocks += explain(each, drawn=number < _MOST_PICTURES)
        if each.cut:
            cut = zip(each.cut, each.passages, strict=True)
            rows = [(item.ref if isinstance(item, Place) else "facts", text) for item, text in cut]
            blocks.append(Table("The cut", ["From", "Withholds"], rows))
        if refs := _refs(each.named_together):
            blocks.append(
                f"Read {refs}: a sentence there names both ends, and may state the secret in words "
                "that the extractor missed."
            )
    return Report("Mosaic check", blocks)


def explain(found: Finding, *, drawn: bool = True) -> Iterator[ReportBlock]:
    """Each chain of evidence and, where several were tried, each evaluator."""
    if found.note:
        yield found.note
    for chain in found.evidence:
        score = "" if chain.score is None else f", {chain.score:.2f}"
        caption = f"{chain.rule or 'Evidence'} ({chain.evaluator}{score})"
        rows = [
            (link.text, _refs(link.places) or "facts", found.standing(link)) for link in chain.links
        ]
        yield Table(caption, ["Step", "From", "Standing"], rows)
    if drawn and (figure := picture(found)):
        yield figure
    if len(found.evaluators) > 1:
        tried = [(each.evaluator, *_exposures(each)) for each in found.evaluators]
        yield Table("Evaluators tried", ["Evaluator", "Public>", "Exposure>", "After>"], tried)


def _scope(checked: Sequence[ListedFinding], limits: Limits) -> str:
    if not checked:
        return "No secret has been named, and none was found in withheld text."
    tried = dict.fromkeys(trial.evaluator for each in checked for trial in each.evaluators)
    return (
        f"Tried {', '.join(tried)} on {count(len(checked), 'secret')}. One blocks a release from "
        f"an exposure of {limits.threshold:g}, if that is more than {limits.margin:g} above its "
        "public exposure, or if it could not be assessed. A reader may infer what these do not."
    )


def _exposures(measured: Finding | Trial) -> list[str]:
    values = measured.public, measured.exposure, measured.after
    return ["?" if value is None else f"{value:.2f}" for value in values]


def _verdict(checked: ListedFinding) -> str:
    suffix = ", blocks" if checked.blocks else "" if checked.confirmed else ", unconfirmed"
    return f"{checked.verdict}{suffix}"


def _refs(places: Iterable[Place]) -> str:
    return some(list(dict.fromkeys(place.ref for place in places)))
