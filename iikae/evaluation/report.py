"""What every experiment returns: tables of figures with their intervals, and the settings behind them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from math import sqrt
from typing import Any

_Z_95 = 1.959964


@dataclass(frozen=True)
class Estimate:
    """A measured figure with its 95% confidence interval."""

    value: float
    low: float
    high: float
    format: str = ".2f"  # How to show all three; one that ends in "%" is for a value from 0 to 1.
    count: int | None = None  # For a proportion: `count` out of `total`.
    total: int | None = None

    def __str__(self) -> str:
        text = f"{self.value:{self.format}} [{self.low:{self.format}}, {self.high:{self.format}}]"
        return text if self.total is None else f"{text} {self.count:,}/{self.total:,}"

    def to_json(self) -> dict[str, float | None]:
        counts = {} if self.total is None else {"count": self.count, "total": self.total}
        return {"value": self.value, "low": self.low, "high": self.high, **counts}


def proportion(count: int, total: int) -> Estimate | None:
    """With Wilson's interval, which holds for small samples and near 0 and 1. None when there is nothing to count."""
    if not total:
        return None
    share, pull = count / total, _Z_95**2 / total
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = (centre - margin if count else 0.0), (centre + margin if count < total else 1.0)
    return Estimate(share, low, high, ".1%", count, total)


def paired_difference(before: Sequence[bool], after: Sequence[bool]) -> Estimate:
    """The change in a proportion measured twice on the same items, with Agresti and Min's interval."""
    changes = [new - old for old, new in zip(before, after, strict=True)]
    gained, lost, total = changes.count(1) + 0.5, changes.count(-1) + 0.5, len(changes) + 2
    centre = (gained - lost) / total
    margin = _Z_95 * sqrt(gained + lost - total * centre**2) / total
    return Estimate(sum(changes) / len(changes), max(centre - margin, -1), min(centre + margin, 1), "+.1%")


Cell = str | int | float | Estimate | None


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:,.1f}" if abs(cell) >= 100 else str(float(f"{cell:.4g}"))
    return "-" if cell is None else f"{cell:,}" if type(cell) is int else str(cell)


@dataclass(frozen=True)
class Plot:
    """A bar chart of a table: a group for each row, named by the columns in `x`, with a bar for each column in `y`."""

    x: Sequence[str]
    y: Sequence[str]
    y_label: str


@dataclass(frozen=True)
class Table:
    name: str  # Its key in the JSON.
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    plot: Plot | None = None

    def column(self, header: str) -> list[Cell]:
        return [row[self.headers.index(header)] for row in self.rows]

    def to_json(self) -> dict[str, Any]:
        rows = [[cell.to_json() if isinstance(cell, Estimate) else cell for cell in row] for row in self.rows]
        return {
            "title": self.title,
            "note": self.note,
            "rows": [dict(zip(self.headers, row, strict=True)) for row in rows],
        }


@dataclass(frozen=True)
class Report:
    title: str
    settings: Mapping[str, str | int | float | None]  # Enough to tell whether two runs are comparable.
    tables: Sequence[Table]
    version: str = field(default_factory=lambda: version("iikae"))

    @property
    def stated(self) -> dict[str, str]:
        """The settings that apply, and the version, for a reader."""
        settings = {**self.settings, "iikae": self.version}
        return {name: str(value) for name, value in settings.items() if value is not None}

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.tables}[name]

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "version": self.version,
            "settings": dict(self.settings),
            "tables": {table.name: table.to_json() for table in self.tables},
        }
