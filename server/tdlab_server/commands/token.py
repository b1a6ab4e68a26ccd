"""The owner's token."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

import click

_SHORT = 16


def owner_token(data_dir: Path, is_needed: bool) -> tuple[str | None, bool]:
    """Return it, and whether the operator gave it. One that is made outlasts a restart."""
    if given := os.environ.get("TDLAB_TOKEN", "").strip():
        if not re.fullmatch(r"[!-~]+", given):
            cause = "TDLAB_TOKEN has a space or a character that a header cannot carry."
            raise click.ClickException(f"{cause} Use ASCII letters, digits and signs.")
        if len(given) < _SHORT:
            click.echo(f"TDLAB_TOKEN could be guessed. Use {_SHORT} characters or more.", err=True)
        return given, True
    if not is_needed:
        return None, False
    file = data_dir / "owner-token"
    with suppress(FileNotFoundError):
        if token := file.read_text(encoding="utf-8").strip():
            return token, False
    token = secrets.token_urlsafe(24)
    file.touch(mode=0o600)
    file.write_text(token, encoding="utf-8")
    return token, False
