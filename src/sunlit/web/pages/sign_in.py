"""The one page that needs no session."""

from datetime import timedelta

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from sunlit.web.pages.rendering import draw
from sunlit.web.visits import Bench, set_session

router = APIRouter()

_OWNER_COOKIE = timedelta(days=30)


@router.get("/sign-in")
def sign_in(bench: Bench, link: str = "") -> Response:
    if link and (session := bench.owner.redeem(link)):
        onward = RedirectResponse("/", 303)
        return set_session(onward, bench.site, session, _OWNER_COOKIE.total_seconds())
    has_accounts = bool(bench.workspace.team().accounts)
    return draw("sign-in.html", 401 if link else 200, spent=bool(link), has_accounts=has_accounts)
