"""Logging what went wrong without quoting a record."""

import logging
import traceback

from sunlit.errors import SunlitError

_log = logging.getLogger("sunlit")


def log_fault(doing: str, error: Exception) -> None:
    """Log an error. A library's message may quote a record, so only its type and place are kept."""
    if isinstance(error, SunlitError):
        _log.error("%s failed: %s", doing, error)
    else:
        where = "".join(traceback.format_tb(error.__traceback__))
        _log.error("%s failed with %s, at:\n%s", doing, type(error).__name__, where)
