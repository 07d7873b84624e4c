import csv
import json

import pytest

INPUTS = [
    "Where is the lift?",
    "um is the sauna open",
    "Where is the lift? Is the sauna open?",
    "Is the sauna open?",
    "We are staying for 4 nights.",
    "We are staying for 6 nights.",
    "=SUM(A1)",
    "",
]


@pytest.fixture
def hotel(corpus, store):
    pairs = ("Where is the lift?", "Wo ist der Aufzug?"), ("Is the gym open now?", "Ist der Kraftraum jetzt offen?")
    return corpus(*pairs, lang="en", to="de", store=store)


def test_gaps_are_grouped_and_counted_with_their_nearest_pair(run, hotel):
    done = run("gaps", "--store", hotel, "--input", "-", "--json", "--top", "2", input="\n".join(INPUTS))
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["text"], first["count"]) == ("Is the sauna open?", 3)
    assert first["nearest"]["translation"] == "Ist der Kraftraum jetzt offen?"
    assert (second["count"], second["examples"]) == (2, INPUTS[4:6])


def test_the_sheet_of_the_hit_logs_gaps_imports_once_it_is_translated(run, hotel, tmp_path):
    assert "--log-hits" in run("gaps", "--store", hotel).stderr
    run("translate", "--store", hotel, "--log-hits", input="\n".join(INPUTS))
    sheet = tmp_path / "gaps.csv"
    assert run("gaps", "--store", hotel, "--output", sheet).exit_code == 0
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    assert (header[:2], rows[2][0]) == (["en", "de"], "'=SUM(A1)")
    rows[0][1] = "Ist die Sauna offen?"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    assert run("gaps", "--store", hotel, "--output", sheet).exit_code == 2
    assert run("index", sheet, "--store", hotel).exit_code == 0
    assert run("translate", "--store", hotel, INPUTS[1]).stdout == "Ist die Sauna offen?\n"
    assert json.loads(run("info", "--store", hotel, "--json").stdout)["target_languages"] == ["de"]
