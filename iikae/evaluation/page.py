"""A report as one HTML file that needs nothing else."""

from base64 import b64encode
from html import escape
from io import BytesIO

from iikae.errors import needs_extra
from iikae.evaluation.report import Cell, Estimate, Plot, Report, Table, cell_text

with needs_extra("report"):
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

_COLOURS = ("#2f6f9f", "#e69f00", "#009e73", "#cc79a7", "#56b4e9")  # Distinct to the colour-blind too.
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 60rem; margin: 2rem auto;
       padding: 0 1rem }
h2 { font-size: 1.15rem; margin: 2.2rem 0 .4rem }
section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem 1.2rem .35rem 0; border-bottom: 1px solid #d8dde4; text-align: left; vertical-align: top }
p, small { color: #545f6d }
small { white-space: nowrap }
img { display: block; max-width: 100%; margin-top: 1rem }
"""


def render(report: Report) -> str:
    settings = Table("settings", "Settings", ("setting", "value"), [*report.stated.items()])
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(report.title)}</title>\n<style>{_STYLE}</style>\n<h1>{escape(report.title)}</h1>",
            "<p>Brackets and error bars are 95% confidence intervals.</p>",
            *map(_section, [*report.tables, settings]),
            "</html>\n",
        ]
    )


def _section(table: Table) -> str:
    head = "".join(f'<th scope="col">{escape(header)}</th>' for header in table.headers)
    rows = "".join(f"<tr>{''.join(map(_cell, row))}</tr>\n" for row in table.rows)
    note = f"<p>{escape(table.note)}</p>" if table.note else ""
    plot = _image(table, table.plot) if table.plot and table.rows else ""
    return f"<section><h2>{escape(table.title)}</h2>{note}\n<table><tr>{head}</tr>\n{rows}</table>{plot}</section>"


def _cell(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        value, bracket, rest = escape(str(cell)).partition(" [")
        return f"<td><b>{value}</b><small>{bracket}{rest}</small></td>"
    return f"<td>{escape(cell_text(cell))}</td>"


def _image(table: Table, plot: Plot) -> str:
    groups = [", ".join(map(cell_text, cells)) for cells in zip(*map(table.column, plot.x), strict=True)]
    figure = Figure(figsize=(7.5, 3.4), layout="constrained")
    axes = figure.subplots()
    width = 0.8 / len(plot.y)
    for number, header in enumerate(plot.y):
        shift = (number - (len(plot.y) - 1) / 2) * width
        cells = {row + shift: cell for row, cell in enumerate(table.column(header)) if cell is not None}
        heights = [cell.value if isinstance(cell, Estimate) else float(cell) for cell in cells.values()]
        axes.bar(list(cells), heights, width * 0.92, label=header, color=_COLOURS[number % len(_COLOURS)])
        for place, cell in cells.items():
            if isinstance(cell, Estimate):
                axes.plot([place, place], [cell.low, cell.high], "_-", color="#1c2430", linewidth=1, clip_on=False)
                if cell.format.endswith("%"):
                    axes.set_ylim(0, 1)
                    axes.yaxis.set_major_formatter(PercentFormatter(1))
    crowded = max(map(len, groups)) * len(groups) > 80
    # Labels can be the user's text, in which "$" must not start a formula.
    axes.set_xticks(
        range(len(groups)), groups, parse_math=False, rotation=25 * crowded, ha="right" if crowded else "center"
    )
    axes.set(xlabel=", ".join(plot.x), ylabel=plot.y_label, axisbelow=True, xlim=(-0.6, len(groups) - 0.4))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6e9ee")
    if len(plot.y) > 1:
        figure.legend(loc="outside upper center", ncols=len(plot.y), frameon=False)
    drawing = BytesIO()
    figure.savefig(drawing, format="svg", metadata={"Date": None})
    description = escape(f"Bar chart of the table above: {table.title}")
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{b64encode(drawing.getvalue()).decode()}">'
