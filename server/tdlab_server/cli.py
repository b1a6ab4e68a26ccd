"""The `tdlab` command."""

import click

from tdlab_server.commands.run import run
from tdlab_server.commands.serve import serve


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tdlab")
@click.pass_context
def main(context: click.Context) -> None:
    """Watch reinforcement learning happen. With no command, this opens the app."""
    if context.invoked_subcommand is None:
        serve.main([], standalone_mode=False)


main.add_command(serve)
main.add_command(run)
