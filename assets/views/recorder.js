// Records the microphone as it is. A browser's gain control and noise suppression would spoil the measures.
const AS_IT_IS = { autoGainControl: false, noiseSuppression: false, echoCancellation: false, channelCount: 1 };
const RATE = 16000;
const FLOOR_DB = -70; // of the level meter
const SPEECH_ABOVE_NOISE_DB = 12;
const SPEECH_LASTS_BLOCKS = 4; // through the gaps between syllables
const TAP = `registerProcessor("tap", class extends AudioWorkletProcessor {
  block = [];
  process([[channel]]) {
    if (channel) this.block.push(...channel);
    if (this.block.length >= sampleRate / 25) this.port.postMessage(Float32Array.from(this.block.splice(0)));
    return true;
  }
})`;
const TROUBLES = {
  NotAllowedError: "The browser may not use the microphone; allow it in the address bar, and start again.",
  NotFoundError: "No microphone was found; plug one in, and start again.",
  NotReadableError: "Another program is using the microphone; close it, and start again.",
  TypeError: "Browsers record only on localhost or over HTTPS; open the dashboard there.",
};

async function openMicrophone(onBlock) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: AS_IT_IS });
  const context = new AudioContext();
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([TAP], { type: "text/javascript" })));
  const tap = new AudioWorkletNode(context, "tap", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
  tap.port.onmessage = ({ data }) => onBlock(data, context.sampleRate);
  context.createMediaStreamSource(stream).connect(tap);
  return () => {
    tap.port.onmessage = null;
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
}

function levelDb(block) {
  return 10 * Math.log10(block.reduce((sum, sample) => sum + sample * sample, 0) / block.length + 1e-12);
}

// A rough count, for the bar. Python's detector has the last word.
function speechShare(levels) {
  const sorted = levels.toSorted((a, b) => a - b);
  const threshold = Math.max(sorted[Math.floor(levels.length / 20)], FLOOR_DB) + SPEECH_ABOVE_NOISE_DB;
  const recent = (index) => levels.slice(Math.max(index - SPEECH_LASTS_BLOCKS, 0), index + 1);
  return levels.filter((_, index) => Math.max(...recent(index)) > threshold).length / levels.length;
}

// 16-bit samples at the microphone's own rate.
async function asBase64(blocks) {
  const pcm = blocks.map((block) => Int16Array.from(block, (sample) => Math.max(-1, Math.min(1, sample)) * 32767));
  const reader = new FileReader();
  reader.readAsDataURL(new Blob(pcm));
  await new Promise((resolve) => (reader.onload = resolve));
  return reader.result.split(",")[1] ?? "";
}

export default function ({ data, parentElement, setTriggerValue }) {
  const view = parentElement.querySelector(".recorder");
  const [button, level, speech, status] = ["button", "meter", "progress", "output"].map((tag) => view.querySelector(tag));
  speech.parentElement.hidden = !data.enough_s;
  speech.max = data.enough_s || 1;

  function hear(block, rate) {
    const take = view.take;
    take.rate = rate;
    take.blocks.push(block);
    take.levels.push(levelDb(block));
    const seconds = (take.blocks.length * block.length) / rate;
    level.value = take.levels.at(-1);
    if (take.blocks.length % 8 === 1) {
      const speechS = seconds * speechShare(take.levels);
      speech.value = speechS;
      const counted = `${speechS.toFixed(0)} of ${data.enough_s} s of speech`;
      const progress = speechS >= data.enough_s ? "That is enough speech" : counted;
      status.value = data.enough_s ? progress : `Recording, ${seconds.toFixed(0)} s`;
    }
    if (seconds >= data.longest_s) stop();
  }

  async function start() {
    view.take = { blocks: [], levels: [], rate: RATE };
    button.ariaDisabled = "true"; // not `disabled`, which would take the keyboard's focus away
    try {
      view.close = await openMicrophone(hear);
      button.textContent = "Stop recording";
      status.value = "Recording";
    } catch (error) {
      status.value = TROUBLES[error.name] ?? `The microphone could not be opened (${error.name}).`;
    }
    button.ariaDisabled = null;
  }

  function release() {
    view.close?.();
    view.close = null;
  }

  async function stop() {
    release();
    button.textContent = "Start recording";
    level.value = FLOOR_DB;
    speech.value = 0;
    status.value = "";
    setTriggerValue("take", { rate: view.take.rate, pcm: await asBase64(view.take.blocks) });
  }

  button.onclick = () => button.ariaDisabled || (view.close ? stop() : start());
  return () => setTimeout(() => view.isConnected || release());
}
