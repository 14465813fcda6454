import csv
import gc
import io
import json
import multiprocessing
import os
import queue
import re
import sys
import threading
import warnings
from contextlib import suppress
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

import smt.api.translator as translating
from smt import SmtWarning, Translator, workers
from smt.batch import Settings, translate_files
from tests.toy import toy_pairs

CAT, HOUSE = "Le chat voit la maison.", "The cat sees the house."


@pytest.fixture
def translate(smt, toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, stdin="": smt("translate", "-m", toy_model, *arguments, stdin=stdin)


def test_a_document_keeps_its_paragraphs(translate):
    french = f"  Le chat voit\nla maison. Marie aime le bu-\nreau.\n\n\n- {CAT}\n- {CAT}"
    english = f"  {HOUSE} Marie likes the office.\n\n\n- {HOUSE}\n- {HOUSE}\n"
    assert translate("--document", stdin=french).out == english


def test_a_table_changes_in_one_column_only(translate, tmp_path):
    table = 'Enquête;;\r\nn°;Avis;prix\r\n007;{0};"1,5"\r\n;;\r\n8;"{0}\n{0}"; =A1\r\n9;"12,5"\r\n'
    (tmp_path / "in.csv").write_bytes(table.format(CAT).encode("cp1252"))
    translate("in.csv", "--column", "avis", "-o", "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == table.format(HOUSE).encode("utf-8-sig")


def test_translated_text_is_never_a_formula(translate, tmp_path):
    (tmp_path / "terms").write_text("chat\t=zorg\n")
    table = "id,fr\n1,chat\n2,=1+1\n3,@zorg\n4,-5\n"
    out = translate("--column", 2, "--glossary", "terms", stdin=table).out
    cells = [row[1] for row in csv.reader(io.StringIO(out))]
    assert [cell[0] for cell in cells[1:4]] == ["'"] * 3
    assert (cells[0], cells[2], cells[4]) == ("fr", "'=1+1", "-5")


def test_a_column_without_text_is_noticed(translate):
    outcome = translate("--column", "n", stdin=f"n,fr\n1,{CAT}\n")
    assert outcome.out == f"n,fr\n1,{CAT}\n" and "column 'n' has no text" in outcome.err


def test_a_cell_can_be_a_document(translate):
    table = 'fr\tn\n"Le chat voit\nla maison. Marie voit Paris."\t1\n'
    out = translate("--column", "fr", "--document", "--delimiter", "tab", stdin=table).out
    assert out == f'fr\tn\n"{HOUSE} Marie sees Paris."\t1\n'


def test_json_lines_have_the_details(translate, toy_model):
    french = "Le chat voit\u2028Zorg."
    out = translate("--format", "jsonl", "--nbest", 2, "--explain", stdin=f"\n{french}\n").out
    empty, record = map(json.loads, out.splitlines())
    (found,) = next(Translator(toy_model).search([french]))
    assert (empty["text"], record["line"], record["source"]) == ("", 2, french)
    assert (record["text"], record["unknown"]) == ("The cat sees Zorg.", ["Zorg"])
    assert record["score"] == pytest.approx(found.score)
    assert record["links"] == [[n, n] for n in range(5)]
    assert len(record["nbest"]) == 2 and record["nbest"][0]["text"] == record["text"]
    assert record["words"][1]["french"] == ["chat"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append((*self.tags[-1], data) if self.tags else ("", {}, data))


def test_the_page_draws_the_links_and_keeps_text_as_text(translate, tmp_path, toy_model):
    french, markup = "Marie voit le bureau de poste en France.", '<script>alert("&lt;")</script>'
    (tmp_path / "a&lt;.fr").write_text(f"{french}\n\n{markup}\n")
    assert translate("a&lt;.fr", "--preset", "paper", "--explain", "-o", "page.html").code == 0
    page = Page(tmp_path / "page.html")
    texts = [text for *_, text in page.texts]
    assert markup in texts and "a&lt;.fr, line 3" in texts
    assert not any(tag == "script" or {"src", "href"} & set(rest) for tag, rest in page.tags)
    assert any(text.startswith("swapped, p = ") for text in texts)
    assert any(text.endswith(": france") for text in texts)
    x = {text: rest["x"] for tag, rest, text in page.texts if tag == "text"}
    lines = {(rest["x1"], rest["x2"]) for tag, rest in page.tags if tag == "line"}
    assert {(x["bureau"], x["office"]), (x["poste"], x["post"])} <= lines


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--nbest 2 --explain", "only the best"),
        ("--nbest 2 --document", "room for one"),
        ("--nbest 2 --column 1", "room for one"),
        ("--document --tokenized", "--document splits"),
        ("--hard-swap --without reorderer", "needs the reorderer"),
        ("--max-segment 5 --without segmenter", "needs the segmenter"),
        ("--no-header", "add --column"),
        ("--column a --no-header", "give its number"),
        ("--column 0", "number from 1"),
        ("--column 1 --delimiter ab", "one character"),
        ("-o page.html", "add --explain"),
        ("a b --column 1", "several tables"),
        (".", "name a folder for its translations"),
        ("-o out/", "a pipe has no name"),
    ],
)
def test_senseless_options_are_refused(translate, tmp_path, arguments, message):
    outcome = translate(*arguments.split(), stdin=CAT)
    assert (outcome.code, outcome.out, list(tmp_path.iterdir())) == (1, "", [])
    assert message in outcome.err


def test_a_sentence_too_long_is_blamed_on_its_line(translate):
    err = translate("--document", stdin=f"{CAT} {CAT}\n\n{'mot ' * 5001}").err
    assert "standard input, line 3: it has over 5,000 words" in err


def test_the_summary_counts(translate):
    err = translate(stdin=f"{CAT}\n\nMarie voit Zorg.\n").err
    assert "1 file (2 sentences, 10 tokens)" in err and "1 token (10.0%), most often Zorg" in err
    assert translate(stdin=CAT).err == ""


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("The cat is in the house.", "looks English"),
        ("El gato duerme en casa porque hace mucho frío y no quiere salir hoy.", "never seen"),
        ("Le dÃ©putÃ© voit la maison.", "garbled"),
    ],
)
def test_other_languages_get_one_warning(translate, text, doubt):
    err = translate(stdin=f"{text}\n" * 200).err
    assert err.count("does not look French") == 1 and doubt in err
    assert "does not look French" in translate(stdin=text).err


def test_french_and_names_get_no_warning(toy_model, tmp_path):
    for lines in toy_pairs(20)[0], ["Ann Zorg", "Bob Smith 12"] * 20:
        (tmp_path / "in").write_text("\n".join(lines), "utf-8")
        with warnings.catch_warnings(action="error", category=SmtWarning):
            translate_files(tmp_path / "in", tmp_path / "out", Settings(model=toy_model))


@pytest.mark.parametrize(
    ("settings", "opening", "question", "answer"),
    [
        ({}, "", f"{CAT}\n", f"{HOUSE}\n"),
        ({"document": True}, "", f"{CAT}\n\n", f"{HOUSE}\n\n"),
        ({"column": "fr"}, "n;fr\n", f"1;{CAT}\n", f"1;{HOUSE}\n"),
    ],
)
def test_a_pipe_is_answered_before_it_closes(
    toy_model, monkeypatch, settings, opening, question, answer
):
    flushed, written = queue.Queue(), []
    out = SimpleNamespace(
        write=written.append, flush=lambda: flushed.put("".join(written)), isatty=bool, fileno=int
    )
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", 0) as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(sys, "stdout", out)
        arguments = "-", None, Settings(model=toy_model, **settings)
        thread = threading.Thread(target=translate_files, args=arguments)
        thread.start()
        pipe.write(opening.encode())
        for n in (1, 2):
            pipe.write(question.encode())
            while flushed.get(timeout=120) != opening + answer * n:
                pass
        pipe.close()
        thread.join()


def test_a_closed_pipe_stops_the_workers_quietly(toy_model, tmp_path, monkeypatch, recwarn):
    def flush():
        raise BrokenPipeError

    (tmp_path / "in").write_text(f"{CAT}\n" * 128)
    out = SimpleNamespace(write=len, flush=flush, isatty=bool, fileno=int)
    monkeypatch.setattr(sys, "stdout", out)
    with workers(2), suppress(BrokenPipeError):
        translate_files(tmp_path / "in", None, Settings(model=toy_model))
    gc.collect()
    assert not [each for each in recwarn if "tasks" in str(each.message)]


def test_a_big_file_has_two_workers_at_once(toy_model, tmp_path, monkeypatch):
    both, search = multiprocessing.Barrier(2, timeout=120), translating._search_batch

    def meet(lines, *rest):
        if len(lines) > 1 and lines[0][0] <= 2 * len(lines):
            both.wait()
        return search(lines, *rest)

    monkeypatch.setattr(translating, "_search_batch", meet)
    (tmp_path / "in").write_text(f"{CAT}\n" * 128)
    with workers(2):
        translate_files(tmp_path / "in", tmp_path / "out", Settings(model=toy_model))
    assert (tmp_path / "out").read_text() == f"{HOUSE}\n" * 128


def test_the_list_for_moses_differs_only_in_names_that_its_tuners_take_as_dense(translate):
    plain, moses = (
        translate("--nbest", 3, *more, stdin="le chat\n\n").out
        for more in ([], ["--format", "moses"])
    )
    assert " class_lm= " in plain and " ClassLm0= " in moses
    assert re.sub(r"\S+=", "", plain) == re.sub(r"\S+=", "", moses)
    for line in moses.splitlines():
        names = line.split("|||")[2].split()[::2]
        assert all(re.fullmatch("[A-Za-z][A-Za-z0-9]*=", name) for name in names)
        assert len(set(names)) == len(names) > 20
