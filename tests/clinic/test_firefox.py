"""The stored clips play in Firefox. It is driven over WebDriver BiDi, which needs no driver program."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest
from benchmarks.browser import dashboard, free_port, listening
from websockets.sync.client import connect

from vowelscope.audio.samples import RATE, decode, encode
from vowelscope.clinic.same_words import then_and_now
from vowelscope.clinic.series import load_series

FIREFOX = os.environ.get("VOWELSCOPE_FIREFOX") or shutil.which("firefox") or shutil.which("firefox-esr")
# Presses the first "then" and the first "now", and gives what the player hands to the loudspeaker for each.
LISTEN = """(async () => {
  const until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 100));
    return find();
  };
  const buttons = () => [...(window.vowelscope?.views ?? [])].flatMap((view) => [...view.querySelectorAll(".play")]);
  const heard = [];
  for (const button of (await until(() => buttons().length && buttons())).slice(0, 2)) {
    button.click();
    await until(() => window.vowelscope.playing?.button === button);
    const { buffer } = window.vowelscope.playing.source;
    const samples = buffer.getChannelData(0);
    heard.push([buffer.duration, Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length)]);
  }
  return JSON.stringify(heard);
})()"""


@contextmanager
def firefox(profile):
    port = free_port()
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", port]
    with listening(command, port), connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:

        def ask(method, **parameters):
            socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
            return json.loads(socket.recv(timeout=120))["result"]

        ask("session.new", capabilities={})
        yield ask


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox on the PATH, or VOWELSCOPE_FIREFOX")
def test_then_and_now_plays_flac_and_opus_at_their_own_level(demo_copy, tmp_path):
    visits = load_series(demo_copy, "synthetic-f1").visits
    then, now = demo_copy.record(visits[0].id), demo_copy.record(visits[-1].id)
    demo_copy.frames.put_clips(then, [encode(decode(clip), "flac") for clip in demo_copy.clips(then)])
    excerpts = then_and_now(demo_copy.load(then), demo_copy.load(now)).pairs[0]
    clips = [demo_copy.clips(record, [excerpt.turn])[0] for record, excerpt in zip((then, now), excerpts, strict=True)]
    assert [clip[:4] for clip in clips] == [b"fLaC", b"OggS"]

    (tmp_path / "profile").mkdir()
    with dashboard("--study", demo_copy.folder) as address, firefox(tmp_path / "profile") as ask:
        tab = ask("browsingContext.create", type="tab")["context"]
        ask("browsingContext.navigate", context=tab, url=f"{address}/visits?person=synthetic-f1", wait="complete")
        answer = ask(
            "script.evaluate", expression=LISTEN, target={"context": tab}, awaitPromise=True, userActivation=True
        )
    for heard, samples in zip(json.loads(answer["result"]["value"]), map(decode, clips), strict=True):
        assert heard == pytest.approx([len(samples) / RATE, samples.std()], rel=0.05)
