"""Running the workbench."""

import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import uvicorn

from sunlit.errors import BadInput
from sunlit.web.app import create_app
from sunlit.web.site import Site
from sunlit.web.workbench import Workbench
from sunlit.workspace import Workspace


def serve(workspace: Workspace, site: Site, ready: Callable[[str], object] = print) -> None:
    """Serve until interrupted. `ready` is given the address at which to sign in."""
    active = [account for account in workspace.team().accounts if account.active]
    if site.shared and not active:
        raise BadInput("Serving beyond this machine needs accounts. `sunlit user add` makes one.")
    with listen(site) as listener:
        site = replace(site, port=listener.getsockname()[1])
        with Workbench(workspace, site) as bench:
            server = uvicorn.Server(configured(bench))
            bench.jobs.start()
            ready(bench.address)
            with suppress(KeyboardInterrupt):
                server.run([listener])


def listen(site: Site) -> socket.socket:
    family = socket.AF_INET6 if ":" in site.host else socket.AF_INET
    try:
        listener = socket.create_server((site.host, site.port), family=family)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise BadInput(
            f"Cannot listen on {site.host}, port {site.port}: {cause}. Try another --port."
        ) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def configured(bench: Workbench) -> uvicorn.Config:
    site = bench.site
    config = uvicorn.Config(
        create_app(bench),
        ssl_certfile=site.certificate,
        ssl_keyfile=site.key,
        proxy_headers=bool(site.proxy),
        forwarded_allow_ips=site.proxy,
        # Addresses hold what people search for.
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    try:
        config.load()
    except ssl.SSLError:
        raise BadInput("The certificate and key are not a matching pair of PEM files.") from None
    return config
