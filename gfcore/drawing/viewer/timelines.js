// The two things that the page can play. A timeline has whole positions from `first` to `last`, plays `rate` of them a
// second, and for any position can `paint` the canvas, list the diamonds `taken`, and fill the clock and the table.

const TRAIL_SECONDS = 2.5;
const GHOST_OPACITY = 0.4;
const SEARCH_SECONDS = 20; // that a long search takes to play
const SLOWEST_SEARCH = 4; // expansions a second

/** Inflates a table from data.py into a float array for each column. */
async function unpack({ columns, packed }) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const values = new Float32Array(await new Response(stream).arrayBuffer());
  const length = values.length / columns.length;
  return Object.fromEntries(columns.map((name, n) => [name, values.subarray(n * length, (n + 1) * length)]));
}

function fillDisc(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

function strokePath(pen, points, width, colour) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { lineWidth: width, strokeStyle: colour, lineJoin: "round", lineCap: "round" });
  pen.stroke();
}

/** Draws a body as scene.py does. An elevator has no outline, and only a character in focus has eyes. */
function paintBody(pen, { x, y, angle, width, height }, { round, fill, outline, eyes }) {
  pen.save();
  pen.translate(x, y);
  pen.rotate((angle * Math.PI) / 180);
  pen.beginPath();
  const inset = outline ? 1.5 : 0;
  if (round) pen.arc(0, 0, width / 2 - inset, 0, 2 * Math.PI);
  else pen.rect(inset - width / 2, inset - height / 2, width - 2 * inset, height - 2 * inset);
  Object.assign(pen, { fillStyle: fill, strokeStyle: outline, lineWidth: 3, lineJoin: "miter" });
  pen.fill();
  if (outline) pen.stroke();
  for (const side of eyes ? [-1, 1] : []) {
    const [across, up] = [side * Math.min(width * 0.19, 20), -height * 0.14];
    fillDisc(pen, across, up, 9, "white");
    fillDisc(pen, across + 1.5, up + 1, 4.5, outline);
  }
  pen.restore();
}

/** All the runs, on the game's clock. The one in `focus` is solid, and decides the diamonds and the elevators. */
class RunTimeline {
  name = "Runs";
  focus = 0;

  static async load(data) {
    const runs = [];
    for (const [index, run] of data.runs.entries()) {
      const columns = await unpack(run.differences);
      for (const column of Object.values(columns)) {
        for (let row = 1; row < column.length; row++) column[row] += column[row - 1];
      }
      runs.push({ ...run, columns, colour: data.colours.runs[index % data.colours.runs.length] });
    }
    return Object.assign(new RunTimeline(), {
      data,
      runs,
      rate: data.framesPerSecond,
      first: Math.min(...runs.map((run) => run.firstFrame)),
      last: Math.max(...runs.map((run) => run.lastFrame)),
    });
  }

  /** The run's row for a frame. It stands still before its start and after its end. */
  row(run, frame) {
    return Math.min(Math.max(frame, run.firstFrame), run.lastFrame) - run.firstFrame;
  }

  pose(run, body, frame) {
    const fields = Object.keys(run.columns).filter((name) => name.startsWith(`${body}.`));
    return Object.fromEntries(fields.map((name) => [name.split(".")[1], run.columns[name][this.row(run, frame)]]));
  }

  taken(frame, run = this.runs[this.focus]) {
    return Object.keys(run.takenAt).map(Number).filter((diamond) => run.takenAt[diamond] <= frame);
  }

  paint(pen, frame) {
    const focused = this.runs[this.focus];
    for (const [index, resting] of this.data.elevators.entries()) {
      paintBody(pen, { ...resting, ...this.pose(focused, `elevator${index}`, frame) }, { fill: resting.colour });
    }
    for (const run of this.runs) if (run !== focused) this.paintRun(pen, run, frame, true);
    this.paintRun(pen, focused, frame, false);
  }

  paintPaths(pen) {
    for (const run of this.runs) this.paintTrails(pen, run, run.firstFrame, run.lastFrame, this.runs.length > 1);
  }

  paintTrails(pen, run, firstFrame, lastFrame, inRunColour) {
    const [from, to] = [this.row(run, firstFrame), this.row(run, lastFrame)];
    for (const name of this.data.characters) {
      const [x, y] = [run.columns[`${name}.x`], run.columns[`${name}.y`]];
      const trail = Array.from({ length: to - from + 1 }, (_, n) => [x[from + n], y[from + n]]);
      strokePath(pen, trail, 4, inRunColour ? run.colour : this.data.colours.trails[name]);
    }
  }

  paintRun(pen, run, frame, ghost) {
    const { colours, characters } = this.data;
    pen.globalAlpha = ghost ? GHOST_OPACITY : 1;
    this.paintTrails(pen, run, frame - TRAIL_SECONDS * this.rate, frame, ghost);
    for (const name of characters) {
      const fill = ghost ? run.colour : colours.bodies[name];
      paintBody(pen, this.pose(run, name, frame), { round: name === "circle", fill, outline: colours.ink, eyes: !ghost });
    }
    pen.globalAlpha = 1;
  }

  clock(frame) {
    return `frame ${frame}, ${(frame / this.rate).toFixed(2)} s`;
  }

  table(frame) {
    const rows = [["run", "diamonds", "character", "move", "x", "y", "vx", "vy", "height"]];
    for (const run of this.runs) {
      for (const [index, name] of this.data.characters.entries()) {
        const { move, x, y, vx, vy, height } = this.pose(run, name, frame);
        const ended = frame > run.lastFrame || (frame === run.lastFrame && run.error);
        const action = ended ? (run.error ? "failed" : "ended") : this.data.moves[move];
        const whole = index ? ["", ""] : [run, String(this.taken(frame, run).length)];
        rows.push([...whole, name, action, ...[x, y, vx, vy, height].map((value) => value.toFixed(1))]);
      }
    }
    return rows;
  }
}

/** A search's expansions: a disc on each node that grows with its count, and the chain of parents of the latest. */
class SearchTimeline {
  name = "Search";
  first = 0;

  static async load({ search, colours }) {
    const rate = Math.max(SLOWEST_SEARCH, search.shown / SEARCH_SECONDS);
    const columns = await unpack(search.table);
    return Object.assign(new SearchTimeline(), { search, colours, columns, rate, last: search.shown - 1 });
  }

  taken(step) {
    const bits = BigInt(`0x${this.search.sets[this.columns.set[step]]}`).toString(2);
    return [...bits].reverse().flatMap((bit, diamond) => (bit === "1" ? [diamond] : []));
  }

  paint(pen, step) {
    const { x, y, node, parent } = this.columns;
    const visits = new Map();
    for (let row = 0; row <= step; row++) {
      if (!visits.has(node[row])) visits.set(node[row], { row, count: 0 });
      visits.get(node[row]).count++;
    }
    pen.globalAlpha = 0.6;
    for (const { row, count } of visits.values()) {
      fillDisc(pen, x[row], y[row], 7 + 2 * Math.log2(count), this.colours.expanded);
    }
    pen.globalAlpha = 1;
    const chain = [];
    for (let row = step; row >= 0 && chain.length <= step; row = parent[row]) chain.push([x[row], y[row]]);
    strokePath(pen, chain, 8.5, "white");
    strokePath(pen, chain, 5, this.colours.current);
    fillDisc(pen, x[step], y[step], 13, "white");
    fillDisc(pen, x[step], y[step], 10, this.colours.current);
  }

  clock(step) {
    const { shown, total } = this.search;
    return `expansion ${step + 1} of ${total}${shown < total ? ` (${shown} kept)` : ""}`;
  }

  table(step) {
    const { node, parent, g, h } = this.columns;
    const from = parent[step] < 0 ? "none" : String(node[parent[step]]);
    const costs = [g[step], h[step], g[step] + h[step]].map((cost) => String(Number(cost.toPrecision(5))));
    return [
      ["search", "node", "from node", "g", "h", "f", "diamonds"],
      [this.search.method, String(node[step]), from, ...costs, this.taken(step).join(" ") || "none"],
    ];
  }
}
