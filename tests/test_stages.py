"""Data flows one way: a stage imports only from those before it."""

import ast
from pathlib import Path

import prososeg

PACKAGE = Path(prososeg.__file__).parent
STAGES = [
    *("errors", "cores", "files", "progress", "jit", "odds", "workers"),
    *("transcript", "metrics", "audio", "inputs", "speakers", "extraction", "models"),
    *("segmentation", "outputs", "study", "batch", "api", "__init__", "cli", "__main__"),
]


def imported_stages(path):
    """The stages that a file imports anywhere, even inside a function."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for package, stage, *_ in (f"{name}.".split(".") for name in names):
            if package == "prososeg":
                yield stage if stage in STAGES else "__init__"


def test_no_stage_imports_a_later_one():
    own = {path: path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")}
    assert set(own.values()) == set(STAGES)
    backward = [
        f"{path.relative_to(PACKAGE)} imports {other}"
        for path, stage in own.items()
        for other in imported_stages(path)
        if STAGES.index(other) > STAGES.index(stage)
    ]
    assert backward == []
