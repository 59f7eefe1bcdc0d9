"""The `coursekit` command. Each subcommand has its own module."""

from coursekit.cli.parser import main

__all__ = ["main"]
