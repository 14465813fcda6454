"""`smt inspect`."""

from typing import Annotated

from typer import Argument, Option, Typer

from smt.api.translator import Translator
from smt.base.errors import warn_if_idle
from smt.cli import options
from smt.cli.files import check_model
from smt.store.kinds import TRANSLATION

TOP = 20

app = Typer()


@app.command()
def inspect(
    word: Annotated[str, Argument(metavar="WORD", help="An English word.")],
    model: options.Model = None,
    top: Annotated[
        int | None,
        Option(min=0, help=f"How many features to print; --json has all. [default: {TOP}]"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show an English word's translations, fertility and context features.

    Example: smt inspect in
    """
    check_model(model, TRANSLATION)
    report = Translator(model, preset="paper", without=["capitalizer"]).inspect(word)
    if as_json:
        warn_if_idle("--top", top, "--json has all the features")
        features = [feature._asdict() for feature in report.features]
        options.print_json({**vars(report), "features": features})
        return
    print(f"Translations t(f | {report.word})")
    for french, t in report.translations.items():
        print(f"  {t:.4f}  {french}")
    print(f"\nFertility n(φ | {report.word})")
    for phi, n in enumerate(report.fertility):
        if n >= 0.0005:
            print(f"  {n:.4f}  {phi}")
    if not report.features:
        print("\nNo context features: the word is too rare, or context does not help.")
        return
    print(f"\nContext features in order of selection ({len(report.features):,} in all)")
    print(f"  {'Gain, bits':>10}  {'Weight':>6}  {'French':<16}English context")
    for each in report.features[: TOP if top is None else top]:
        print(f"  {each.gain:10.4f}  {each.weight:+6.2f}  {each.french:<15} {each.condition}")
