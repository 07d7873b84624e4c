"""How every `iikae evaluate` command shows its report."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iikae.commands.output import print_json, print_line, print_table, printable
from iikae.errors import CorpusError, UsageError

if TYPE_CHECKING:
    from iikae.evaluation.report import Report


def _checked_page(path: Path | None) -> Path | None:
    """Fail before a long experiment, not after it."""
    if path is not None:
        if path.suffix.lower() not in (".html", ".htm"):
            raise UsageError(f"--html names the page to write, so it must end in .html, not {path.name}")
        if not path.parent.is_dir():
            raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
        import_module("iikae.evaluation.page")
    return path


HtmlOption = Annotated[
    Path | None,
    typer.Option(
        "--html", metavar="FILE", dir_okay=False, callback=_checked_page, help="Also write a page with the plots."
    ),
]
ReportJsonOption = Annotated[bool, typer.Option("--json", help="Print the report as one JSON object.")]


def show_report(report: "Report", as_json: bool, html: Path | None) -> None:
    from iikae.evaluation.report import cell_text

    if as_json:
        print_json(report.to_json())
    else:
        for table in report.tables:
            print_line(table.title)
            print_table(table.headers, [[cell_text(cell) for cell in row] for row in table.rows])
            print_line(f"{table.note}\n" if table.note else "")
        print_line("Brackets are 95% confidence intervals.")
        print_line(printable("; ".join(f"{name}={value}" for name, value in report.stated.items())))
    if html is not None:
        from iikae.evaluation.page import render

        try:
            html.write_text(render(report), encoding="utf-8", errors="replace")
        except OSError as error:
            raise CorpusError(f"cannot write {html}: {error.strerror}") from error
