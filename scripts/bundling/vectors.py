"""Word vectors from a pretrained sentence encoder, which puts French and English in one space.

Only this step of the build needs `pip install torch transformers`.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

from smt.text.lines import write_lines

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # Apache 2.0
_BATCH = 256


def write_vectors(words: Iterable[str], path: Path) -> None:
    """In word2vec's text format. A word's vector is the mean of the encoder's last layer."""
    lines = [f"{word} {' '.join(f'{x:.3f}' for x in own)}" for word, own in _encoded(words)]
    write_lines(path, [f"{len(lines)} {lines[0].count(' ')}", *lines])


def _encoded(words: Iterable[str]) -> Iterator[tuple[str, list[float]]]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    words = sorted(words)
    pieces = dict(zip(words, tokenizer(words)["input_ids"], strict=True))
    words.sort(key=lambda word: len(pieces[word]))
    for _, alike in groupby(words, lambda word: len(pieces[word])):  # so none needs padding
        while batch := list(islice(alike, _BATCH)):
            with torch.inference_mode():
                layer = encoder(torch.tensor([pieces[word] for word in batch])).last_hidden_state
            yield from zip(batch, layer.mean(dim=1).tolist(), strict=True)
