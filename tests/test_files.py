import errno
import os
from unittest.mock import Mock

import pytest

from prososeg.errors import InputError
from prososeg.files import check_output, refuse_pipe, replacing, write_text


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "notes.txt").touch(0o600)
    write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_full_disk_is_reported_by_name_and_the_old_file_stays(tmp_path):
    (path := tmp_path / "notes.txt").write_text("old")
    with pytest.raises(InputError, match=r"notes\.txt: cannot be written \(No space"), replacing(path):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_another_files_fault_keeps_its_name(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"), replacing(tmp_path / "notes.txt"):
        (tmp_path / "absent").read_text()


@pytest.mark.parametrize("refused", ["touch", "open"])
def test_a_file_that_cannot_be_replaced_is_refused_before_the_work(tmp_path, monkeypatch, refused):
    (path := tmp_path / "notes.txt").write_text("old")
    check_output(path, [])
    with monkeypatch.context() as denied:  # root may write anywhere
        denied.setattr(type(path), refused, Mock(side_effect=PermissionError(errno.EACCES, "Denied")))
        with pytest.raises(InputError, match=r"notes\.txt: cannot be written \(Denied"):
            check_output(path, [])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="only once"):
        refuse_pipe(tmp_path / "pipe")
