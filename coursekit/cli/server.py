"""The command line of the Jupyter servers that `start` and `demo` run."""

import socket
from collections.abc import Mapping, Sequence

from coursekit.errors import CommandError

HOST = "127.0.0.1"


def validate_port(port: int | None) -> None:
    try:
        if port is not None:
            socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Port {port} is busy or not allowed. Choose another --port, or omit it.") from error


def build_server_arguments(
    app: str, defaults: Mapping[str, object], port: int | None, options: Sequence[str]
) -> list[str]:
    """Return the arguments of a server on the loopback interface. The user's `options` replace the `defaults`."""
    settings = {f"{app}.ip": HOST, **defaults} | ({} if port is None else {f"{app}.port": port})
    overridden = {option.partition("=")[0].rpartition(".")[2].lstrip("-").replace("-", "_") for option in options}
    kept = [f"--{name}={value}" for name, value in settings.items() if name.rpartition(".")[2] not in overridden]
    return [*kept, *options]
