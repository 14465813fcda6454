"""One open model, with a translator for each preset that it holds."""

from collections.abc import Mapping

from smt.api.translator import Translator
from smt.base.errors import check_choice, warn
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.language import spelling_of
from smt.translate.models import Models

# A sentence with a number and an unknown word, since their code is loaded on first use.
_WARM_UP = "Le ministre ne zorglubait pas deux taux de 3 %."


class Engine:
    def __init__(
        self,
        model: FilePath | None,
        preset: str | None,
        glossary: Mapping[str, str] | None,
        tm: FilePath | None = None,
        spelling: str | None = None,
    ) -> None:
        models = Models(ModelFolder(BUNDLED if model is None else model))
        self.languages, self._spelling = models.languages, spelling
        data = models.folder.info.get("data")  # not `user_text`, which 1.1.0 could leave out
        if isinstance(data, dict) and "adaptations" in data:
            warn(f"{model} holds your text, and whoever can use this server can draw it out")
        default = Translator(models, preset=preset, glossary=glossary, tm=tm, spelling=spelling)
        self.learn = default.learn if tm else None
        self.detect = default.detector.detect
        self.preset, self._translators = default.preset, {default.preset: default}
        self.presets = ["best", "paper"] if "phrases" in models.folder else ["paper"]
        for name in set(self.presets) - {self.preset}:
            self._translators[name] = Translator(
                models, preset=name, glossary=glossary, tm=default.memory
            )
        for translator in self._translators.values():  # so that no request waits for the compiler
            ((best, *_),) = translator.search([_WARM_UP], 2)
            translator.explain(best)

    def translator(self, preset: str | None, target: str | None = None) -> Translator:
        """`target` is a request's language tag, which may name a spelling."""
        check_choice("preset", preset or self.preset, self.presets)
        translator = self._translators[preset or self.preset]
        return translator.with_spelling(spelling_of(target) or self._spelling)
