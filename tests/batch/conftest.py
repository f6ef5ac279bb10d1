import pytest

import talkturn
from talkturn.batch.analyzer import Analyzer
from talkturn.cli import main


@pytest.fixture(scope="session")
def plain_pipeline(tmp_path_factory):
    """A pipeline that loads quickly, for the tests that are about files."""
    path = tmp_path_factory.mktemp("pipeline")
    talkturn.blank().to_disk(path)
    return path


@pytest.fixture
def visits(tmp_path):
    folder = tmp_path / "visits"
    folder.mkdir()
    for number in range(5):
        (folder / f"v{number}.txt").write_text(f"Doctor: How many?\nPatient: About {number}.\n")
    return folder


@pytest.fixture
def analyze(plain_pipeline):
    def run(*arguments):
        return main(["analyze", "--pipeline", str(plain_pipeline), *map(str, arguments)])

    return run


@pytest.fixture
def analysed(monkeypatch):
    """The ids that went through the pipeline in this process."""
    ids, real = [], Analyzer.__call__

    def call(self, batch, *others):
        ids.extend(conversation.id for conversation in batch)
        return real(self, batch, *others)

    monkeypatch.setattr(Analyzer, "__call__", call)
    return ids


@pytest.fixture
def contents():
    """The bytes of a folder's files, less the hidden ones."""

    def read(folder):
        names = [p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()]
        return {name: (folder / name).read_bytes() for name in names if "/." not in f"/{name}"}

    return read
