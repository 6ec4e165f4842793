"""Secrets, and the mosaic check."""

from sunlit.web.api.routing import section
from sunlit.web.arguments import Arguments, CodeField
from sunlit.web.visits import Visit
from sunlit.workspace import Mosaic, Secrets, SecretsAdded, Workspace

router = section("Mosaic")


class NewSecret(Arguments):
    """Either a triple, or a question and its answer."""

    triple: tuple[str, str, str] | None = None
    question: str | None = None
    answer: str | None = None
    code: CodeField = ""
    """What a cut for it cites, unless another is given then."""


class Chosen(Arguments):
    ids: list[str]


class Cutting(Chosen):
    code: CodeField = ""


@router.get("/secrets")
def list_secrets(visit: Visit) -> Secrets:
    return visit.ask(Workspace.secrets)


@router.post("/secrets")
def add_secret(visit: Visit, asked: NewSecret) -> SecretsAdded:
    return visit.workspace.add_secret(**asked.model_dump())


@router.post("/secrets/confirm")
def confirm_secrets(visit: Visit, asked: Chosen) -> SecretsAdded:
    """Adopt secrets that Sunlit derived, so that they block a release rather than warn."""
    return visit.run(Workspace.confirm_secrets, *asked.ids)


@router.post("/secrets/remove")
def remove_secrets(visit: Visit, asked: Chosen) -> Secrets:
    return visit.run(Workspace.remove_secrets, *asked.ids)


@router.get("/mosaic")
def mosaic(visit: Visit) -> Mosaic:
    """Measure each secret, and propose cuts."""
    return visit.ask(Workspace.mosaic)


@router.post("/mosaic/apply")
def apply_cuts(visit: Visit, asked: Cutting) -> Mosaic:
    """Turn these secrets' cuts into redactions."""
    return visit.run(Workspace.mosaic, apply=True, only=asked.ids, code=asked.code)
