// The sentence list, the cue panel, the sound and the controls. Users' text only ever enters as text.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const audio = new Audio(URL.createObjectURL(new Blob([bytesOf(byId("sound").textContent)], { type: "audio/mpeg" })));
const timeline = new Timeline(byId("timeline"), data);
const list = byId("sentences");
const lastWord = data.texts.length - 1;
const state = { threshold: data.threshold, lasts: [], rows: new Map(), word: 0, stopAt: Infinity, frame: 0 };

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function sentenceAt(index) {
  const first = index ? state.lasts[index - 1] + 1 : 0;
  const last = state.lasts[index];
  return { first, last, start: data.soundStarts[first], end: data.soundEnds[last] };
}

const chosenIndex = () => countBelow(state.lasts, state.word);

function rowFor({ first, last }) {
  let text = data.texts[first];
  const speakers = new Set([data.speakers[first]]);
  for (let word = first + 1; word <= last; word++) {
    text += (data.spaces[word] ? " " : "") + data.texts[word];
    speakers.add(data.speakers[word]);
  }
  const names = data.speakerNames.length > 1 ? [...speakers].map((s) => data.speakerNames[s]).join(", ") : "";
  const directions = data.directions.slice(first, last + 1);
  const dir = directions.includes(-1) && directions.reduce((sum, one) => sum + one) <= 0 ? "rtl" : "ltr";
  const row = element(
    "li",
    { id: `sentence-${last}`, role: "option" },
    element("small", {}, clock(data.starts[first])),
    element("small", { className: "names", dir: "auto" }, names),
    element("span", { className: "text", dir, lang: data.language }, text),
    element("small", {}, data.probabilities[last].toFixed(2)),
  );
  row.dataset.last = last;
  return row;
}

/** Split again at `threshold`, touching only the rows that change. */
function setThreshold(threshold) {
  state.threshold = threshold;
  state.lasts = [...data.probabilities.keys()].filter((w) => data.probabilities[w] >= threshold || w === lastWord);
  const sentences = state.lasts.map((_, index) => sentenceAt(index));
  const keyOf = ({ first, last }) => `${first}-${last}`;
  const rows = new Map(sentences.map((s) => [keyOf(s), state.rows.get(keyOf(s)) ?? rowFor(s)]));
  for (const [key, row] of state.rows) if (!rows.has(key)) row.remove();
  let next = list.firstChild;
  for (const row of rows.values()) {
    if (row === next) next = next.nextSibling;
    else list.insertBefore(row, next);
  }
  state.rows = rows;
  byId("threshold").value = threshold;
  byId("summary").value = `${threshold.toFixed(2)}: ${rows.size} sentence${rows.size === 1 ? "" : "s"}`;
  showChoice();
}

function showChoice() {
  const { word, threshold } = state;
  const row = byId(`sentence-${state.lasts[chosenIndex()]}`);
  list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  row.setAttribute("aria-selected", "true");
  list.setAttribute("aria-activedescendant", row.id);

  const probability = data.probabilities[word];
  const verdict = word === lastWord ? "The last word" : probability >= threshold ? "A boundary" : "No boundary";
  Object.assign(byId("word"), { textContent: data.texts[word], lang: data.language });
  byId("verdict").textContent = `${verdict}, at ${clock(data.ends[word], 2)}; probability ${probability.toFixed(2)}`;
  const cues = Object.entries(data.cues).map(([name, values]) => [name, values[word]]);
  const fullBar = Math.max(4, ...cues.map(([, value]) => Math.abs(value)));
  const bar = (className, value) =>
    element("td", { className }, element("div", { style: `width: ${(100 * Math.max(value, 0)) / fullBar}%` }));
  byId("cues").tBodies[0].replaceChildren(
    ...cues.map(([name, value]) =>
      element("tr", {}, element("th", { scope: "row" }, name), bar("against", -value), bar("for", value),
        element("td", {}, `${value <= -0.05 ? "−" : "+"}${Math.abs(value).toFixed(1)}`))),
  );
  redraw();
  return row;
}

function chooseWord(word) {
  state.word = Math.max(0, Math.min(word, lastWord));
  showChoice().scrollIntoView({ block: "nearest" });
  if (audio.paused) audio.currentTime = data.soundStarts[state.word];
  timeline.reveal(data.starts[state.word], data.ends[state.word]);
}

function chooseSentence(index) {
  const { last, start, end } = sentenceAt(Math.max(0, Math.min(index, state.lasts.length - 1)));
  timeline.reveal(start, end);
  chooseWord(last);
  if (audio.paused) audio.currentTime = start;
}

function play(stopAt) {
  state.stopAt = stopAt;
  audio.play().catch((error) => {
    if (error.name !== "AbortError") byId("clock").textContent = "This browser cannot play the sound";
  });
}

function playChosenSentence() {
  const { start, end } = sentenceAt(chosenIndex());
  audio.currentTime = start;
  timeline.reveal(start, start);
  play(end);
}

const togglePlay = () => (audio.paused ? play(Infinity) : audio.pause());

function stopIfDue() {
  if (audio.currentTime >= state.stopAt) audio.pause();
}

function redraw() {
  state.frame ||= requestAnimationFrame(() => {
    state.frame = 0;
    stopIfDue();
    if (!audio.paused) {
      timeline.reveal(audio.currentTime, audio.currentTime);
      redraw();
    }
    timeline.draw({ ...state, sentence: sentenceAt(chosenIndex()), playhead: audio.paused ? null : audio.currentTime });
    Object.assign(byId("position"), { max: data.duration - timeline.seconds, value: timeline.start });
    byId("play").textContent = audio.paused ? "Play" : "Pause";
    byId("clock").textContent = `${clock(audio.currentTime)} / ${clock(data.duration)}`;
  });
}

function zoom(factor, around = Math.min(Math.max(data.ends[state.word], timeline.start), timeline.end)) {
  timeline.zoomTo(timeline.seconds * factor, around);
  redraw();
}

function pan(start) {
  timeline.panTo(start);
  redraw();
}

const KEYS = {
  ArrowUp: () => chooseSentence(chosenIndex() - 1),
  ArrowDown: () => chooseSentence(chosenIndex() + 1),
  PageUp: () => chooseSentence(chosenIndex() - 10),
  PageDown: () => chooseSentence(chosenIndex() + 10),
  Home: () => chooseSentence(0),
  End: () => chooseSentence(Infinity),
  ArrowLeft: () => chooseWord(state.word - 1),
  ArrowRight: () => chooseWord(state.word + 1),
  Enter: playChosenSentence,
  " ": togglePlay,
  "+": () => zoom(1 / 1.5),
  "=": () => zoom(1 / 1.5),
  "-": () => zoom(1.5),
};

addEventListener("keydown", (event) => {
  const belongsToControl =
    (event.target.matches("input") && /^(Arrow|Page|Home|End)/.test(event.key)) ||
    (event.target.matches("button") && [" ", "Enter"].includes(event.key));
  if (!KEYS[event.key] || belongsToControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});

list.addEventListener("click", (event) => {
  const row = event.target.closest("li");
  if (!row) return;
  chooseSentence(countBelow(state.lasts, Number(row.dataset.last)));
  playChosenSentence();
});
timeline.canvas.addEventListener("click", (event) => {
  if (event.offsetX >= GUTTER) chooseWord(timeline.wordAt(timeline.timeAt(event.offsetX)));
});
timeline.canvas.addEventListener("dblclick", playChosenSentence);
timeline.canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (event.ctrlKey) zoom(Math.exp(event.deltaY / 300), timeline.timeAt(event.offsetX));
  else pan(timeline.start + ((event.deltaX + event.deltaY) / timeline.width) * timeline.seconds);
}, { passive: false });
byId("position").addEventListener("input", (event) => pan(event.target.valueAsNumber));
byId("threshold").addEventListener("input", (event) => setThreshold(+event.target.valueAsNumber.toFixed(2)));
byId("reset").addEventListener("click", () => setThreshold(data.threshold));
byId("play").addEventListener("click", togglePlay);
byId("zoom-in").addEventListener("click", () => zoom(1 / 1.5));
byId("zoom-out").addEventListener("click", () => zoom(1.5));
for (const change of ["play", "pause", "seeked"]) audio.addEventListener(change, redraw);
audio.addEventListener("timeupdate", stopIfDue); // a hidden tab draws no frames
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

setThreshold(data.threshold);
state.word = state.lasts[0];
showChoice();
