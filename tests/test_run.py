import os
import runpy
import shutil
import subprocess
import venv
from types import SimpleNamespace

import pytest

from tests.harness import ROOT


@pytest.fixture
def run(tmp_path):
    """run.py in a small clone, whose .venv is as pip leaves it. `.ci/check-installs` runs pip itself."""
    clone = tmp_path / "José Á"
    for package in ("client", "protocol", "server"):
        (clone / package).mkdir(parents=True)
        (clone / package / "__init__.py").touch()
    run = SimpleNamespace(**runpy.run_path(shutil.copy(ROOT / "run.py", clone)))
    venv.create(run.VENV, symlinks=os.name != "nt")
    (run.site,) = run.VENV.rglob("site-packages")
    for package in ("pip", "library"):
        (run.site / package).mkdir()
        (run.site / package / "__init__.py").touch()
    (run.site / "_editable_impl_flip_dice.pth").write_text(str(clone), "utf-8")
    run.remove_path_file()
    run.link_packages()
    run.list_contents()
    return run


def test_the_source_is_found_without_a_path_file_and_an_edit_takes_effect(run):
    (run.HERE / "server" / "edited.py").write_text("import protocol; print(protocol.__path__ != [])")

    said = subprocess.check_output([run.SCRIPTS / "python", "-I", "-m", "server.edited"], text=True)

    assert said == "True\n"
    assert not list(run.site.glob("*.pth"))


@pytest.mark.parametrize("lost", ["library/__init__.py", "server.py", "pip/__init__.py"])
def test_a_venv_that_has_lost_a_module_is_broken(run, lost):
    assert run.is_whole()
    (run.site / lost).unlink()
    assert not run.is_whole()


def test_a_venv_whose_python_has_gone_is_broken(run):
    for python in run.SCRIPTS.glob("python*"):
        python.unlink()

    assert not run.is_whole()
