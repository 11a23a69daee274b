"""Whisper's first download, against a stand-in for Hugging Face on this machine that serves a tiny, random model."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from vowelscope.common.errors import VowelscopeError
from vowelscope.speech.languages import LANGUAGES, language_code
from vowelscope.speech.whisper_model import WHISPER


@pytest.fixture
def files(tmp_path):
    import transformers

    sizes = {
        f"{part}_{size}": 2 for part in ("encoder", "decoder") for size in ("layers", "attention_heads", "ffn_dim")
    }
    tokens = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"], 0)
    config = transformers.WhisperConfig(vocab_size=8, d_model=8, begin_suppress_tokens=[], **sizes, **tokens)
    transformers.WhisperForConditionalGeneration(config).save_pretrained(tmp_path / "hub")
    transformers.WhisperTokenizer({"<|endoftext|>": 0, "a": 1}, []).save_pretrained(tmp_path / "hub")
    return {file.name: file.read_bytes() for file in (tmp_path / "hub").iterdir()}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        name = self.path.partition("?")[0].rpartition("/")[2]
        files = self.server.files
        if "/tree/" in self.path:
            body = json.dumps(
                [{"type": "file", "path": n, "size": len(b), "oid": "0"} for n, b in files.items()]
            ).encode()
        elif self.path.startswith("/api/"):
            siblings = [{"rfilename": file} for file in files]
            body = json.dumps({"id": WHISPER.repository, "sha": WHISPER.revision, "siblings": siblings}).encode()
        else:
            body = files[name]
        self.send_response(403 if name == self.server.refused else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", WHISPER.revision)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(files):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = files
        server.requests = []
        server.refused = None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


LOAD = """
import sys
from pathlib import Path
from vowelscope.common.errors import NoWordsError
from vowelscope.speech import downloads, whisper_model

downloads.cache_folder = lambda: Path(sys.argv[1])
try:
    whisper_model.whisper(lambda stage, _: print(stage))
except NoWordsError as error:
    print(error)
"""


def test_a_failed_download_leaves_nothing_and_the_next_one_is_the_last(hub, tmp_path):
    def load():
        """In a process of its own, since the hub's address is read on import."""
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_OFFLINE": "0",
        }
        command = [sys.executable, "-c", LOAD, tmp_path / "cache"]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")  # not even the libraries' progress bars
        return list(dict.fromkeys(done.stdout.splitlines()))

    hub.refused = "model.safetensors"
    assert "could not be downloaded; go online once" in load()[-1]
    assert [path for path in (tmp_path / "cache").iterdir() if path.is_dir()] == []

    hub.refused = None
    assert load() == ["Downloading Whisper, once", "Preparing Whisper, once"]
    assert {WHISPER.revision in request for request in hub.requests} == {True}

    hub.requests.clear()
    assert load() == []
    assert hub.requests == []


def test_languages_go_by_code_or_name(whisper):
    assert set(LANGUAGES) == set(whisper.supported_languages) - {"yue"}
    assert list(map(language_code, ["de", " German", "de_AT", "auto", None])) == ["de", "de", "de", None, None]
    with pytest.raises(VowelscopeError, match="no language Klingon"):
        language_code("Klingon")
