"""The reader of versioned files."""

import json
from pathlib import Path

import pytest

from gfcore.core.errors import FileError
from gfcore.core.files import read_bytes
from gfcore.core.formats import FileFormat

NOTE = FileFormat(
    "note",
    "note",
    migrations=(
        lambda record: record | {"lines": [record["text"]]},
        lambda record: record | {"pages": [record["lines"]]},
    ),
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("version", "body"), [(1, {"text": "a"}), (2, {"lines": ["a"]}), (3, {"pages": [["a"]]})])
def test_every_version_reads_as_the_latest(tmp_path, version, body, encoding):
    (path := tmp_path / "note").write_text(json.dumps({"format": "note", "version": version, **body}), encoding)
    assert NOTE.load(path, lambda record: (record["version"], record["pages"])) == (3, [["a"]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a note"),
        ('{"format": "run", "version": 1}', "not a note"),
        ('{"format": "note", "version": 0}', "version must be"),
        ('{"format": "note", "version": 4}', "version 4 is newer"),
        ('{"format": "note", "version": 1}', "it has no 'text'"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(tmp_path, content, cause):
    (path := tmp_path / "bad.json").write_text(content)
    with pytest.raises(FileError, match=f"bad.json: .*{cause}"):
        NOTE.load(path, dict)


def test_a_file_over_the_limit_is_refused(tmp_path):
    (path := tmp_path / "long").write_bytes(b"12345")
    assert read_bytes(path, 5) == b"12345"
    with pytest.raises(FileError, match="limit"):
        read_bytes(path, 4)


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs a device that never ends")
def test_an_endless_device_is_refused():
    with pytest.raises(FileError, match="limit of 64 MB"):
        NOTE.load("/dev/zero", dict)
