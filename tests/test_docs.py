"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from iikae.cli import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", ["README.md", "docs/translation.md", "docs/retrieval.md", "docs/engines.md"])
def test_a_page_shows_what_its_examples_print(run, page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^\$ iikae (.*)\n((?:[^$\n].*\n|\n)*)", "".join(blocks(page, "console")), re.M)
    for command, shown in commands:
        outcome = run(*shlex.split(command))
        assert (outcome.exit_code, outcome.stdout.split()) == (0, shown.split())
    [example] = blocks(page, "python")
    exec(example, {})


def test_the_demo_shows_every_route(run, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    for command in re.findall(r"^\t\$\(BIN\)/iikae (.*)", (ROOT / "Makefile").read_text(encoding="utf-8"), re.M):
        outcome = run(*shlex.split(command.replace("$(DEMO)", str(tmp_path / "demo"))))
    assert set(re.findall(r"\[(\w+)\]$", outcome.stdout, re.M)) == {
        "stored",
        "adapted",
        "substitute",
        "tidied",
        "direct",
    }
    assert (outcome.stderr, outcome.stdout.count("\n") <= 24) == ("", True)


def test_the_manual_lists_every_command_and_each_has_help(run):
    manual = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    for name in COMMANDS:
        assert re.search(f"`iikae {name}[ `]", manual)
        assert run(name, "--help").exit_code == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
