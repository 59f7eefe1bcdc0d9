"""`coursekit start`: update the student's copy of the notebooks, and open JupyterLab on it."""

from collections.abc import Sequence
from pathlib import Path

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyter_server.services.contents.manager import ContentsManager
from jupyterlab.labapp import LabApp

from coursekit._files import list_notebooks
from coursekit.cli.server import build_server_arguments, validate_port
from coursekit.cli.update import CHANGE_LOG, update_course


def start_course(directory: Path, port: int | None, options: Sequence[str]) -> None:
    validate_port(port)  # before anything is written
    directory = directory.resolve()
    first_file = CHANGE_LOG if update_course(directory) else list_notebooks()[0].name
    # Each class that a user's configuration can point at another directory is set, as the most specific one wins.
    classes = ["ServerApp", *(cls.__name__ for cls in AsyncLargeFileManager.mro() if issubclass(cls, ContentsManager))]
    defaults = {
        **{f"{name}.{trait}": directory for name in classes for trait in ("root_dir", "preferred_dir")},
        "ServerApp.answer_yes": True,  # one Ctrl-C stops it
        "ServerApp.allow_root": True,  # containers have no other user; the token still guards the server
        "LabApp.default_url": f"/lab/tree/{first_file}",
        "LabApp.extension_manager": "readonly",  # the default one goes online
    }
    print("Press Ctrl-C here to stop JupyterLab.", flush=True)
    LabApp.launch_instance(build_server_arguments("ServerApp", defaults, port, options))
