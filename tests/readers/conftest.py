import pytest

from talkturn import InputError
from talkturn.readers import read


@pytest.fixture
def write(tmp_path):
    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture(scope="session")
def said():
    def speakers_and_texts(source, **options):
        [conversation] = read(source, **options)
        return [(turn.speaker, turn.text) for turn in conversation.turns]

    return speakers_and_texts


@pytest.fixture(scope="session")
def refusal():
    def error_of(source, **options):
        with pytest.raises(InputError) as raised:
            list(read(source, **options))
        return raised.value

    return error_of
