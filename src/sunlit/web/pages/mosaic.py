"""Secrets, and how a release would give each away."""

from collections.abc import Sequence

from fastapi import APIRouter, Response

from sunlit.mosaic.findings import ListedFinding, Verdict
from sunlit.mosaic.picture import picture
from sunlit.mosaic.secrets import describe
from sunlit.records import Place
from sunlit.web.arguments import PageNumber
from sunlit.web.pages.rendering import page, paginate
from sunlit.web.visits import Visit
from sunlit.workspace import Workspace

router = APIRouter()

_SECRETS, _QUOTED = 10, 5


@router.get("/mosaic")
def mosaic(visit: Visit, page_number: PageNumber = 1) -> Response:
    from sunlit.language.relations import RELATIONS

    scheme = visit.workspace.scheme
    return page(visit, "mosaic.html", relations=RELATIONS, scheme=scheme, page_number=page_number)


@router.get("/parts/secrets")
def secrets(visit: Visit, page_number: PageNumber = 1) -> Response:
    checked = visit.ask(Workspace.mosaic).secrets
    # One that Sunlit derived is worth a person's time only if the release tells on it.
    listed = [each for each in checked if each.confirmed or each.cut]
    listed.sort(key=lambda each: (not each.blocks, list(Verdict).index(each.verdict)))
    shown = paginate(listed, page_number, _SECRETS)
    blocked = visit.ask(Workspace.conflicts).blocked if any(e.blocks for e in shown.items) else ()
    links = [link for each in shown.items for chain in each.evidence for link in chain.links]
    places = [cut for each in shown.items for cut in each.cut if isinstance(cut, Place)]
    places += [place for each in shown.items for place in each.named_together[:_QUOTED]]
    places += [link.places[0] for link in links if link.places]
    kept = visit.ask(Workspace.secrets).secrets if any(e.cut for e in shown.items) else ()
    return page(
        visit,
        "parts/secrets.html",
        paginated=shown,
        unlisted=len(checked) - len(listed),
        describe=describe,
        codes={each.id: each.codes for each in kept},
        pictures=visit.run(_pictures, shown.items) if shown.items else {},
        quotes=dict(zip(places, visit.workspace.quotes(places, around=60), strict=True)),
        blockers={each.secret: each for each in blocked},
    )


def _pictures(_: Workspace, checked: Sequence[ListedFinding]) -> dict[str, str]:
    """Draw each finding.

    Run it in a worker, since matplotlib is slow and its settings are global.
    """
    return {each.id: figure.uri() for each in checked if (figure := picture(each))}
