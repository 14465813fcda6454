import pytest

from experiments.framework.command import main


@pytest.fixture
def experiment(capsys):
    """Run `scripts/experiment` in this process, and return its exit code and all it printed."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code or 0, "".join(capsys.readouterr())

    return run
