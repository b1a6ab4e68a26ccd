"""The `tdlab` command."""

import click

from tdlab_server.commands.lessons import export, prepare
from tdlab_server.commands.run import run
from tdlab_server.commands.serve import serve
from tdlab_server.commands.sweep import sweep


class _ServesByDefault(click.Group):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        own = {"--version", *context.help_option_names}
        if not arguments or (arguments[0].startswith("-") and arguments[0] not in own):
            arguments = ["serve", *arguments]
        return super().parse_args(context, arguments)


@click.group(cls=_ServesByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tdlab")
def main() -> None:
    """Watch reinforcement learning happen. With no command, this is `tdlab serve`."""


main.add_command(serve)
main.add_command(run)
main.add_command(sweep)
main.add_command(prepare)
main.add_command(export)
