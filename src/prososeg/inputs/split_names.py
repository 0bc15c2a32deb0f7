"""How corpora name their training, development and test parts."""

import os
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
    del counts[None]
    is_mostly_splits = 2 * sum(counts[name] for name in SPLITS) > counts.total()
    return is_mostly_splits and len(counts) > 1 and ("train" in counts or {"dev", "test"} <= counts.keys())


def splits_of_paths(paths: Iterable[str]) -> list[str | None]:
    """The split that each path's folders name, as in `test/a` or `en/train-clean/a`.

    One such name may be chance, so it must be just "train" or "test". Beside a folder for training,
    any other is a split of its own, and is not learnt.
    """
    folders = [PurePosixPath(path.lower()).parent.parts for path in paths]
    shared = len(os.path.commonprefix(folders))  # noqa: RUF071
    folders = [own[shared:] for own in folders]
    splits = [
        _last_of(SPLITS, map(split_name, own))
        or _last_of(SPLITS, (split_name(re.split("[-_]", n)[0]) for n in own))
        for own in folders
    ]
    if len({*splits} - {None}) < 2:
        splits = [_last_of(("train", "test"), own) for own in folders]
    if len({*splits}) < 2:
        return [None] * len(splits)
    others = ["/".join(own) if "train" in splits else None for own in folders]
    return [split or other or None for split, other in zip(splits, others, strict=True)]


def _last_of(splits: tuple[str, ...], names: Iterable[str | None]) -> str | None:
    """Where a path names two splits, the one that is held out counts."""
    return max({*splits}.intersection(names), key=splits.index, default=None)
