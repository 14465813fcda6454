import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from experiments._claims import judged
from experiments.framework import Claim, Table
from experiments.framework.report import latex
from experiments.framework.runner import SCRIPTS
from smt.evaluate import Interval

RESULTS = SCRIPTS / "results"
TRICKY = r"<b>a|b</b> & 5% _x_ $y$ \z"
SCRIPT = f'''"""Counting lines.

An `opening` paragraph.
"""
import numpy as np
from experiments.framework import *

def run(lab):
    lines = lab.lines("wmt/newstest2013.fr", lab.size(None, 2, 1))
    noise = np.random.default_rng(lab.seed).random(2)
    rows = [[{TRICKY!r}, np.int64(1000 * len(lines)), -0.126], ["b", None, noise[0]]]
    yield Table("counts", "Counts.", ["Text", "Lines", "Share"], rows)
    yield Plot("curve", "A curve.", "Size", "σ² in $", [Series("ours", [1, 10], noise)], log_x=True)
    yield DotPlot("dots", "Dots.", "p", {{"a": 0.1}}, marks={{"half": 0.5}})
    yield Examples("Examples.", [{TRICKY!r}, {{"French": {TRICKY!r}}}])
    pairs = lab.published("berger.corpus")["pairs"]
    yield Claim("Large enough.", f"{{pairs}}", "3", "None.", np.bool_(len(lines) > pairs))
'''


@pytest.fixture
def run(experiment, tmp_path):
    (tmp_path / "data/wmt").mkdir(parents=True)
    (tmp_path / "data/wmt/newstest2013.fr").write_text("a\nb\nc\n")
    (tmp_path / "lines.py").write_text(SCRIPT, "utf-8")

    def run(*options, out="out"):
        places = ["--data", tmp_path / "data", "-o", tmp_path / out]
        return experiment(*options, tmp_path / "lines.py", *places)

    return run


def read(file):
    return file.read_text("utf-8")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.links = [], []
        self.feed(html)

    def handle_data(self, data):
        self.texts.append(data)

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("src", "href")]


def test_the_report_and_its_files(run, tmp_path):
    assert run()[0] == 0
    out = tmp_path / "out"
    report = read(out / "report.md")
    assert r"| \<b\>a\|b\</b\> \& 5% \_x\_ \$y\$ \\z | 3,000 | −0.13 |" in report
    assert "**Not held:** Large enough." in report
    assert "J96-1002" in report
    assert "Bojar et al." in report
    assert "slice" not in report
    assert all((out / link).is_file() for link in re.findall(r"\]\(([^#)]+)\)", report))
    page = Page(read(out / "report.html"))
    assert page.texts.count(TRICKY) == 3
    assert [link[:5] for link in page.links] == ["#line", "#line", "data:", "data:"]
    assert json.loads(read(out / "lines/counts.json"))["rows"][0] == [TRICKY, 3000, -0.126]
    record = json.loads(read(out / "lines/result.json"))["record"]
    assert record["command"] == "scripts/experiment lines.py --data DIR -o OUT"
    assert record["inputs"]["wmt/newstest2013.fr"].startswith("880553fca8fcea94")
    assert not any(tmp_path.name in read(file) for file in out.rglob("*.*"))


def test_latex():
    table = Table(
        "t", 'By σ², "in" and `--x`.', ["a_b", "n"], [["[50%] & $", -1.5], ["\\", None]], digits=1
    )
    lines = latex(table, None, "tab:a_b:t").splitlines()
    assert r"\begin{tabular}{lr}" in lines
    assert r"{[}50\%] \& \$ & $-$1.5 \\" in lines
    assert r"\textbackslash{} &  \\" in lines
    assert lines[-3:-1] == [
        r"\caption{By $\sigma$$^2$, “in” and \texttt{-{}-x}.}",
        r"\label{tab:a-b:t}",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_committed_tables_compile_and_fit_the_page(tmp_path):
    tables = "\\clearpage\n".join(map(read, sorted(RESULTS.glob("*/*.tex"))))
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(rf"{start}{tables}\end{{document}}", "utf-8")
    subprocess.run(["pdflatex", "-interaction=batchmode", "all"], cwd=tmp_path, check=True)
    assert not re.findall(b"Overfull.*|Missing char.*", (tmp_path / "all.log").read_bytes())
    labels = re.findall(r"\\label.*", tables)
    assert len(set(labels)) == tables.count(r"\begin{table}") > 0


def test_claims_are_counted_by_whose_they_are(experiment, tmp_path):
    script = tmp_path / "berger_x.py"
    script.write_text(
        '''"""The paper's"""
from experiments.framework import *
def run(lab):
    yield Claim("A.", "1", "2", "", True, "1 to 3")
    yield Claim("B.", "1", "2", "", False, "0 to 3", inconclusive=True)
    yield Extension("More")
    yield Claim("C.", "", "2", "", False, "1 to 3", target="4")
'''
    )
    (tmp_path / "silent.py").write_text("def run(lab): return []")
    assert experiment(script, tmp_path / "silent.py", "-o", tmp_path / "out")[0] == 0
    report = read(tmp_path / "out/report.md")
    assert re.findall("^(?:##+|Of) .*", report, re.M) == [
        "## The two papers' claims",
        "Of 2: 1 held, 0 not held, 1 inconclusive.",
        "## Claims about this system",
        "Of 1: 0 held, 1 not held, 0 inconclusive.",
        "## Berger, Della Pietra and Della Pietra (1996)",
        "### The paper's",
        "## Beyond the papers",
        "### More",
        "### silent",
    ]
    assert "|  |" not in report
    html = read(tmp_path / "out/report.html")
    assert all(f'id="{link[1:]}"' in html for link in Page(html).links)


def test_the_report_says_when_its_results_come_from_different_code(run, experiment, tmp_path):
    assert run()[0] == 0
    out = tmp_path / "out"
    assert "states of the code" not in read(out / "report.md")
    stored = json.loads(read(out / "lines/result.json")) | {"name": "older"}
    stored["record"]["versions"]["code"] = "0" * 12
    (out / "older").mkdir()
    (out / "older/result.json").write_text(json.dumps(stored), "utf-8")
    assert experiment("--report", "-o", out)[0] == 0
    assert "from 2 states of the code" in read(out / "report.md")


def test_an_outdated_result_says_so_and_is_not_counted(run, experiment, tmp_path):
    assert run()[0] == 0
    out = tmp_path / "out"
    stored = json.loads(read(out / "lines/result.json"))
    stored["record"]["outdated"] = "From <b>before</b>."
    (out / "lines/result.json").write_text(json.dumps(stored), "utf-8")
    assert "Of 1:" in read(out / "report.md")
    assert experiment("--report", "-o", out)[0] == 0
    assert not any("Large enough" in read(out / name) for name in ("report.md", "report.html"))
    assert "not counted" in read(out / "report.md")
    assert "From <b>before</b>." in Page(read(out / "report.html")).texts
    assert all("before" in read(out / "lines" / name) for name in ("README.md", "counts.tex"))


@pytest.mark.parametrize(
    ("ends", "verdict"),
    [
        ([(5, 7), (6, 9)], "held"),
        ([(4, 7), (6, 9)], "inconclusive"),
        ([(3, 4), (4, 9)], "not held"),
        ([], "inconclusive"),
    ],
)
def test_the_verdict_follows_the_intervals(ends, verdict):
    intervals = {str(low): Interval(low, low, high) for low, high in ends}
    assert Claim("", "", "", "", **judged(intervals, 5, "{}")).verdict == verdict


def test_a_result_of_the_first_release_is_redrawn_without_running(run, experiment, tmp_path):
    assert "holds no results" in experiment("--report", "-o", tmp_path / "out")[1]
    run()
    file = tmp_path / "out/lines/result.json"
    result = json.loads(read(file))
    for added in "interval", "inconclusive", "target":
        del result["blocks"][-1][added]
    result["blocks"][-1]["held"] = True
    file.write_text(json.dumps(result))
    (tmp_path / "out/lines/counts.tex").unlink()
    assert experiment("--report", "-o", tmp_path / "out")[0] == 0
    assert "| 3 | not given | **held** |" in read(tmp_path / "out/report.md")
    assert r"\label{tab:lines:counts}" in read(tmp_path / "out/lines/counts.tex")


def test_each_given_model_takes_the_place_that_its_settings_fit(experiment, tmp_path):
    models = {"viterbi": "paper", "em": "paper", "other": "best"}
    for name, preset in models.items():
        (tmp_path / name).mkdir()
        settings = {"preset": preset, "channel": name}
        (tmp_path / name / "model.json").write_text(json.dumps({"settings": settings, "parts": {}}))
    (tmp_path / "which.py").write_text(
        "from experiments.framework import Text\n"
        "def run(lab):\n"
        "    found = lab.model(), lab.model('paper'), lab.model('paper', 'viterbi')\n"
        "    yield Text(' '.join(each.name for each in found))\n"
    )
    options = [tmp_path / "which.py", "-o", tmp_path / "out"]
    options += [word for name in models for word in ("-m", tmp_path / name)]
    assert experiment(*options)[0] == 0
    assert "other em viterbi" in read(tmp_path / "out/report.md")
    assert "up to date" in experiment(*options)[1]
    (tmp_path / "em/model.json").write_text(read(tmp_path / "em/model.json") + " ")
    assert "up to date" not in experiment(*options)[1]


def test_a_quick_run_is_marked_everywhere(run, tmp_path):
    run("--quick")
    files = [*tmp_path.glob("out/report.*"), *tmp_path.glob("out/lines/*")]
    assert len(files) == 8
    assert all("quick" in read(file).lower() for file in files)
    assert "| 2,000 |" in read(tmp_path / "out/report.md")


def test_two_runs_give_the_same_bytes(run, tmp_path):
    run(out="first")
    run("--jobs", 1, out="second")
    for name in ["counts.json", "counts.tex", "curve.svg", "dots.svg"]:
        assert read(tmp_path / "first/lines" / name) == read(tmp_path / "second/lines" / name)


def test_only_what_changed_is_run_again(run, tmp_path):
    def is_skipped(*options):
        return "up to date" in run(*options)[1]

    (tmp_path / "lines.py").write_text(re.sub(r".*Plot\(.*", "", SCRIPT), "utf-8")
    assert [is_skipped(), is_skipped(), is_skipped("--again")] == [False, True, False]
    (tmp_path / "data/wmt/newstest2013.fr").write_text("a\n")
    assert [is_skipped(), is_skipped()] == [False, True]
    (tmp_path / "lines.py").write_text(read(tmp_path / "lines.py") + "ORDER = 1\n", "utf-8")
    assert not is_skipped()
    assert not is_skipped("--seed", 1)
    assert not is_skipped("--seed", 1, "--quick")


def test_missing_data_stops_only_its_own_script(run, tmp_path):
    (tmp_path / "needy.py").write_text("def run(lab):\n    yield lab.hansards()")
    code, printed = run(tmp_path / "needy.py")
    assert code == 1
    assert f"smt corpus get hansards -o {tmp_path / 'data'}" in printed
    assert not (tmp_path / "out/needy").exists()
    assert "Counting lines" in read(tmp_path / "out/report.md")


def test_a_failing_script_keeps_its_earlier_result(run, tmp_path):
    run()
    before = read(tmp_path / "out/lines/result.json")
    (tmp_path / "lines.py").write_text(SCRIPT.replace("-0.126", "np.nan"), "utf-8")
    code, printed = run()
    assert code == 1
    assert "Traceback" in printed
    assert read(tmp_path / "out/lines/result.json") == before


def test_the_report_gathers_separate_runs_in_order(run, experiment, tmp_path):
    run()
    for name, order in [("chelba_a", 1), ("berger_a", 2), ("berger_b", 1)]:
        script = tmp_path / f"{name}.py"
        script.write_text(f'"""{name[0]}{order}"""\nORDER = {order}\ndef run(lab): return []')
        experiment(script, "-o", tmp_path / "out")
    titles = re.findall("^### (.*)", read(tmp_path / "out/report.md"), re.MULTILINE)
    assert titles == ["b1", "b2", "c1", "Counting lines"]


def test_a_folder_that_is_not_a_result_is_left_alone(run, tmp_path):
    (tmp_path / "out/lines").mkdir(parents=True)
    (tmp_path / "out/lines/notes").touch()
    assert "is not a result" in run()[1]
    assert (tmp_path / "out/lines/notes").exists()


def test_an_unknown_name_is_refused(run):
    code, printed = run("nothing")
    assert code == 1
    assert "no experiment 'nothing'" in printed
