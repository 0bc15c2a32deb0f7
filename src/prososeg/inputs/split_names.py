"""How corpora name their training, development and test parts."""

import re
from collections import Counter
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
    counts: Counter[str | None] = Counter()
    for cell, count in Counter(cells).items():
        counts[split_name(cell)] += count
    return len(counts) > 1 and 2 * sum(counts[name] for name in SPLITS) > counts.total() - counts[None]


def splits_of_paths(paths: Iterable[str]) -> list[str | None]:
    """The split that each path's folders name, as in `test/a` or `en/train-clean/a`.

    One such name may be chance, so it must be just "train" or "test". Beside a folder for training,
    any other is a split of its own, and is not learnt.
    """
    folders = [PurePosixPath(path.lower()).parent.parts for path in paths]
    splits = [_first_of((split_name(re.split("[-_]", name)[0]) for name in own), SPLITS) for own in folders]
    if len({*splits} - {None}) < 2:
        splits = [_first_of(own, ("train", "test")) for own in folders]
    if len({*splits}) < 2:
        return [None] * len(splits)
    others = ["/".join(own) if "train" in splits else None for own in folders]
    return [split or other or None for split, other in zip(splits, others, strict=True)]


def _first_of(names: Iterable[str | None], wanted: tuple[str, ...]) -> str | None:
    return next((name for name in names if name in wanted), None)
