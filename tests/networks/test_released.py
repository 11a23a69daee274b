"""The authors' release, fetched from a server on this machine that stands in for their repositories."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from vowelscope.common.errors import VowelscopeError
from vowelscope.networks import fetching
from vowelscope.networks.bundle import load_bundle
from vowelscope.networks.catalogue import RELEASED_ENCODER
from vowelscope.networks.roster import Identity


class Host:
    def __init__(self, folder):
        self.folder = folder
        self.asked = []

    def publish(self, name, content):
        file = self.folder / fetching.SOURCES[name].path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


@pytest.fixture
def host(tmp_path, monkeypatch):
    host = Host(tmp_path / "host")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            host.asked.append(self.path)

    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=host.folder))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setattr(fetching, "HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(fetching, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield host
    server.shutdown()
    server.server_close()


def test_the_release_is_fetched_once_and_only_when_asked_for(host, data):
    for name in fetching.SOURCES:
        host.publish(name, (data / "feng2023" / name).read_bytes())
    load_bundle()
    assert host.asked == []
    bundle = load_bundle("released")
    assert (bundle.card.id, bundle.encoder_id) == (load_bundle(data / "feng2023").card.id, RELEASED_ENCODER)
    assert [bundle.card.members_for(Identity(code)) for code in ("302", "303", "stranger")] == [[0], [], [0]]
    load_bundle("released")
    assert len(host.asked) == 3


def test_only_the_published_file_is_kept(host, monkeypatch):
    source = fetching.Source("weights", hashlib.sha256(b"published").hexdigest())
    monkeypatch.setattr(fetching, "SOURCES", {"weights.pth": source})
    with pytest.raises(VowelscopeError, match=r"could not be fetched \(HTTP Error 404"):
        fetching.fetch_release()
    host.publish("weights.pth", b"something else")
    with pytest.raises(VowelscopeError, match="not the file that was published"):
        fetching.fetch_release()
    assert not fetching.cache_folder().exists()

    host.publish("weights.pth", b"published")
    file = fetching.fetch_release() / "weights.pth"
    file.write_bytes(b"damaged since")
    assert (fetching.fetch_release() / "weights.pth").read_bytes() == b"published"


def test_a_clone_without_their_depression_cnn_is_an_error(tmp_path, run):
    (tmp_path / "utils").mkdir()
    (tmp_path / "utils" / "vowel_CNN.pth").touch()
    result = run("audit", "--model", tmp_path, "--study", "@demo")
    assert result.exit_code == 1
    assert "lacks the authors' depression_CNN_42.pth" in result.stderr


def test_a_clone_with_it_knows_its_dev_participants(tmp_path, data):
    (tmp_path / "utils").mkdir()
    (tmp_path / "processed_data").mkdir()
    shutil.copy(data / "feng2023" / "vowel_CNN.pth", tmp_path / "utils")
    for name in (fetching.DEPRESSION_CHECKPOINT, fetching.DEV_SPLIT):
        shutil.copy(data / "feng2023" / name, tmp_path / name)
    assert load_bundle(tmp_path).card.members_for(Identity("302")) == [0]
