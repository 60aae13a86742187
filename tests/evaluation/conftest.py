import pytest

from srl.cli import group


@pytest.fixture
def srl(capfd, tmp_path, monkeypatch):
    """Run a command in a scratch folder, for its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            group([*map(str, arguments)], prog_name="srl")
        return stop.value.code, *capfd.readouterr()

    return run
