import json
import shlex

import pytest

from boundcalc.cli.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.csv").write_bytes("Singletons\n\n;a;b;c\n0;0,5;0;0\n1;0;0,5;0\n2;0;0;1/2\n".encode("utf-16"))

    def run(line):
        status = main(shlex.split(line))
        return status, *capsys.readouterr()

    return run


def test_json_has_the_fields_of_the_contract_and_notes_go_to_stderr(run):
    status, output, errors = run("finite class.csv --loss power:1 --margin 0.25,0.3 --format json")
    fields = json.loads(output)
    assert status == 0 and fields["complete"] and "title" in errors
    assert fields["minimax_loss"] == {"lower": "0.375", "upper": "0.375", "exact": "3/8"}
    assert fields["online_dimension"]["exact"] == "1/2"
    assert fields["potential"] == {"lower": "0.792481", "upper": "0.792482", "exact": None}
    assert {"margin": "3/10", "dimension": {"lower": "0", "upper": "0", "exact": "0"}} in fields["fat"]


def test_a_search_that_runs_out_of_time_answers_and_warns(run):
    status, output, errors = run("finite intervals n=6 --time-limit 1e-9 --format json")
    assert (status, json.loads(output)["stopped_by"]) == (0, "time limit") and "brackets" in errors


def test_a_file_names_the_command_that_makes_it_again(run, tmp_path):
    run("finite class.csv q=3 --margin 0.1 --index --digits 4 --only dimension,covering -o report.tex")
    report = (tmp_path / "report.tex").read_text()
    command = report.splitlines()[0].partition(": boundcalc ")[2]
    assert run(f"{command} --format latex")[1] == report


@pytest.mark.parametrize("line", ["finite", "finite a.csv b.csv", "finite absent.csv", "finite cube n=2 --format html"])
def test_bad_input_exits_with_two(run, line):
    status, output, errors = run(line)
    assert (status, output) == (2, "") and errors.startswith("error: ")


def test_the_class_is_an_arena(run):
    status, output, _ = run(
        "simulate finite class.csv --loss power:1 --learner optimal --adversary optimal --format json"
    )
    assert (status, json.loads(output)["loss"]) == (0, 0.375)
