import inspect
import os
import subprocess
import sys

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
