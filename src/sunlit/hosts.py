"""Whether a host is this machine, which decides where records may go unprotected."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """By the address as written. Looking a name up would itself leave the machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
