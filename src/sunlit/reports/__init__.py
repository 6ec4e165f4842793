"""Reports: notes, tables and figures, shown in a terminal or as one self-contained HTML page."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

COLOURS = ("#b45309", "#1d4ed8", "#047857", "#7c3aed", "#be123c", "#475569", "#0e7490")


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    headings: Sequence[str]
    """One that ends in `>` marks a column of figures."""
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Figure:
    caption: str
    draw: Callable[["Canvas"], object]
    """Called only if the figure is shown, so that matplotlib loads only then."""
    inches: tuple[float, float] = (7.5, 3.6)

    def svg(self) -> bytes:
        from matplotlib import rc_context
        from matplotlib.figure import Figure as Canvas
        from matplotlib.rcsetup import cycler

        with rc_context(
            {
                "axes.prop_cycle": cycler(color=COLOURS),
                "axes.spines.right": False,
                "axes.spines.top": False,
                "font.size": 9,
                "legend.frameon": False,
                "svg.hashsalt": "sunlit",
                # A name with two dollar signs in it is not mathematics.
                "text.parse_math": False,
            }
        ):
            self.draw(canvas := Canvas(self.inches, layout="constrained"))
            canvas.savefig(output := BytesIO(), format="svg", metadata={"Date": None})
        return output.getvalue()

    def uri(self) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.svg()).decode()}"


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


ReportBlock = str | Heading | Table | Figure


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    blocks: Sequence[ReportBlock]
    """A string is a paragraph."""

    def html(self) -> str:
        from jinja2 import Environment, PackageLoader

        pages = Environment(loader=PackageLoader(__name__, "."), autoescape=True, trim_blocks=True)
        return pages.get_template("report.html").render(report=self)

    def write(self, folder: Path, name: str = "report.html") -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        (path := folder / name).write_text(self.html(), encoding="utf-8")
        return path
