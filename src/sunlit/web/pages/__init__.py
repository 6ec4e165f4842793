"""The pages. Those under /parts are slow pieces, which a page fetches once it is showing."""

from sunlit.web.pages import entrance, mosaic, office, overview, queue, release, review

OPEN = (entrance.router,)
GUARDED = tuple(module.router for module in (overview, queue, review, mosaic, release, office))
