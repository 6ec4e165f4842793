"""Where the workbench listens, and how people reach it."""

from dataclasses import dataclass
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import urlsplit

from sunlit.errors import BadInput, NotFound
from sunlit.hosts import is_loopback

PORT = 8417


@dataclass(frozen=True, slots=True)
class Site:
    """Where the workbench is served: by default, this machine alone. More must be encrypted."""

    host: str = "127.0.0.1"
    port: int = PORT
    url: str | None = None
    """The https address that a team uses."""
    certificate: Path | None = None
    key: Path | None = None
    proxy: str | None = None
    """The address or network of a proxy that encrypts in the workbench's stead."""

    def __post_init__(self) -> None:
        if not self.shared:
            return
        if not (self.certificate or self.proxy):
            raise BadInput(
                "Serving beyond this machine needs encryption: give --certificate and --key, "
                "or declare the --proxy that provides it."
            )
        try:
            parts = urlsplit(self.url or "")
            valid = parts.scheme == "https" and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or parts.path.strip("/") or parts.query or parts.username:
            raise BadInput("Give the address that people will use, as --url https://HOST[:PORT].")
        for file in (self.certificate, self.key):
            if file and not file.is_file():
                raise NotFound(f"There is no file {file}.")
        if self.proxy:
            try:
                ip_network(self.proxy)
            except ValueError:
                raise BadInput("--proxy takes an IP address or network, as 10.0.0.5.") from None

    @property
    def shared(self) -> bool:
        declared = self.url or self.proxy or self.certificate or self.key
        return bool(declared) or not is_loopback(self.host)

    @property
    def origin(self) -> str:
        if self.url:
            return self.url.lower().rstrip("/").removesuffix(":443")
        return f"http://{_bracketed(self.host)}:{self.port}"

    @property
    def hosts(self) -> list[str]:
        """The names that a request may ask for. Any other may be a hostile page's own."""
        own = _bracketed(urlsplit(self.origin).hostname or "")
        return [own] if self.shared else [own, "localhost", "127.0.0.1", "[::1]"]

    @property
    def cookie(self) -> str:
        # Browsers share cookies between the ports of one host.
        return f"{'__Host-' if self.shared else ''}sunlit-{self.port}"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
