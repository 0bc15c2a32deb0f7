import inspect
import io
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import prososeg
from prososeg import jit


def test_the_word_model_leaves_nothing_in_the_home_folder(tmp_path):
    """ONNX Runtime's telemetry, when it is on, writes an identifier there."""
    unset = ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    code = "import prososeg; prososeg.load_model('default')"
    subprocess.run([sys.executable, "-c", code], env=environment | {"HOME": str(tmp_path)}, check=True)
    assert [path for path in tmp_path.rglob("*") if "onnx" in str(path.relative_to(tmp_path)).lower()] == []


def test_signatures_can_be_read_though_some_types_are_not_imported():
    functions = filter(inspect.isfunction, (getattr(prososeg, name) for name in prososeg.__all__))
    signatures = {function.__name__: inspect.signature(function) for function in functions}
    assert "audio" in signatures["features"].parameters


def test_compiling_with_nowhere_to_keep_it_is_not_called_a_first_run(caplog):
    def add_one(number):
        return number + 1

    add_one.__module__ = "prososeg.jit"
    with numba.core.event.install_listener("numba:compile", jit._Announcer()):
        assert numba.njit(add_one)(1) == 2
    assert "NUMBA_CACHE_DIR" in caplog.text
    assert "first run" not in caplog.text


@pytest.mark.parametrize(("pattern", "size"), [("*.nbi", 0), ("*.nbc", 100)])
def test_a_damaged_cache_is_made_anew(tmp_path, monkeypatch, pattern, size):
    def add_one(number):
        return number + 1

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    jit.kernel(add_one)(1)
    os.truncate(next(tmp_path.rglob(pattern)), size)
    assert jit.kernel(add_one)(1) == 2
    assert (again := jit.kernel(add_one))(1) == 2
    assert again.stats.cache_hits


@pytest.mark.parametrize("has_home", [False, True])
def test_what_was_compiled_in_an_installation_serves_when_it_is_read_only(tmp_path, monkeypatch, has_home):
    def refuse(dir):
        if not (has_home and "home" in Path(dir).relative_to(tmp_path).parts):
            raise PermissionError
        return io.BytesIO()

    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    (tmp_path / "installed.py").write_text("def add_one(number):\n    return number + 1\n")
    add_one = runpy.run_path(str(tmp_path / "installed.py"))["add_one"]
    jit.kernel(add_one)(1)
    monkeypatch.setattr("tempfile.TemporaryFile", refuse)  # Numba's probe; root may write anywhere
    assert (again := jit.kernel(add_one))(1) == 2
    assert again.stats.cache_hits


def test_threads_that_start_at_once_share_one_model():
    code = """
from concurrent.futures import ThreadPoolExecutor
from prososeg import load_model
print(len(set(map(id, list(ThreadPoolExecutor(4).map(load_model, ["default"] * 4))))))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1\n"
