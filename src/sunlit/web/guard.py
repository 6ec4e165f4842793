"""What every request must pass, and every answer carries."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sunlit.logs import log_fault
from sunlit.web.site import Site

READING_METHODS = {"GET", "HEAD"}

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "X-Frame-Options": "DENY",
}


def refusal(message: str, status: int) -> Response:
    """The one shape of the API's errors."""
    return JSONResponse({"error": message}, status)


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        encrypted = {"Strict-Transport-Security": "max-age=31536000"} if site.shared else {}
        self._headers = HEADERS | encrypted

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        try:
            await (self._objection(Request(scope)) or self._app)(scope, receive, send_guarded)
        except Exception as error:
            log_fault("A request", error)
            if not started:
                fault = refusal("Sunlit met a fault. The terminal that runs it says where.", 500)
                await fault(scope, receive, send_guarded)

    def _objection(self, request: Request) -> Response | None:
        site, headers = self._site, request.headers
        if site.shared and request.scope["scheme"] != "https":
            return refusal(f"Use {site.origin}, which is encrypted.", 403)
        own = site.origin if site.shared else f"http://{headers.get('host')}"
        # "none" is an address that a person typed. Others may link to a page, but not to the API.
        foreign = headers.get("sec-fetch-site", "none") not in {"same-origin", "none"}
        is_link = request.method in READING_METHODS and not request.scope["path"].startswith(
            "/api/"
        )
        if headers.get("origin", own) != own or (foreign and not is_link):
            return refusal("Another site may not make this request.", 403)
        return None
