import json

import pytest

from blobfish.sdk import CredentialsError, credentials

SAVED = '{\r\n "base_url": "http://127.0.0.1:9000/",\r\n "api_key": "bf_saved"\r\n}'


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("BLOBFISH_BASE_URL", "BLOBFISH_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    credentials.path().parent.mkdir()
    return credentials.path()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_as_editors_save_it(file, encoding):
    file.write_bytes(SAVED.encode(encoding))
    assert (credentials.base_url(), credentials.api_key("http://localhost:9000")) == (
        "http://127.0.0.1:9000",
        "bf_saved",
    )


def test_each_server_keeps_its_own_key():
    assert credentials.base_url() == "http://127.0.0.1:8080"
    credentials.save("https://twins.example", "bf_remote")
    credentials.save("http://127.0.0.1:9000", "bf_local")
    assert credentials.base_url() == "http://127.0.0.1:9000"
    servers = ("https://twins.example", "http://127.0.0.1:9000", "http://127.0.0.1:9001")
    assert [credentials.api_key(url) for url in servers] == ["bf_remote", "bf_local", None]


def test_variables_win_over_the_file(file, monkeypatch):
    file.write_text(SAVED)
    monkeypatch.setenv("BLOBFISH_BASE_URL", "http://127.0.0.1:7000/")
    monkeypatch.setenv("BLOBFISH_API_KEY", "bf_set\r\n")
    assert (credentials.base_url(), credentials.api_key("http://127.0.0.1:9000")) == ("http://127.0.0.1:7000", "bf_set")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(SAVED[:-5], "Mend or remove"), ("[]", "Expected `object`"), ('{"version": 2}', "later release")],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(file, content, cause):
    file.write_bytes(content.encode())
    with pytest.raises(CredentialsError, match=cause):
        credentials.save("http://127.0.0.1:9000", "bf_new")
    assert file.read_bytes() == content.encode()


def test_a_linked_file_stays_linked(file, tmp_path):
    file.symlink_to(tmp_path / "dotfiles.json")
    credentials.save("http://127.0.0.1:9000", "bf_new")
    assert json.loads((tmp_path / "dotfiles.json").read_text())["api_key"] == "bf_new"
    assert file.is_symlink()
