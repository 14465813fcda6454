"""Refuse an option that takes one file or text, if it is given twice. Typer would keep the last."""

from typing import Any

from smt.cli.help import GroupedCommand

_GIVEN_ONCE = "path", "str", "text"  # a later number or choice may override, as in an alias


class Command(GroupedCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option in () if ctx.resilient_parsing else given:  # a shell is only completing
            if option.type.name in _GIVEN_ONCE and not option.multiple and given.count(option) > 1:
                ctx.fail(f"{option.opts[0]} takes one value, and was repeated; give it once.")
        return super().parse_args(ctx, args)
