// Plays clips and links the views of a page, without waiting for Python.
// A page's clips are one file, fetched by byte range; nothing changes their level.
const page = (window.vowelscope ??= { views: new Set(), buffers: new Map(), asked: 0 });

function clip(sound, turn) {
  const key = `${sound.url}#${turn}`;
  if (!page.buffers.has(key)) {
    if (page.buffers.size > 40) page.buffers.clear();
    const headers = { Range: `bytes=${sound.offsets[turn]}-${sound.offsets[turn + 1] - 1}` };
    const decoded = fetch(`.${sound.url}`, { headers, cache: "no-store" })
      .then((response) => response.arrayBuffer())
      .then((bytes) => page.context.decodeAudioData(bytes));
    decoded.catch(() => page.buffers.delete(key));
    page.buffers.set(key, decoded);
  }
  return page.buffers.get(key);
}

function all(selector) {
  return [...page.views].flatMap((view) => [...view.querySelectorAll(selector)]);
}

function stop() {
  page.playing?.source.stop();
  page.playing?.button?.classList.remove("playing");
  page.playing = null;
  page.asked++;
}

async function play(sound, turn, from, to, button) {
  const again = button && page.playing?.button === button;
  stop();
  if (again || !sound) return;
  page.context ??= new AudioContext();
  const asked = page.asked;
  const buffer = await clip(sound, turn);
  if (asked !== page.asked) return;
  const source = new AudioBufferSourceNode(page.context, { buffer });
  source.connect(page.context.destination);
  source.onended = () => page.playing?.source === source && stop();
  source.start(0, Math.max(from, 0), (to || buffer.duration) - Math.max(from, 0));
  page.playing = { source, button, turn, sound, zero: page.context.currentTime - from };
  button?.classList.add("playing");
  followPlayback(page.playing);
}

function followPlayback(playing) {
  if (page.playing && page.playing !== playing) return;
  // Nothing plays on once its button has left the page. A what-if's also stops when it is folded away.
  const { button, sound } = playing;
  if (page.playing && button && !(sound.for_page ? button.isConnected : button.checkVisibility())) stop();
  for (const head of all(".playhead")) {
    head.hidden = !page.playing || !sound.for_page || Number(head.dataset.of) !== playing.turn;
    head.style.left = `${(100 * (page.context.currentTime - playing.zero)) / head.dataset.seconds}%`;
    const scroller = head.closest(".scroller");
    const ahead = head.offsetLeft - scroller.scrollLeft;
    if (!head.hidden && (ahead < 0 || ahead > scroller.clientWidth - 20)) scroller.scrollLeft = head.offsetLeft - 40;
  }
  if (page.playing) requestAnimationFrame(() => followPlayback(playing));
}

function highlight(utterance) {
  page.selected = utterance;
  for (const item of all(".selected")) item.classList.remove("selected");
  for (const item of all(`[data-utterance="${utterance}"]`)) {
    item.classList.add("selected");
    const list = item.closest(".transcript");
    if (!list) continue;
    makeTabStop(item);
    const above = item.offsetTop - list.scrollTop;
    if (above < 0 || above > list.clientHeight - item.offsetHeight) list.scrollTop = item.offsetTop - list.clientHeight / 3;
  }
}

function activate(item, sound) {
  const { utterance, turn, from = 0, to = 0 } = item.dataset;
  if (turn >= 0) play(sound ?? page.sound, Number(turn), Number(from), Number(to), item.querySelector(".play") ?? item);
  if (utterance === undefined || Number(utterance) === page.selected) return;
  highlight(Number(utterance));
  page.tellPython?.(Number(utterance));
}

// The timeline and the transcript are one tab stop each; the arrow keys move within them.
function onKey(event) {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  const within = event.target.closest(".plot, .transcript");
  if (event.key === "Escape") stop();
  if (step && event.target.matches(".row")) moveInList(event, step);
  if (!within || !(step || (event.key === "Enter" && within.matches(".plot")))) return;
  event.preventDefault();
  const items = [...within.querySelectorAll("[data-utterance]:not([hidden])")];
  const next = items[items.findIndex((item) => item.matches(".selected")) + (step ?? 0)];
  if (!next) return;
  activate(next);
  if (within.matches(".transcript")) next.focus();
}

// So is a list of people or visits.
function moveInList(event, step) {
  const rows = [...event.target.closest(".rows").querySelectorAll(".row:not([hidden])")];
  const next = rows[rows.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  makeTabStop(next);
  next.focus();
}

function makeTabStop(row) {
  row.parentElement.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  row.tabIndex = 0;
}

function search(view, words) {
  let found = 0;
  for (const item of view.querySelectorAll(".turn, .row")) {
    const text = (item.matches(".turn") ? item.lastElementChild : item).textContent;
    item.hidden = !text.toLowerCase().includes(words.trim().toLowerCase());
    if (!item.hidden && !found++) makeTabStop(item);
  }
  view.querySelector(".nothing").hidden = found > 0;
}

// Points of a Plotly chart in the container with the key "audible" carry [turn, from, to].
function listenToCharts(event) {
  const chart = event.target.closest?.(".st-key-audible .js-plotly-plot");
  if (!chart?.on) return;
  chart.removeListener("plotly_click", playPoint);
  chart.on("plotly_click", playPoint);
}

function playPoint({ points }) {
  const token = points.find((point) => point.customdata)?.customdata;
  if (token) play(page.sound, token[0], token[1], token[2]);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const view = parentElement.querySelector(".view");
  for (const old of page.views) if (!old.isConnected) page.views.delete(old);
  page.views.add(view);
  if (view.html !== data.html) view.innerHTML = view.html = data.html; // escaped by the templates
  if (data.sound?.for_page) {
    if (data.sound.url !== page.sound?.url) stop();
    page.sound = data.sound;
    document.onpointerover = listenToCharts;
  }
  if (data.selected !== null) {
    page.tellPython = (utterance) => setTriggerValue("chosen", utterance);
    page.selected = data.selected;
  }
  highlight(page.selected);
  view.onclick = (event) => {
    const item = event.target.closest("[data-turn]");
    if (item) activate(item, data.sound);
    const row = event.target.closest("[data-open]");
    if (row) setTriggerValue("opened", row.dataset.open);
  };
  view.onkeydown = onKey;
  view.oninput = (event) => search(view, event.target.value);
}
