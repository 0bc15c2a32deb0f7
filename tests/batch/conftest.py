import shutil

import pytest
from scripted import EXAMPLE


@pytest.fixture
def archive(tmp_path):
    """Make copies of the example, with its words beside each, under the names given."""

    def make(*stems):
        for stem in stems:
            target = tmp_path / "in" / stem
            target.parent.mkdir(parents=True, exist_ok=True)
            for suffix in (".opus", ".json"):
                shutil.copy(EXAMPLE / f"talk{suffix}", target.with_suffix(suffix))
        return tmp_path / "in"

    return make
