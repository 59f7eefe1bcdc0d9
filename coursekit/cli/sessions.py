"""The notebooks that are open in a running JupyterLab, whose next save would undo a change to their file."""

import json
import urllib.request
from pathlib import Path
from urllib.error import HTTPError

lazy from jupyter_server.serverapp import list_running_servers

TIMEOUT_SECONDS = 2


def is_open(path: Path) -> bool:
    """Return whether one of this user's Jupyter servers has a session for `path`, or serves it and will not say."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the token must not reach a proxy
    for server in list_running_servers():
        if path.resolve().is_relative_to(root := Path(server["root_dir"]).resolve()) and not server.get("sock"):
            request = urllib.request.Request(
                f"{server['url']}api/sessions", headers={"Authorization": f"token {server['token']}"}
            )
            try:
                with opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                    if any((root / session["path"]).resolve() == path.resolve() for session in json.load(response)):
                        return True
            except HTTPError, TimeoutError:
                return True
            except OSError, ValueError:  # a stale record of a server that has stopped
                continue
    return False
