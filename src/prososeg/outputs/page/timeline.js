// Draws the part of the recording that is in view, so the cost does not grow with its length.

const GUTTER = 80;
const LANES = {
  ruler: { top: 0, height: 20 },
  wave: { top: 20, height: 56, label: "waveform" },
  pitch: { top: 76, height: 112, label: "pitch" },
  speaker: { top: 188, height: 20, label: "speaker" },
  word: { top: 208, height: 32, label: "words" },
  probability: { top: 240, height: 60, label: "boundary" },
};
const SPEAKER_HUES = [210, 140, 290, 45, 350, 180, 95, 250];
const FONT = "system-ui, sans-serif";

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function clock(seconds, digits = 1) {
  const rounded = Number(seconds.toFixed(digits));
  const minutes = Math.floor(rounded / 60);
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? 3 + digits : 2, "0");
  if (minutes < 60) return `${minutes}:${rest}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

/** How many of the ascending `values` are below `value`. */
function countBelow(values, value) {
  let low = 0;
  for (let high = values.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Timeline {
  constructor(canvas, data) {
    Object.assign(this, { canvas, data, pen: canvas.getContext("2d"), start: 0, seconds: 1 });
    this.peaks = bytesOf(data.peaks);
    this.rawPitch = bytesOf(data.rawPitch);
    this.stylisedPitch = bytesOf(data.stylisedPitch);
    this.zoomTo(Math.max(3, this.width / 160));
  }

  get width() { return this.canvas.clientWidth - GUTTER; }
  get end() { return this.start + this.seconds; }
  x(time) { return GUTTER + ((time - this.start) / this.seconds) * this.width; }
  timeAt(x) { return this.start + ((x - GUTTER) / this.width) * this.seconds; }
  panTo(start) { this.start = Math.max(0, Math.min(start, this.data.duration - this.seconds)); }

  zoomTo(seconds, around = this.start) {
    const share = (around - this.start) / this.seconds;
    this.seconds = Math.min(Math.max(seconds, 1), 300, this.data.duration);
    this.panTo(around - share * this.seconds);
  }

  /** Bring a stretch into view; of one that is too long, its end. */
  reveal(start, end) {
    const margin = 0.06 * this.seconds;
    if (start < this.start) this.panTo(start - margin);
    if (end > this.end - margin) this.panTo(Math.max(start - margin, end + margin - this.seconds));
  }

  /** The word spoken at `time`, or the one before if `time` is on its boundary's bar. */
  wordAt(time) {
    const { starts, ends } = this.data;
    const word = Math.max(countBelow(starts, time) - 1, 0);
    return word && time < starts[word] + Math.min(0.03, (ends[word] - starts[word]) / 4) ? word - 1 : word;
  }

  draw({ threshold, word, sentence, playhead }) {
    const { canvas, pen, data } = this;
    const style = getComputedStyle(canvas);
    this.colour = (name) => style.getPropertyValue(`--${name}`);
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    const first = Math.max(countBelow(data.starts, this.start) - 1, 0);
    const stop = countBelow(data.starts, this.end);

    this.band("chosen", sentence.start, sentence.end, LANES.wave.top, canvas.clientHeight);
    this.drawRuler();
    this.drawWave();
    this.drawPitch();
    this.drawSpeakers(first, stop);
    this.drawWords(first, stop, word);
    this.drawProbabilities(first, stop, threshold, word);
    if (playhead !== null) this.box("ink", this.x(playhead), 0, 1.5, canvas.clientHeight);
    this.drawGutter();
  }

  box(colour, x, y, width, height) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  band(colour, start, end, top, height) {
    this.box(colour, this.x(start), top, Math.max(this.x(end) - this.x(start), 1), height);
  }

  label(text, x, y, { align = "left", colour = "faint", size = 12, room } = {}) {
    Object.assign(this.pen, { textAlign: align, fillStyle: this.colour(colour), font: `${size}px ${FONT}` });
    this.pen.fillText(text, x, y, room);
  }

  drawRuler() {
    const step = [0.2, 0.5, 1, 2, 5, 10, 30, 60].find((s) => (s / this.seconds) * this.width > 70) ?? 120;
    for (let tick = Math.ceil(this.start / step); tick * step < this.end; tick++) {
      this.box("rule", this.x(tick * step), 4, 1, 16);
      this.label(clock(tick * step, step < 1 ? 1 : 0), this.x(tick * step) + 4, 11);
    }
  }

  drawWave() {
    const { top, height } = LANES.wave;
    this.pen.fillStyle = this.colour("wave");
    for (let x = GUTTER; x < GUTTER + this.width; x++) {
      const first = Math.round(this.timeAt(x) / this.data.step);
      const stop = Math.max(Math.round(this.timeAt(x + 1) / this.data.step), first + 1);
      const size = Math.max((Math.max(0, ...this.peaks.subarray(first, stop)) / 255) * (height - 6), 1);
      this.pen.fillRect(x, top + (height - size) / 2, 1, size);
    }
  }

  /** Pitch comes as 1 to 255 along a logarithmic scale, with 0 for unvoiced. */
  pitchY(level) { return LANES.pitch.top + 4 + (LANES.pitch.height - 8) * (1 - (level - 1) / 254); }

  drawPitch() {
    const { pen, data } = this;
    const first = Math.floor(this.start / data.step);
    const stop = Math.min(Math.ceil(this.end / data.step), this.rawPitch.length);
    pen.fillStyle = this.colour("raw");
    pen.beginPath();
    for (let frame = first; frame < stop; frame++) {
      const x = this.x(frame * data.step);
      if (this.rawPitch[frame]) pen.fillRect(x - 1.5, this.pitchY(this.rawPitch[frame]) - 2, 3, 4);
      const level = this.stylisedPitch[frame];
      if (level) pen[frame > first && this.stylisedPitch[frame - 1] ? "lineTo" : "moveTo"](x, this.pitchY(level));
    }
    Object.assign(pen, { strokeStyle: this.colour("pitch"), lineWidth: 1.5, lineJoin: "round" });
    pen.stroke();
  }

  drawSpeakers(first, stop) {
    const { speakers, speakerNames, starts, ends } = this.data;
    const { top, height } = LANES.speaker;
    for (let word = first, last = first; word < stop; word = ++last) {
      while (last + 1 < stop && speakers[last + 1] === speakers[word]) last++;
      const left = Math.max(this.x(starts[word]), GUTTER);
      const width = this.x(ends[last]) - left;
      if (width <= 0) continue;
      this.pen.fillStyle = `hsl(${SPEAKER_HUES[speakers[word] % SPEAKER_HUES.length]} 60% 55% / 0.3)`;
      this.pen.fillRect(left, top + 2, width, height - 3);
      const name = speakerNames[speakers[word]];
      if (name && width > 20) this.label(name, left + 4, top + 11, { colour: "ink", room: width - 8 });
    }
  }

  drawWords(first, stop, chosen) {
    const { texts, starts, ends } = this.data;
    const { top, height } = LANES.word;
    let upperRowEnd = -Infinity;
    for (let word = first; word < stop; word++) {
      const left = this.x(starts[word]);
      const width = Math.max(this.x(ends[word]) - left - 1, 1);
      this.box(word === chosen ? "for" : "rule", left, top + height - 4, width, 3);
      const text = `\u2068${texts[word]}\u2069`; // isolated, so that it takes its own direction
      const middle = left + width / 2;
      this.pen.font = `14px ${FONT}`;
      const needed = this.pen.measureText(text).width;
      if (needed < 1.6 * (width - 3)) {
        this.label(text, middle, top + 19, { align: "center", colour: "ink", size: 14, room: width - 3 });
      } else if (this.seconds < 30 && middle - 0.4 * needed > upperRowEnd) { // a quick word goes above, smaller
        this.label(text, middle, top + 7, { align: "center", colour: "ink", size: 11 });
        upperRowEnd = middle + 0.4 * needed + 2;
      }
    }
  }

  drawProbabilities(first, stop, threshold, chosen) {
    const { probabilities, ends } = this.data;
    const bottom = LANES.probability.top + LANES.probability.height - 4;
    const scale = LANES.probability.height - 10;
    for (let x = GUTTER; x < GUTTER + this.width; x += 8) this.box("for", x, bottom - threshold * scale, 4, 1);
    for (let word = first; word < stop; word++) {
      const x = this.x(ends[word]);
      const size = Math.max(probabilities[word] * scale, 1);
      const isBoundary = probabilities[word] >= threshold;
      if (isBoundary) this.box("for", x - 0.5, LANES.wave.top, 1, bottom - LANES.wave.top);
      this.box(isBoundary ? "for" : "wave", x - 2.5, bottom - size, 5, size);
      if (word !== chosen) continue;
      this.label(probabilities[word].toFixed(2), x + 6, bottom - Math.max(size - 5, 8), { colour: "ink" });
    }
  }

  drawGutter() {
    this.box("panel", 0, 0, GUTTER, this.canvas.clientHeight);
    for (const { top, height, label } of Object.values(LANES)) {
      if (!label) continue;
      this.box("rule", 0, top, GUTTER + this.width, 1);
      this.label(label, 8, top + (label === "pitch" ? 38 : height / 2 + 1), { colour: "ink" });
    }
    const { top, height } = LANES.pitch;
    const [low, high] = this.data.pitchScale;
    this.label(`${Math.round(high)} Hz`, GUTTER - 4, top + 10, { align: "right", size: 11 });
    this.label(`${Math.round(low)} Hz`, GUTTER - 4, top + height - 8, { align: "right", size: 11 });
    this.box("raw", 12, top + 54, 4, 4);
    this.label("raw", 24, top + 56, { size: 11 });
    this.box("pitch", 8, top + 70, 12, 2);
    this.label("stylised", 24, top + 71, { size: 11 });
  }
}
