"""How corpora name their training, development and test parts."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from prososeg.inputs.delimited import filled

SPLITS = ("train", "dev", "test")
_OTHER_NAMES = {
    "training": "train",
    "testing": "test",
    **dict.fromkeys(["development", "validation", "valid", "val"], "dev"),
}


def split_name(cell: str) -> str | None:
    """The usual name of a split, such as "dev" for "Validation"; None for an empty cell."""
    name = filled(cell.lower())
    return name and _OTHER_NAMES.get(name, name)


def holds_splits(cells: Iterable[str]) -> bool:
    """Whether a column, whatever its header, divides the rows into splits."""
    return len({*map(split_name, cells)} & {*SPLITS}) > 1


def splits_of_paths(paths: Iterable[str]) -> list[str | None]:
    """The split that each path's folders name, unless that is the same for all."""
    folders = (map(split_name, PurePosixPath(path).parent.parts) for path in paths)
    splits = [next((name for name in names if name in SPLITS), None) for names in folders]
    return splits if len({*splits}) > 1 else [None] * len(splits)
