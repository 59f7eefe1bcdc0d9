"""`coursekit demo`: the gallery of widgets, served by Voilà with no code cells."""

import html
import tempfile
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import nbformat
from tornado.ioloop import PeriodicCallback
from voila.app import Voila

from coursekit._formatting import suggest_name
from coursekit.cli.notebooks import NOTEBOOK_METADATA
from coursekit.cli.server import build_server_arguments, validate_port
from coursekit.errors import CommandError
lazy import coursekit.widgets as widgets


class GalleryApp(Voila):
    def listen(self) -> None:
        # On Windows, a signal does not wake an idle event loop, so Ctrl-C would wait for the next request.
        PeriodicCallback(lambda: None, 500).start()
        super().listen()

    def launch_browser(self) -> None:
        """Open the gallery with its token, which Voilà omits. A private file keeps it out of the process list."""
        url = html.escape(f"{self.connection_url}?token={self.identity_provider.token}")
        redirect = Path(self.connection_dir, "open.html")
        redirect.write_text(f'<meta http-equiv="refresh" content="0;url={url}"><a href="{url}">Continue</a>', "utf-8")
        with suppress(webbrowser.Error):  # the log shows the address
            threading.Thread(target=webbrowser.get(self.browser or None).open, args=[redirect.as_uri()]).start()


def serve_gallery(name: str | None, port: int | None, options: Sequence[str]) -> None:
    if name is not None and name not in (names := [known for known in dir(widgets) if known != "catalog"]):
        raise CommandError(f"There is no widget {name!r}. {suggest_name(name, names)}")
    validate_port(port)
    defaults = {"VoilaConfiguration.template": "coursekit", "VoilaConfiguration.show_tracebacks": True}
    arguments = build_server_arguments("Voila", defaults | {"Voila.auto_token": True}, port, options)
    cell = nbformat.v4.new_code_cell(f"from coursekit.widgets.gallery import Gallery\n\nGallery({name!r})")
    with tempfile.TemporaryDirectory() as directory:  # Voilà serves the notebook's directory, so it gets an empty one
        path = Path(directory, "Regression.ipynb")
        nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=NOTEBOOK_METADATA), path)
        print("Press Ctrl-C here to stop the gallery.", flush=True)
        GalleryApp.launch_instance([str(path), *arguments])
