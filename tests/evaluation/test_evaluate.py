import csv
import json

import pytest

from iikae import Indexer

PAIRS = """input\tcandidate\tsubstitutable\tkind
I can't swim.\tI cannot swim.\tyes\tcontraction
The soup is cold.\tThe soup is chilly.\tYES\tsynonym
I can't swim.\tI can swim.\tno\tpolarity
Ann thanked Joe.\tJoe thanked Ann.\t0\trole
Is it far?\tIt is far.\t\t
"""
CORPUS = ["I lost my key.", "I can eat nuts.", "The red bus stops here.", "Call a taxi."]
INPUTS = ["Um, I lost my key", "I cannot eat nuts.", "The bus stops here.", "Call a taxi.", "Zebras gallop."]
RIGHT = {("Um, I lost my key", "I lost my key."), ("The bus stops here.", "The red bus stops here.")}


def counts(estimate):
    return estimate and (estimate["count"], estimate["total"])


def report_of(outcome):
    assert outcome.exit_code == 0, outcome.stderr
    report = json.loads(outcome.stdout)
    return report["settings"], {name: table["rows"] for name, table in report["tables"].items()}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text(PAIRS, encoding="utf-8")
    return path


@pytest.fixture
def evaluate(run, tmp_path):
    """Runs an experiment on INPUTS and an embedded store of CORPUS."""
    return experiment_on(run, tmp_path, str(tmp_path / "store"))


def experiment_on(run, folder, store):
    with Indexer(store, lang="en") as indexer:
        indexer.add(CORPUS)
    (folder / "inputs.txt").write_text("\n".join([*INPUTS, "", INPUTS[0]]), encoding="utf-8")
    return lambda name, *more: run("evaluate", name, "--input", folder / "inputs.txt", "--store", store, *more)


def judge(path, unless=lambda pair: False):
    header, *rows = rows_of(path)
    with path.open("w", encoding="utf-8", newline="") as file:
        labelled = [(*row[:2], "" if unless(row) else "yes" if tuple(row[:2]) in RIGHT else "no") for row in rows]
        csv.writer(file, delimiter="\t").writerows([header, *labelled])


@pytest.mark.parametrize(("preset", "yes", "no"), [("safe", (1, 2), (0, 2)), ("paper", (1, 2), (2, 2))])
def test_acceptance(run, pairs, preset, yes, no):
    outcome = run("evaluate", "pairs", pairs, "--lang", "en", "--preset", preset, "--json")
    settings, tables = report_of(outcome)
    (row,) = tables["acceptance"]
    assert (counts(row["yes accepted"]), counts(row["no accepted"])) == (yes, no)
    assert [row["kind"] for row in tables["kinds"]] == ["contraction", "synonym", "polarity", "role"]
    assert (settings["preset"], settings["language"], settings["pairs"]) == (preset, "en", 4)
    assert "want of a label: 1" in outcome.stderr


def test_table_page_and_mistakes(run, pairs, tmp_path):
    page, mistakes = tmp_path / "report.html", tmp_path / "mistakes.tsv"
    outcome = run("evaluate", "pairs", pairs, "--lang", "en", "--html", page, "--mistakes", mistakes)
    assert "50.0% [9.5%, 90.5%] 1/2" in outcome.stdout
    assert "preset=safe" in outcome.stdout
    assert "<img" in page.read_text(encoding="utf-8")
    assert [(row[1], row[-1]) for row in rows_of(mistakes)[1:]] == [("The soup is chilly.", "pairs.tsv:3")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIRS.replace("YES", "maybe"), "pairs.tsv:3: substitutable must be yes, no or empty, not 'maybe'"),
        (PAIRS.replace("Joe thanked Ann.", ""), "pairs.tsv:5: the candidate is empty"),
        (PAIRS.replace("substitutable", "label"), "needs a header"),
        (PAIRS.partition("\n")[0], "holds no labelled pair"),
    ],
)
def test_a_faulty_file_is_named(run, pairs, text, message):
    pairs.write_text(text, encoding="utf-8")
    outcome = run("evaluate", "pairs", pairs, "--lang", "en")
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert message in outcome.stderr


def test_english_is_not_scored_as_japanese_by_default(run, pairs):
    outcome = run("evaluate", "pairs", pairs)
    assert outcome.exit_code == 2
    assert "--lang" in outcome.stderr


def test_retrieval_ratio_and_precision(evaluate, tmp_path):
    todo = tmp_path / "todo.tsv"
    settings, tables = report_of(evaluate("retrieval", "--json", "--no-slots", "--to-judge", todo))
    assert [(row["substitute"], counts(row["retrieval ratio"])) for row in tables["retrieval"]] == [
        ("any", (2, 5)),
        ("another sentence", (1, 5)),
        ("the input itself", (1, 5)),
        ("for every part", (2, 5)),
    ]
    filled = report_of(evaluate("retrieval", "--json"))[1]["retrieval"][-2]
    assert (filled["substitute"], counts(filled["retrieval ratio"])) == ("with slots filled", (1, 5))
    assert {row["reason"]: counts(row["inputs"]) for row in tables["refusals"]} == {
        "no match": (2, 5),
        "polarity": (1, 5),
    }
    assert (tables["retrieval"][0]["precision"], settings["unjudged_pairs"]) == (None, 1)
    judge(todo)
    _, tables = report_of(evaluate("retrieval", "--json", "--no-slots", "--judgements", todo))
    assert counts(tables["retrieval"][0]["precision"]) == (2, 2)


def test_the_grid_from_judging_to_figures(run, store, tmp_path):
    evaluate, todo = experiment_on(run, tmp_path, store), tmp_path / "todo.tsv"
    assert evaluate("grid", "--to-judge", todo).exit_code == 0
    judge(todo)
    settings, tables = report_of(evaluate("grid", "--judgements", todo, "--json"))
    assert settings["unjudged_pairs"] == 0
    # Only open search finds the red bus, and nothing is like the zebras.
    for measure in ("n-gram", "word sequence", "word set"):
        assert [counts(row[measure]) for row in tables["grid"]] == [(3, 5), (2, 5), (2, 5)]
        assert [row[measure]["value"] for row in tables["effects"]] == [-0.2, 0]
    assert [(row["missing content words"], counts(row["precision"])) for row in tables["missing"]] == [("0", (2, 3))]
    assert {row["common content words"]: counts(row["precision"]) for row in tables["common"]} == {
        "2": (1, 1),
        "3": (1, 2),
    }
    assert [counts(row["precision"]) for row in tables["filters"]] == [(2, 3), (2, 3), (2, 2)]


def test_a_figure_waits_for_all_its_judgements(evaluate, tmp_path):
    todo, rest = tmp_path / "todo.tsv", tmp_path / "rest.tsv"
    evaluate("grid", "--to-judge", todo)
    judge(todo, unless=lambda row: "red bus" in row[1])
    _, tables = report_of(evaluate("grid", "--judgements", todo, "--to-judge", rest, "--json"))
    assert [counts(row["n-gram"]) for row in tables["grid"]] == [None, (2, 5), (2, 5)]
    assert rows_of(rest)[1:] == [["The bus stops here.", "The red bus stops here.", ""]]


def test_labels_are_never_overwritten(evaluate, pairs):
    for option in ("--to-judge", "--html"):
        assert evaluate("grid", option, pairs).exit_code == 2
    assert pairs.read_text(encoding="utf-8") == PAIRS


def test_judgements_that_disagree_are_refused(evaluate, pairs):
    pairs.write_text(f"{PAIRS}I can't  swim.\tI can swim.\tyes\n", encoding="utf-8")
    outcome = evaluate("grid", "--judgements", pairs)
    assert outcome.exit_code == 1
    assert "pairs.tsv:7" in outcome.stderr
    assert "pairs.tsv:4" in outcome.stderr


def test_a_formula_stays_text_and_is_still_matched(evaluate, tmp_path):
    (tmp_path / "inputs.txt").write_text('=HYPERLINK("x"), I lost my key\n', encoding="utf-8")
    todo = tmp_path / "todo.tsv"
    evaluate("grid", "--to-judge", todo)
    assert {row[0][:2] for row in rows_of(todo)[1:]} == {"'="}
    judge(todo)
    assert report_of(evaluate("grid", "--judgements", todo, "--json"))[0]["unjudged_pairs"] == 0


def test_a_sample_is_stated(evaluate):
    settings, tables = report_of(evaluate("retrieval", "--sample", 3, "--seed", 7, "--json"))
    assert (settings["distinct_inputs"], settings["sample"], settings["seed"]) == (5, 3, 7)
    assert tables["retrieval"][0]["retrieval ratio"]["total"] == 3


def test_the_inputs_encoding_is_not_that_of_the_judgements(evaluate, tmp_path):
    (tmp_path / "inputs.txt").write_text("I lost my key at the café\n", encoding="latin-1")
    todo = tmp_path / "todo.tsv"
    evaluate("grid", "--encoding", "latin-1", "--to-judge", todo)
    todo.write_bytes(todo.read_bytes().replace(b"\t\r\n", b"\tno\r\n"))
    settings, _ = report_of(evaluate("grid", "--encoding", "latin-1", "--judgements", todo, "--json"))
    assert settings["unjudged_pairs"] == 0


@pytest.mark.parametrize(("name", "separator"), [("todo.tsv", "\t"), ("todo.csv", ",")])
def test_labels_may_be_typed_in_a_text_editor(evaluate, tmp_path, name, separator):
    inputs = ["I lost my key", "Well, I lost a key; sorry", '"Key" is what I lost']
    (tmp_path / "inputs.txt").write_text("\n".join(inputs), encoding="utf-8")
    todo = tmp_path / name
    assert report_of(evaluate("grid", "--to-judge", todo, "--json"))[0]["unjudged_pairs"] == 3
    todo.write_bytes(todo.read_bytes().replace(f"{separator}\r\n".encode(), f"{separator}yes\r\n".encode()))
    assert report_of(evaluate("grid", "--judgements", todo, "--json"))[0]["unjudged_pairs"] == 0
