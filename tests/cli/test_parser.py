import socket
import subprocess
import sys
from importlib.metadata import version

import pytest
from jupyterlab.labapp import LabApp

from coursekit import cli
from coursekit._files import list_notebooks


@pytest.mark.parametrize(
    "arguments",
    [
        ["--ip", "localhost", "here"],
        ["--no-browser", "here", "--ip=localhost"],
        ["--ip=localhost", "--core-mode", "here"],
    ],
)
def test_jupyter_options_are_passed_on_and_replace_the_defaults(arguments, monkeypatch, tmp_path):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    cli.main(["start", *arguments])
    assert [argument for argument in launched if "ip=" in argument[:15]] == ["--ip=localhost"]
    assert (tmp_path / "here" / list_notebooks()[0].name).exists()


def test_user_errors_give_a_message(tmp_path, capsys, run_failing):
    (tmp_path / "file").touch()
    for command in ("start", "solutions"):
        assert "Choose a directory that you can write to" in run_failing(command, tmp_path / "file" / "inside")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for command in (["start", tmp_path], ["demo"]):
            assert "is busy" in run_failing(*command, "--port", busy.getsockname()[1])
    assert "Did you mean 'cochran'" in run_failing("demo", "cochrane")
    assert run_failing("--version") == run_failing("--help") == 0
    assert f"coursekit {version('coursekit')}" in capsys.readouterr().out


def test_models_and_simulations_import_no_plotting_library():
    fits = "ck.ols(*ck.Experiment().sample(), False); ck.lasso(*ck.FactorModel().sample())"
    code = f"import sys, coursekit as ck; {fits}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.decode().split()
    assert "coursekit.models.linear" in loaded and not {"matplotlib", "ipywidgets"} & set(loaded)
