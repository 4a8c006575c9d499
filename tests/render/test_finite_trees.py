import re
import shutil
import subprocess

import pandas as pd
import pytest

from boundcalc import finite

AWKWARD = pd.DataFrame(
    [["h$1", "a_b", "100%"], ["[h2]", "a_b", "\\end{x}"], ["<b>", "ε&#", "100%"], ["}", "ε&#", "~^"]],
    columns=["name", "x_1 {", "日本"],
)
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def compiled(source, folder):
    (folder / "page.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-1500:]
    return done.stdout


def test_the_text_shows_each_branch_with_its_hypothesis():
    text = finite([(0, 0), (0, 0.5), (1, 0), (1, 1)]).to_text()
    assert text.splitlines()[-7:] == [
        "x1?  gap 1",
        "|- 0: x2?  gap 1/4",
        "|  |- 0: h1",
        "|  `- 1/2: h2",
        "`- 1: x2?  gap 1",
        "   |- 0: h3",
        "   `- 1: h4",
    ]


def test_a_large_tree_is_printed_on_request_and_drawn_down_to_a_whole_level():
    answer = finite("cube", n=9, only="dimension")
    assert "gap" not in answer.to_text() and answer.to_text(full=True).count("gap") == 511
    assert answer.to_tikz().count("2 branches") == 256


def test_names_stay_text_in_html():
    page = finite(AWKWARD, loss="zero-one")._repr_html_()
    assert "<b>" not in page and "&lt;b&gt;" in page


@needs_latex
@pytest.mark.parametrize(
    ("source", "options"),
    [(AWKWARD, {"loss": "zero-one"}), ([[0]], {}), ("lipschitz", {"points": 3, "q": 1.5}), ([0, "1e-40", "-1/3"], {})],
    ids=["awkward names", "one row", "irrational gaps", "long numbers"],
)
def test_the_tree_and_the_report_compile(source, options, tmp_path):
    answer = finite(source, **options)
    log = compiled(answer.to_tikz(standalone=True), tmp_path)
    assert re.search(r"\(1\s*page", log) and "Overfull" not in log
    compiled(answer.to_latex(standalone=True), tmp_path)


@needs_latex
def test_the_fragments_need_only_the_packages_that_they_name(tmp_path):
    answer = finite("thresholds", n=100)
    for fragment in (answer.to_tikz(), answer.to_latex()):
        packages = re.search(r"% Needs (.*)", fragment)[1]
        compiled(f"\\documentclass{{article}}{packages}\\begin{{document}}\n{fragment}\\end{{document}}", tmp_path)
