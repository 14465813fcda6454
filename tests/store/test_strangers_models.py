"""A model with valid checksums and wrong values works or is refused, and does nothing else.

To try every damage, and see a kernel leave its arrays even where that would not crash:

    SMT_FUZZ_ALL=1 NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) pytest THIS_FILE
"""

import json
import os
import random
import traceback
import zipfile
from contextlib import suppress
from functools import cache

import numpy as np
import pytest

from smt import ModelError, SmtError, Translator, workers
from smt.store import ModelFolder, Part, from_json, npz, write_model
from smt.training.exporting import export

TEXT = ["M. Côté ne voit pas le taux d'intérêt de Xyz à Paris, mais le chat aime 2 livres bleus."]
ODD_JSON = [None, -1, 10**30, 1e300, "x", [], {}, [[0]], ["x"], {"x": None}]


def odd_json(value):
    """The value with itself, or one thing inside it, replaced."""
    yield from ODD_JSON
    if isinstance(value, dict):
        for key in list(value)[:6]:
            yield {k: v for k, v in value.items() if k != key}
            yield from ({**value, key: odd} for odd in odd_json(value[key]))
    elif isinstance(value, list) and value:
        yield from ([odd, *value[1:]] for odd in odd_json(value[0]))


def damages(array):
    with suppress(ValueError):
        yield from map(from_json, odd_json(json.loads(array.tobytes())))
        return
    yield from (array[:0], array[:1], array[:-1], np.concatenate([array, array[-1:]]), array[::-1])
    if array.dtype == np.uint8 and array.tobytes().endswith(b"\n"):  # a list of strings
        for word in (b"", b"x", b" \r"):
            yield np.frombuffer((word + b"\n") * array.tobytes().count(b"\n"), np.uint8)
    if array.ndim > 1:
        yield from (array[..., :0], array[..., :-1], array[..., ::-1])
    if array.size and array.dtype.kind != "b":
        limits = np.finfo(array.dtype) if array.dtype.kind == "f" else np.iinfo(array.dtype)
        beyond = min(array.max().item() + 1, limits.max)
        for value in (0, 1, max(-1, limits.min), array.max(), beyond, limits.min, limits.max):
            inside = array.copy()
            inside.flat[1:-1] = value
            yield from (inside, np.full_like(array, value))
        yield np.random.default_rng(0).permuted(array, axis=0)


def use(model, part):
    """All that reads this part."""
    paper_only, exported = ("channel", "segmenter"), {"lm": "arpa", "channel": "lexicon"}
    translator = Translator(model, preset="paper" if part in paper_only else "best", beam=3)
    (found,) = translator.search(TEXT, nbest=2)
    if part in ("channel", "word_models", "french", "english"):
        str(translator.explain(found[0]))
        translator.inspect("in")
    if part in ("lm", "channel", "phrases", "lexicon"):
        export(model, exported.get(part, "phrases"), os.devnull)


def sampled(cases, size):
    return cases if os.environ.get("SMT_FUZZ_ALL") else random.Random(0).sample(cases, size)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_wrong_arrays(toy_model, monkeypatch):
    folder = ModelFolder(toy_model)
    sound = {name: folder.part(name)._arrays for name in folder.names}
    arrays = [(part, name) for part in sound for name in sound[part]]
    cases = [(p, name, n) for p, name in arrays for n, _ in enumerate(damages(sound[p][name]))]
    damaged = cache(lambda part, name: list(damages(sound[part][name])))
    crashes, refused = [], 0
    for part, name, n in sampled(cases, 60):
        parts = {**sound, part: {**sound[part], name: damaged(part, name)[n].copy()}}
        monkeypatch.setattr(ModelFolder, "part", lambda _, each, parts=parts: Part(parts[each]))
        try:
            with workers(1):
                use(toy_model, part)
        except SmtError:
            refused += 1
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            crashes.append(f"{part} {name} {n}: {error!r} at {place.filename}:{place.lineno}")
    assert not crashes, "\n".join(crashes)
    assert refused


def test_a_wrong_manifest(toy_model, tmp_path):
    folder = ModelFolder(toy_model)
    info = {"weights": {"best": {"lm": 1.0}}, "settings": {"order": 5}}
    write_model(tmp_path / "m", {name: folder.file(name) for name in folder.names}, info)
    file = tmp_path / "m/model.json"
    for manifest in sampled(list(odd_json(json.loads(file.read_text()))), 40):
        file.write_text(json.dumps(manifest))
        with suppress(ModelError):
            use(tmp_path / "m", "")


@pytest.mark.parametrize("packed", [False, True])
def test_wrong_bytes(tmp_path, packed):
    npz.write_npz(tmp_path / "sound", {"x": np.arange(3)}, packed)
    sound = (tmp_path / "sound").read_bytes()
    for place in range(len(sound)):
        content = bytearray(sound)
        content[place] ^= 1 << place % 8
        (tmp_path / f"{place}").write_bytes(content)
        write_model(tmp_path / "m", {"p": tmp_path / f"{place}"})
        with suppress(ModelError):
            ModelFolder(tmp_path / "m").part("p")


def test_a_packed_part_may_expand_only_so_far(tmp_path, monkeypatch):
    monkeypatch.setattr(npz, "ALWAYS_UNPACKED", 10_000)
    write_model(tmp_path / "m", {"p": {"x": np.zeros(100_000)}}, packed=True)
    with pytest.raises(ModelError, match="over 200 times"):
        ModelFolder(tmp_path / "m").part("p")
    with zipfile.ZipFile(tmp_path / "p", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("x.npy", b"")
    write_model(tmp_path / "m", {"p": tmp_path / "p"})
    with pytest.raises(ModelError, match="unknown way"):
        ModelFolder(tmp_path / "m").part("p")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_links_out_of_the_folder_are_not_followed(tmp_path):
    model, outside = tmp_path / "m", tmp_path / "outside"
    write_model(model, {"p": {"x": np.arange(3)}})
    (model / "p.npz").rename(outside)
    for name in ("p.npz", "notes.txt"):
        (model / name).symlink_to(outside)
    with pytest.raises(ModelError, match="link to another folder"):
        ModelFolder(model).part("p")
    write_model(model, {})
    assert (model / "notes.txt").is_symlink()
