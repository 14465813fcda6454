"""Rerank n-best lists by a pretrained causal language model: Berger's channel under a modern p(E).

    pip install ".[neural]"
    python examples/rerank_with_lm.py dev.fr dev.en test.fr test.en [--lm NAME_OR_FOLDER]

It chooses the model's weight on the first pair of files, and reports on the second.
"""

import argparse
import sys
import time

import numpy as np
import torch
from sacrebleu.metrics import BLEU
from transformers import AutoModelForCausalLM, AutoTokenizer

import smt
from smt.evaluate import score
from smt.text import read_line_pairs

WEIGHTS = 0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45, 0.7, 1.0
NODES = 512  # in one pass, which bounds the memory


class CausalLM:
    """ln p(E). The translations of a sentence share long prefixes, so it reads them as a tree."""

    name = "neural_lm"

    def __init__(self, name_or_folder):
        self.tokenizer = AutoTokenizer.from_pretrained(name_or_folder)
        self.model = AutoModelForCausalLM.from_pretrained(name_or_folder, dtype=torch.float32)
        self.start = self.tokenizer.bos_token_id
        if self.start is None:
            self.start = self.tokenizer.eos_token_id
        self.longest = getattr(self.model.config, "max_position_embeddings", sys.maxsize)
        rivals = ["The house is blue.", "The blue house is here."]
        apart = [self.log_probabilities([each])[0] for each in rivals]
        if not np.allclose(self.log_probabilities(rivals), apart, atol=0.01):
            raise smt.SmtError(f"{name_or_folder} cannot read a tree; try a GPT-2 or a Llama")

    def score_translations(self, translations):
        return self.log_probabilities([each.text for each in translations])

    def log_probabilities(self, texts):
        scores, batch, prefixes = [], [], {}
        for ids in self.tokenizer(texts, add_special_tokens=False)["input_ids"]:
            if len(ids) > self.longest:
                raise smt.SmtError(
                    f"the language model reads {self.longest} tokens; split the line"
                )
            if len(prefixes) > NODES:
                scores += self._read(batch, prefixes)
                batch, prefixes = [], {}
            batch.append(path := (self.start, *ids))
            for n in range(1, max(len(path), 2)):
                prefixes.setdefault(path[:n], len(prefixes))
        return scores + self._read(batch, prefixes)

    @torch.inference_mode()
    def _read(self, paths, prefixes):
        """Each prefix is one position of the input, which may attend only to its own prefixes."""
        mask = torch.full((len(prefixes), len(prefixes)), torch.finfo(torch.float32).min)
        for prefix, node in prefixes.items():
            if len(prefix) > 1:
                mask[node] = mask[prefixes[prefix[:-1]]]
            mask[node, node] = 0
        logits = self.model(
            input_ids=torch.tensor([[prefix[-1] for prefix in prefixes]]),
            position_ids=torch.tensor([[len(prefix) - 1 for prefix in prefixes]]),
            attention_mask=mask[None, None],
            use_cache=False,
        ).logits[0]
        log_p = logits.log_softmax(-1).numpy()
        return [sum(float(log_p[prefixes[p[:n]], p[n]]) for n in range(1, len(p))) for p in paths]


class Length:
    """A language model likes short sentences. This pays the words back."""

    name = "length"

    def score_translation(self, translation):
        return len(translation.english)


def choose_weights(lists, references):
    """The weight with the best BLEU, each with the bonus that keeps the text's length as it was."""
    bleu = BLEU(lowercase=True, references=[references])

    def chosen(weight, bonus):
        def total(t):
            return t.score + weight * t.features["neural_lm"] + bonus * t.features["length"]

        return [max(found, key=total) for found in lists]

    def length(weight, bonus):
        return sum(t.features["length"] for t in chosen(weight, bonus))

    tried, wanted = {}, length(0, 0)
    for weight in WEIGHTS:
        bonus = min(weight * np.arange(0, 8, 0.25), key=lambda b: abs(length(weight, b) - wanted))
        tried[weight, bonus] = bleu.corpus_score(
            [t.text for t in chosen(weight, bonus)], None
        ).score
        print(f"weight {weight:.2f}, bonus {bonus:.2f}: BLEU {tried[weight, bonus]:.2f} on dev")
    return dict(zip(("neural_lm", "length"), max(tried, key=tried.get), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name in "dev_fr", "dev_en", "test_fr", "test_en":
        parser.add_argument(name)
    parser.add_argument("--lm", default="distilbert/distilgpt2", help="a hub name, or a folder")
    parser.add_argument("--model", help="a model folder; the default is the bundled model")
    parser.add_argument("--preset", choices=["paper", "best"])
    parser.add_argument("--nbest", type=int, default=20)
    given = parser.parse_args()
    dev_french, dev_english = read_line_pairs(given.dev_fr, given.dev_en)
    french, english = read_line_pairs(given.test_fr, given.test_en)

    plain = smt.Translator(given.model, preset=given.preset)
    translator = smt.Translator(
        given.model,
        preset=given.preset,
        scorers=[CausalLM(given.lm), Length()],
        weights={"neural_lm": 0, "length": 0},
        rerank=given.nbest,
    )
    lists = list(translator.search(dev_french, given.nbest))
    translator.weights.update(choose_weights(lists, dev_english))

    lines, seconds = [], []
    for each in plain, translator:
        start = time.process_time()
        lines.append(list(each.translate_lines(french)))
        seconds.append((time.process_time() - start) / len(french))
    bleu = score(lines[1], english, lines[0], metrics=["bleu"], lowercase=True)["bleu"]
    gain = bleu.difference
    print(f"BLEU {bleu.value - gain.value:.2f} → {bleu.value:.2f} on the test set")
    print(f"Gain {gain.value:+.2f} ({gain.low:+.2f} to {gain.high:+.2f}), p = {gain.p_value:.3f}")
    print(f"CPU seconds a sentence: {seconds[0]:.3f} → {seconds[1]:.3f}")


if __name__ == "__main__":
    try:
        main()
    except (smt.SmtError, OSError) as error:
        sys.exit(f"error: {error}")
