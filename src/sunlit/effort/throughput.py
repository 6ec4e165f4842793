"""What the reviewing done so far has yielded."""

from dataclasses import dataclass

from sunlit.wording import count


@dataclass(frozen=True, slots=True)
class Throughput:
    """The yield of the records that were timed and decided, and of the duplicates they settled."""

    hours: float
    reviewed: int
    opened: int
    """In full or with redactions."""
    opened_per_hour: float | None

    def __str__(self) -> str:
        return (
            f"So far, {self.hours:,.1f} hours of timed review have decided "
            f"{count(self.reviewed, 'record')} and opened {self.opened:,}."
        )
