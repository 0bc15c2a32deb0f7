import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_feature_cache(tmp_path_factory):
    os.environ["PROSOSEG_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def asr_model():
    if not os.environ.get("PROSOSEG_TEST_ASR_MODEL"):
        pytest.skip("set PROSOSEG_TEST_ASR_MODEL to openai/whisper-tiny converted for faster-whisper")
    return os.environ["PROSOSEG_TEST_ASR_MODEL"]


@pytest.fixture(scope="session")
def shared():
    """The folder of real speech and other tools' files, which is not part of the repository."""
    if not SHARED.is_dir():
        pytest.skip("needs the corpus in ../shared")
    return SHARED


@pytest.fixture
def saved(tmp_path):
    def save(text, name="talk", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
