"""Whether a host is this machine, which decides where records may go unprotected."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """Whether a host is this machine, by the address as written.

    A lookup would leave the machine.
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
