import re
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

from smt.cli import build_app


def commands(group, *words):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, *words, name)
        else:
            yield *words, name


def test_every_commands_help_has_an_example_of_it(smt):
    for words in commands(get_command(build_app())):
        example = smt(*words, "--help").out.partition("Example")[2]
        assert f"smt {' '.join(words)}" in " ".join(example.split())


def test_no_command_keeps_only_the_last_of_two_files(smt):
    app, tried = get_command(build_app()), set()
    for words in commands(app):
        command = reduce(lambda group, name: group.commands[name], words, app)
        for option in command.params:
            is_one_value = option.opts[0][0] == "-" and not (option.multiple or option.is_flag)
            if is_one_value and not re.search("int|float|choice", option.type.name):
                outcome = smt(*words, option.opts[0], "a", option.opts[-1], "b")
                assert outcome.code == 2 and f"{option.opts[0]} takes one value" in outcome.err
                tried.add(option.opts[0])
    assert tried >= {"--baseline", "--fr", "--output", "--glossary"}


@pytest.mark.parametrize("name", ["train", "adapt", "translate", "align", "tune"])
def test_a_long_help_lists_each_option_once_in_short_groups(smt, name):
    groups = [
        re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)[ ,]", each)
        for each in smt(name, "--help").out.split("\n\n")
    ]
    flags = [each.opts[0] for each in get_command(build_app()).commands[name].params]
    listed = [flag for group in groups for flag in group]
    assert sorted(listed) == sorted(["--help", *(flag for flag in flags if flag[0] == "-")])
    assert max(map(len, groups)) <= 12


@pytest.mark.parametrize(
    ("line", "expected"),
    [("smt tra", ["translate", "train"]), ("smt train --dev-p", ["--dev-pairs"])],
)
def test_a_shell_can_complete_commands_and_options(smt, monkeypatch, line, expected):
    monkeypatch.setenv("_SMT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
    assert smt().out.split() == expected


def test_the_page_of_limits_agrees_with_the_code():
    page = (Path(__file__).parent.parent / "docs/limits.md").read_text("utf-8")
    rows = re.findall(r"\| ([\d,]+) \|.* `([\w.]+)\.(\w+)` \|", page)
    assert len(rows) == page.count("| `smt.")
    for limit, module, name in rows:
        assert limit == f"{getattr(import_module(module), name):,}", name
