"""The HTTP API. Each route is named for its command, and answers with what `--json` prints."""

from sunlit.web.api import access, intake, lists, oversight, records, releases, secrets

OPEN = (access.open_router,)
GUARDED = tuple(
    module.router for module in (access, intake, lists, records, secrets, releases, oversight)
)
