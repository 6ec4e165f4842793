"""The pages. Those under /parts are slow pieces, which a page fetches once it is showing."""

from sunlit.web.pages import administration, mosaic, overview, queue, release, review, sign_in

OPEN = (sign_in.router,)
GUARDED = tuple(
    module.router for module in (overview, queue, review, mosaic, release, administration)
)
