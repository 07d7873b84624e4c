import json
import os
import pty
import subprocess
import sys

import pytest

from iikae import Entry, Indexer

IIKAE = [sys.executable, "-m", "iikae"]
PAIRS = """ja\ten
出口はどこですか。\tWhere is the exit?
魚は食べられます。\tI can eat fish.
切符を買います。\tI buy a ticket.
"""


def json_lines(outcome):
    assert outcome.exit_code == 0, outcome.stderr
    return [json.loads(line) for line in outcome.stdout.splitlines()]


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.tsv").write_text(PAIRS, encoding="utf-8")
    return tmp_path / "pairs.tsv"


@pytest.fixture
def local(run, pairs, tmp_path):
    assert run("index", pairs, "--store", tmp_path / "local").exit_code == 0
    return tmp_path / "local"


def test_the_main_path_and_its_json_keys(run, pairs, store):
    assert run("index", pairs, "--store", store).stdout == "3 added, 0 already there, 0 skipped\n"
    [info] = json_lines(run("info", "--store", store, "--json"))
    assert (info["sentences"], info["language"], info["format"]) == (3, "ja", 2)
    assert "sudachi" in info["dictionary"].lower()
    lines = "えーと、出口はどこですか\n\n魚は食べられません\n"
    found, blank, refused = json_lines(run("retrieve", "--input", "-", "--store", store, "--json", input=lines))
    assert (found["substitute"], blank["substitute"], refused["substitute"]) == ("出口はどこですか。", None, None)
    assert found.keys() >= {"input", "substitute", "reason", "matches"}
    assert found["matches"][0].keys() >= {
        "id",
        "text",
        "score",
        "accepted",
        "reason",
        "missing",
        "translations",
        "metadata",
    }
    assert run("rewrite", "--store", store, input=lines).stdout == "出口はどこですか。\n\n魚は食べられません\n"


def test_analyze(run):
    good, bad = json_lines(run("analyze", "切符を買った。", "あ" * 5000, "--json"))
    assert [tuple(word.values()) for word in good["words"]] == [
        ("切符", "切符", True),
        ("を", "を", False),
        ("買っ", "買う", True),
        ("た", "た", False),
    ]
    assert bad["words"] == [] and "limit" in bad["reason"]
    assert run("analyze", "--lang", "EN", "the tickets").stdout.split()[-1].endswith("*")


def test_compare_gives_one_line_for_each_row(run):
    table = "note\tcandidate\tinput\nx\t切符を買います。\t切符を買う\ny\t切符を買います。\t切符を買わない\nz\t\t切符\n"
    rows = json_lines(run("compare", "--input", "-", "--json", input=table))
    assert [(row["input"], row["accepted"]) for row in rows] == [
        ("切符を買う", True),
        ("切符を買わない", False),
        ("切符", False),
    ]
    assert "refused" in run("compare", "切符を買わない", "切符を買う").stdout


def test_the_store_keeps_the_users_synonyms(run, pairs, store, tmp_path):
    (tmp_path / "synonyms.csv").write_text("切符,硬券\n", encoding="utf-8")
    run("index", pairs, "--store", store)
    assert run("rewrite", "--store", store, "--no-slots", input="硬券を買います").stdout == "硬券を買います\n"
    assert "reindex" in run("index", pairs, "--store", store, "--synonyms", tmp_path / "synonyms.csv").stderr
    assert run("reindex", "--store", store, "--synonyms", tmp_path / "synonyms.csv").exit_code == 0
    assert run("index", pairs, "--store", store, "--replace").exit_code == 0
    assert run("rewrite", "--store", store, input="硬券を買います").stdout == "切符を買います。\n"
    assert "accepted" in run("compare", "硬券を買います", "切符を買います。", "--store", store).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (("retrieve", "駅", "--preset", "best"), 2, "safe, paper"),
        (("retrieve", "駅", "--top", "0"), 2, "from 1"),
        (("retrieve", "駅", "--input", "-"), 2, "not both"),
        (("retrieve", "駅", "--explain"), 2, "embedded"),
        (("retrieve", "--input", "absent.txt"), 1, "absent.txt"),
        (("index", "absent.tsv"), 1, "absent.tsv"),
        (("index", "-", "--lang", "klingon"), 2, "ja, en"),
        (("delete",), 2, "what to delete"),
        (("compare", "駅"), 2, "candidate"),
    ],
)
def test_errors_are_one_line_with_advice(run, local, arguments, status, advice):
    outcome = run(*arguments, "--store", local)
    assert (outcome.exit_code, outcome.stdout, outcome.stderr.count("\n")) == (status, "", 1)
    assert advice in outcome.stderr


def test_a_missing_store_is_an_error_even_with_no_input(run, store):
    outcome = run("rewrite", "--store", store, input="")
    assert outcome.exit_code == 1 and "iikae index" in outcome.stderr


def test_stored_text_cannot_shift_lines_or_command_the_terminal(run, tmp_path):
    with Indexer(tmp_path / "store") as indexer:
        indexer.add([Entry("出口は\nどこですか。", (("\x1b[2Jexit\u2028?", "en"),))])
    arguments = ("--store", tmp_path / "store", "--preset", "paper")
    assert run("rewrite", *arguments, input="出口はどこですか\n象\n").stdout == "出口は どこですか。\n象\n"
    assert "\x1b" not in run("retrieve", "出口はどこですか", *arguments).stdout
    assert len(json_lines(run("retrieve", "出口はどこですか", "--json", *arguments))) == 1


def test_rewrite_answers_each_line_of_an_open_pipe(local):
    command = [*IIKAE, "rewrite", "--store", local]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes, env={**os.environ, "LC_ALL": "C"}) as process:
        for line, expected in (("あのー、切符を買います", "切符を買います。"), ("象", "象")):
            print(line, file=process.stdin, flush=True)
            assert process.stdout.readline() == f"{expected}\n"
        process.stdout.close()
        print("象", file=process.stdin, flush=True)
        assert (process.wait(30), process.stderr.read()) == (1, "")


def test_a_terminal_gets_a_table_with_the_differences_marked(local):
    ours, theirs = pty.openpty()
    command = [*IIKAE, "retrieve", "魚は食べられません。", "--store", local]
    subprocess.run(command, stdout=theirs, check=True, env={**os.environ, "TERM": "xterm", "COLUMNS": "200"})
    os.close(theirs)
    screen = os.read(ours, 1 << 16).decode()
    os.close(ours)
    assert "no substitute" in screen and "[ます]" in screen and "\t" not in screen


def test_one_query_loads_no_heavy_library(local):
    command = [sys.executable, "-X", "importtime", "-m", "iikae", "retrieve", "切符を買う", "--json", "--store", local]
    for preset in ("safe", "paper"):
        log = subprocess.run([*command, "--preset", preset], capture_output=True, text=True, check=True).stderr
        loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
        assert "sudachipy" in loaded
        assert not loaded & {"numba", "elasticsearch", "httpx", "openpyxl", "fastapi", "loky", "rich"}
