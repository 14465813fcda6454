"""Print the options of a long command under headings."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand

_MOST_UNGROUPED = 12  # options
_OWN = "Options"  # the heading of any option that is not listed here
_HEADINGS = {
    "Model": "model reuse retrain tagger links arpa save",
    "Input": "fr en languages source target pairs columns extra-en input-format document column "
    "delimiter no-header tokenized tokenization encoding",
    "Held-out text": "dev-fr dev-en dev-source dev-target dev-pairs withheld gold gold-start",
    "Output": "output force format nbest explain review draw line json",
    _OWN: "",
    "Filters": "max-length keep-all-pairs keep-all-phrases min-count seen-only",
    "Search": "beam window weight untuned hard-swap max-segment",
    "Running": "jobs cluster memory seed help",
}
_HEADING_OF = {f"--{flag}": name for name, flags in _HEADINGS.items() for flag in flags.split()}


class GroupedCommand(TyperCommand):
    """Typer groups options only in its boxed style, which also boxes every error."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        if len(self.params) <= _MOST_UNGROUPED:
            return super().format_options(ctx, formatter)
        rows = defaultdict(list)
        for parameter in self.get_params(ctx):
            heading = next(filter(None, map(_HEADING_OF.get, parameter.opts)), _OWN)
            if row := parameter.get_help_record(ctx):
                rows[heading if parameter.param_type_name == "option" else "Arguments"].append(row)
        for heading in filter(rows.get, ["Arguments", *_HEADINGS]):
            with formatter.section(heading):
                formatter.write_dl(rows[heading])
