// Connects the controls to a timeline from timelines.js. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const arena = document.querySelector("#stage svg").viewBox.baseVal;
const LONG_STEP = 10;

const runs = data.runs.length ? await RunTimeline.load(data) : null;
const search = data.search?.shown ? await SearchTimeline.load(data) : null;
const timelines = [runs, search].filter(Boolean);
let timeline = timelines[0];
let position = 0; // fractional while playing
let animation = null;

function choice(type, group, text, checked, onChange) {
  const input = Object.assign(document.createElement("input"), { type, name: group, checked });
  input.addEventListener("change", () => onChange(input.checked));
  const label = document.createElement("label");
  label.append(input, text);
  return label;
}

/** A run's name, as the button that brings it into focus. */
function runLabel(run) {
  const index = runs.runs.indexOf(run);
  const label = choice("radio", "focus", run.name, index === runs.focus, () => {
    runs.focus = index;
    render();
  });
  label.title = run.error || run.name;
  if (runs.runs.length > 1) label.style.color = run.colour;
  return label;
}

function buildTable() {
  byId("readout").replaceChildren();
  for (const [index, values] of timeline.table(timeline.first).entries()) {
    const row = byId("readout").insertRow();
    for (const value of values) {
      const cell = row.appendChild(document.createElement(index ? "td" : "th"));
      if (typeof value !== "string") cell.append(runLabel(value));
      else if (/^[a-z]/.test(value)) cell.className = "words";
    }
  }
}

/** Wipes a canvas, and returns a pen that draws on it in the level's pixels. */
function freshPen(canvas) {
  const pen = canvas.getContext("2d");
  pen.setTransform(canvas.width / arena.width, 0, 0, canvas.height / arena.height, 0, 0);
  pen.clearRect(0, 0, arena.width, arena.height);
  return pen;
}

function renderPaths() {
  if (!byId("paths").classList.contains("off")) runs.paintPaths(freshPen(byId("paths")));
}

function render() {
  if (!timeline) return;
  const at = Math.floor(position);
  timeline.paint(freshPen(byId("moving")), at);

  const taken = timeline.taken(at);
  [...byId("diamonds").children].forEach((diamond, index) => diamond.classList.toggle("taken", taken.includes(index)));
  byId("scrub").value = at;
  byId("clock").textContent = timeline.clock(at);
  for (const [index, values] of timeline.table(at).entries()) {
    const cells = byId("readout").rows[index].cells;
    values.forEach((value, column) => {
      if (typeof value === "string" && cells[column].textContent !== value) cells[column].textContent = value;
    });
  }
}

function seek(target) {
  position = Math.min(Math.max(target, timeline.first), timeline.last);
  render();
}

function setPlaying(playing) {
  cancelAnimationFrame(animation);
  animation = null;
  byId("play").setAttribute("aria-pressed", playing);
  if (!playing) return;
  if (position >= timeline.last) seek(timeline.first);
  let before;
  animation = requestAnimationFrame(function tick(now) {
    seek(position + ((now - (before ?? now)) / 1000) * timeline.rate * byId("speed").value);
    before = now;
    if (position < timeline.last) animation = requestAnimationFrame(tick);
    else setPlaying(false);
  });
}

function pauseAt(target) {
  setPlaying(false);
  seek(target);
}

function select(chosen) {
  timeline = chosen;
  Object.assign(byId("scrub"), { min: timeline.first, max: timeline.last });
  byId("start").classList.toggle("off", timeline === runs);
  buildTable();
  pauseAt(timeline.first);
}

function addLayers() {
  const shownAtFirst = runs ? [] : search ? ["graph"] : ["graph", "route", "effort"];
  for (const name of ["graph", "route", "effort"]) {
    const groups = [...document.querySelectorAll(`[data-layer=${name}]`)];
    if (!groups.some((group) => group.childElementCount)) continue;
    const show = (shown) => groups.forEach((group) => group.classList.toggle("off", !shown));
    show(shownAtFirst.includes(name));
    byId("layers").append(choice("checkbox", name, name, shownAtFirst.includes(name), show));
  }
  const showPaths = (shown) => {
    byId("paths").classList.toggle("off", !shown);
    renderPaths();
  };
  if (runs) byId("layers").append(choice("checkbox", "paths", "paths", false, showPaths));
}

function addTransport() {
  const step = (count) => pauseAt(Math.floor(position) + count);
  byId("play").addEventListener("click", () => setPlaying(animation === null));
  byId("back").addEventListener("click", () => step(-1));
  byId("forward").addEventListener("click", () => step(1));
  byId("scrub").addEventListener("input", (event) => pauseAt(Number(event.target.value)));
  addEventListener("keydown", (event) => {
    const stride = event.shiftKey ? LONG_STEP : 1;
    const action = {
      " ": () => setPlaying(animation === null),
      ArrowLeft: () => step(-stride),
      ArrowRight: () => step(stride),
      Home: () => pauseAt(timeline.first),
      End: () => pauseAt(timeline.last),
    }[event.key];
    // Space belongs to a focused button or checkbox, and every key to the list of speeds.
    const claimed = event.target.matches(event.key === " " ? "select, button, [type=checkbox]" : "select");
    if (!action || claimed || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  for (const each of timelines.length > 1 ? timelines : []) {
    byId("modes").append(choice("radio", "mode", each.name, each === timeline, () => select(each)));
  }
  select(timeline);
}

addLayers();
if (timeline) addTransport();
else byId("transport").hidden = true;
new ResizeObserver(([{ contentRect }]) => {
  for (const canvas of document.querySelectorAll("canvas")) {
    canvas.width = Math.round(contentRect.width * devicePixelRatio);
    canvas.height = Math.round(contentRect.height * devicePixelRatio);
  }
  renderPaths();
  render();
}).observe(byId("stage"));
document.body.dataset.ready = "";
