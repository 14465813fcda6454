"""The manual is true of the code: its examples run, and what it names exists."""

import re
import shlex
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.compatibility.surface import commands

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, *sorted(ROOT.glob("ex*/README.md")), *sorted(ROOT.glob("smt/**/*.md"))]
COMMANDS = commands()
FLAG = r"(?<![\w-])--?[a-z][a-z0-9-]*"


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def prose(page):
    return re.sub("^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def spans(page):
    return [" ".join(span.split()) for span in re.findall("`([^`]+)`", prose(page))]


def pages_with(language):
    pages = [page for page in MANUAL if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def called(line):
    """The command of ours that a line calls, if any, and the rest of the line."""
    line = re.sub("^scripts/run ", "smt ", line)
    names = [name for name in COMMANDS if f"{line} ".startswith(f"{name} ")]
    name = max(names, key=len, default="")
    return COMMANDS.get(name), line.removeprefix(name)


def flags_of(command):
    return {"--help", *(flag for each in command.params for flag in each.opts if flag[0] == "-")}


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pages_with("python")
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in blocks(page, "python"):
        exec(compile(example, page.name, "exec"), names)


@pages_with("console")
def test_transcripts_are_what_the_command_prints(page, smt):
    for example in "".join(blocks(page, "console")).split("$ echo ")[1:]:
        line, _, printed = example.partition("\n")
        text, pipe, program, *arguments = shlex.split(line)
        assert pipe == "|" and program in ("smt", "scripts/run")
        assert smt(*arguments, stdin=f"{text}\n").out == printed


def test_the_command_line_accepts_the_shell_examples():
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    calls = [called(line.rpartition(" | ")[2]) for line in lines]
    ours = [(command, rest) for command, rest in calls if command]
    assert len(ours) > 30
    for command, rest in ours:
        assert not hasattr(command, "commands"), f"no such command:{rest}"
        command.make_context(
            command.name, shlex.split(rest, comments=True)
        )  # raises if it is wrong


def test_flags_in_the_text_exist():
    anywhere = set().union(*map(flags_of, COMMANDS.values()))
    for script in [*ROOT.glob("scripts/**/*.py"), *ROOT.glob("examples/*.py")]:
        anywhere.update(re.findall(FLAG, script.read_text("utf-8")))
    anywhere |= {"-inf"}  # a number
    wrong = []
    for page in PAGES:
        for span in spans(page):
            command, rest = called(span)
            if command or span.startswith("-"):
                known = flags_of(command) if command else anywhere
                wrong += [(page.name, flag) for flag in re.findall(FLAG, rest) if flag not in known]
    assert wrong == []


def test_every_flag_is_in_the_manual():
    named = {flag for page in MANUAL for flag in re.findall(FLAG, page.read_text("utf-8"))}
    missing = [
        f"{words} {each.opts[0]}"
        for words, command in COMMANDS.items()
        for each in command.params
        if each.param_type_name == "option" and named.isdisjoint(each.opts)
    ]
    assert missing == []


def test_files_and_names_in_the_text_exist():
    missing = []
    for page in MANUAL:
        for span in spans(page):
            if re.fullmatch(r"(smt|scripts|tests|experiments|examples|corpora)/[\w/.]*", span):
                missing += [(page.name, span)] * (not (ROOT / span).exists())
            elif re.fullmatch(r"smt(\.\w+)+", span):
                try:
                    resolve_name(span)
                except (AttributeError, ImportError):
                    missing.append((page.name, span))
    assert missing == []


def test_links_lead_to_files_and_headings():
    def anchors(page):
        headings = re.findall("^#+ (.*)", prose(page), re.M)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", prose(ROOT / "README.md")))
    assert linked == {page.name for page in MANUAL[1:]}
