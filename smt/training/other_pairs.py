"""How training differs for a pair other than French-English."""

from smt.base import progress
from smt.base.errors import warn
from smt.casing import Capitalizer
from smt.french import Reorderer, Tagger
from smt.french.class_tags import ClassTags
from smt.french.order import OrderModel
from smt.languages.record import has_rules
from smt.text.corpus import Corpus, is_cased
from smt.text.language import FR_EN, Languages, is_unspaced, language_name

_FEWEST_TOKENS = 4  # in the mean line of a text that has been cut into words


def parts_left_out(pair: Languages, has_tagger: bool, target: Corpus) -> set[type]:
    kinds: set[type] = {ClassTags if has_tagger else Tagger}
    if pair.source != "fr":
        kinds |= {Reorderer, OrderModel}  # for French noun phrases
    if pair != FR_EN and not is_cased(target):
        kinds.add(Capitalizer)
    return kinds


def tell_of_rules(pair: Languages, source: Corpus, target: Corpus, tokenized: bool) -> None:
    for code, text in dict(zip(pair, (source, target), strict=True)).items():
        name = language_name(code)
        if is_unspaced(code) and text.lengths.mean() < _FEWEST_TOKENS:
            warn(
                f"{name} has no spaces between words; cut the text into words, and use --tokenized"
            )
        elif not (has_rules(code) or tokenized):
            name = name if name != code else f"The unknown language {code!r}"
            progress.say(f"{name} has no rules of its own, and gets the plain ones")
