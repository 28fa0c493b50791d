import pytest

from client.net import connection, identity


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The identity folder, which like the server's data lies in a scratch home."""
    for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    return identity.identity_folder()


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_RETRY_SECONDS", 0.005)
    monkeypatch.setattr(connection, "LONGEST_RETRY_SECONDS", 0.05)
