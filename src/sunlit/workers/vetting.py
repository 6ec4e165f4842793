"""What a cluster must be before it sees a record: out of the network's sight, and this build."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from sunlit.errors import BadInput
from sunlit.hosts import is_loopback
from sunlit.stamps import source_stamp

Build = Mapping[str, str]

_USUAL_PORT = 8786


class Address(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            url = urlsplit(text.strip() if "://" in text else f"tcp://{text.strip()}")
            extras = url.username or url.path.strip("/") or url.query or url.fragment
            if url.scheme in {"tcp", "tls"} and url.hostname and not extras:
                url.hostname.encode("idna")
                return cls(url.scheme, url.hostname, _USUAL_PORT if url.port is None else url.port)
        except ValueError:
            pass
        raise BadInput(
            f"{text!r} is not a scheduler's address. Write tls://HOST:PORT, or "
            "tcp://127.0.0.1:PORT for one on this machine."
        )

    def __str__(self) -> str:
        return f"{self.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


def require_protected(address: str, who: str) -> None:
    """Refuse an address at which records would cross a network unencrypted.

    Only TLS may leave a machine. No name but `localhost` is trusted to stay on it.
    """
    url = urlsplit(address)
    if url.scheme != "tls" and not is_loopback(url.hostname or ""):
        raise BadInput(
            f"{who} is at {address}, where records would cross a network unencrypted. Start the "
            "cluster with TLS and give a tls:// address, or keep all of it on 127.0.0.1."
        )


def build() -> Build:
    """What must be the same on every machine for them all to give the same results."""
    from sunlit import fonts

    return {
        **installed(),
        "SUNLIT_OCR_LANGUAGES": os.environ.get("SUNLIT_OCR_LANGUAGES") or "unset",
        "the East Asian font": fonts.east_asian() or "absent",
    }


def require_same(theirs: Build, ours: Build, who: str) -> None:
    differences = [
        f"{name} is {theirs.get(name, 'unknown')} there and {value} here"
        for name, value in ours.items()
        if theirs.get(name) != value
    ]
    if differences:
        raise BadInput(
            f"{who} differs from this machine: {'; '.join(differences)}. Install and set the same "
            "on both, and start the cluster again."
        )


@cache
def installed() -> Build:
    """This machine's build and library versions. A version number alone would miss other models."""
    return {
        "Sunlit's build": source_stamp(),
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        **{name: version(name) for name in ("distributed", "numpy", "pypdfium2")},
    }
