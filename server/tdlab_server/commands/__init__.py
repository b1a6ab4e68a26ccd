"""The subcommands of `tdlab`."""
