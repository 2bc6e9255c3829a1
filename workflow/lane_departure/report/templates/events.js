// The script of events.html. All that is shown follows from `state`, which the address holds.

const $ = (query) => document.querySelector(query);
const data = JSON.parse($("#data").textContent);
const { words, rules } = data;

const PAGE = 100;
const FILTERS = ["model", "part", "outcome", "side", "vehicle", "drive"];
const IDENTITY = ["part", "model", "drive", "time", "side"];
const DIGITS = { time: 1, lead: 2, margin_at_onset: 2, speed: 0, drift: 2, closest: 2 };
const COLUMNS = ["model", "drive", "side", "outcome", "mark", ...Object.keys(DIGITS)];
const DEPARTURES = ["timely", "late", "missed"];
const OUTCOMES = [...DEPARTURES, "false_alarm", "excused", "unverifiable", "in_doubt"];
const SIDES = { left: 1, right: 2 };
const SVG = "http://www.w3.org/2000/svg";

// Data

function rowsOf(columns) {
  const entries = Object.entries(columns);
  return entries[0][1].values.map((_, at) => {
    const row = {};
    for (const [name, { values, labels }] of entries) {
      row[name] = labels ? labels[values[at]] : values[at];
    }
    return row;
  });
}

const events = rowsOf(data.events);
const excursions = rowsOf(data.excursions);
const names = new Map(data.names);
const drives = new Map(data.drives.map(([name, zero], number) => [name, { zero, number }]));
const unpacked = new Map();

async function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = planes.length / 4;
  const values = new Float64Array(count);
  for (let at = 0, value = 0; at < count; at++) {
    let step = 0;
    for (let plane = 0; plane < 4; plane++) step |= planes[plane * count + at] << (8 * plane);
    value += step;
    values[at] = value === data.missing ? Number.NaN : value / 100;
  }
  return values;
}

/** The rows of a packed table in one drive, with `time` counted from the event. */
async function rowsAround(event, table, extra = {}) {
  const drive = drives.get(event.drive);
  if (!table || !drive) return [];
  const columns = [];
  for (const [name, text] of Object.entries({ ...table, ...extra })) {
    if (!unpacked.has(text)) unpacked.set(text, inflate(text));
    columns.push([name, await unpacked.get(text)]);
  }
  const { drive: numbers, time, held } = Object.fromEntries(columns);
  const [moment, reach] = [event.time - drive.zero, rules.around + rules.joined];
  const rows = [];
  for (let at = 0; at < time.length; at++) {
    const start = time[at] - moment;
    if (numbers[at] === drive.number && start <= reach && start + (held?.[at] ?? 0) >= -reach) {
      const row = Object.fromEntries(columns.map(([name, values]) => [name, values[at]]));
      rows.push({ ...row, time: start });
    }
  }
  return rows;
}

// Words

function fixed(value, digits) {
  return value
    .toFixed(digits)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
}

function say(key, values) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function spelt(name, value) {
  if (value === null || value === undefined) return name === "mark" ? "" : "–";
  if (name === "model") return names.get(value) + (value === data.recommended ? " ★" : "");
  if (name === "mark") return words[`verdict_${value}`];
  if (name in DIGITS) return fixed(name === "speed" ? 3.6 * value : value, DIGITS[name]);
  return ["part", "side", "outcome"].includes(name) ? words[`${name}_${value}`] : value;
}

function reasonOf(event) {
  if (!event.outcome) return words.no_event;
  if (event.side === "both") return say("spell", { seconds: fixed(event.end - event.time, 0) });
  if (event.outcome === "in_doubt") return data.excursionWords[event.reason];
  const exact = event.reason_seconds ?? 0;
  // Rounded up, a late warning would seem to have had the lead that is needed.
  const shown = event.reason === "too_late" ? Math.min(exact, rules.lead - 0.01) : exact;
  const seconds = fixed(shown, DEPARTURES.includes(event.outcome) ? 2 : 1);
  const excursion = excursionOf(event);
  const doubt = data.excursionWords[excursion?.reason] ?? "";
  const sentence = say(`reason_${event.reason}`, { ...rules, seconds, doubt });
  const isUnsaid = event.reason === "repeat" && excursion;
  return isUnsaid ? `${sentence} ${say("also_over", { doubt })}` : sentence;
}

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? SVG : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The review: the lines that the run has read, and over them this browser's edits.

const STORE = `lane-departure review ${location.pathname.replace(/[^/]*$/, "")}`;
const keyOf = (mark) => JSON.stringify([mark.drive, mark.side, mark.time]);
const applied = new Map(rowsOf(data.review).map((mark) => [keyOf(mark), mark]));
let edits = new Map();
let isStored = true;

function loadEdits() {
  try {
    edits = new Map(JSON.parse(localStorage.getItem(STORE)));
  } catch {
    isStored = false;
  }
}

function edit(key, mark) {
  if (isStored) loadEdits(); // Another tab may have added some.
  edits.set(key, mark);
  storeEdits();
  show();
}

function storeEdits() {
  for (const [key, mark] of edits) {
    if (applied.get(key)?.verdict === mark?.verdict) edits.delete(key);
  }
  try {
    localStorage.setItem(STORE, JSON.stringify([...edits]));
  } catch {
    isStored = false;
  }
}

function allMarks() {
  const ours = [...edits].filter(([, mark]) => !mark || drives.has(mark.drive));
  return [...new Map([...applied, ...ours]).values()].filter(Boolean);
}

/** The excursion that an event is about, if there is one. */
function excursionOf(event, ahead = isAlarm(event) ? rules.grace : 0) {
  return excursions.find(
    ({ drive, side, time, end }) =>
      drive === event.drive &&
      side === event.side &&
      time <= event.time + ahead + 0.005 &&
      end >= event.time - 0.005,
  );
}

function isAlarm(event) {
  return !DEPARTURES.includes(event.outcome) && event.outcome !== "in_doubt";
}

/** A loss of the lines has no side, but a line of the review needs one. */
const withSide = (event) => (event.side === "both" ? { ...event, side: "left" } : event);

function markOf(shown, marks) {
  const event = withSide(shown);
  const own = marks.filter(({ drive, side }) => drive === event.drive && side === event.side);
  if (!own.length) return undefined;
  const excursion = excursionOf(event);
  if (excursion) return own.find(({ time }) => Math.abs(time - excursion.time) < 0.005);
  return own.find(({ time }) => time >= event.time && time <= event.time + rules.grace);
}

function setMark({ drive, side, time }, verdict) {
  const isNear = (other) =>
    other.drive === drive && other.side === side && Math.abs(other.time - time) <= 1;
  // The run gives a line to the excursion that starts within a second of it.
  const excursion = excursionOf({ drive, side, time }, 0) ?? excursions.find(isNear);
  const isFound = excursion && excursion.found_as !== "added";
  const mark = { drive, side, verdict, time: (excursion ?? allMarks().find(isNear))?.time ?? time };
  edit(keyOf(mark), { ...mark, added: Number(!isFound && verdict !== "departure") });
}

async function toggleMark(verdict) {
  const event = state.event && withSide(state.event);
  const mark = event && markOf(event, allMarks());
  if (mark?.verdict === verdict) return edit(keyOf(mark), null);
  if (!event || (state.event.side === "both" && verdict === "departure")) return;
  let time = (excursionOf(event) ?? event).time;
  if (mark) edit(keyOf(mark), null);
  if (verdict === "departure" && !excursionOf(event)) {
    // It is placed where the car came closest.
    const margin = (frame) => frame[`smooth_${event.side}`];
    const ahead = (await rowsAround(event, data.frames))
      .filter((frame) => frame.time >= 0 && frame.time < rules.grace && margin(frame) < 9)
      .sort((a, b) => margin(a) - margin(b));
    time = Math.round(1000 * (time + (ahead[0]?.time ?? 0))) / 1000;
  }
  setMark({ ...event, time }, verdict);
}

function exportMarks() {
  const marks = allMarks().sort((a, b) => a.drive.localeCompare(b.drive) || a.time - b.time);
  const columns = ["drive", "time", "side", "verdict"];
  if (marks.some((mark) => mark.added)) columns.push("added");
  const cell = (value) => {
    if (typeof value !== "string") return value;
    const text = value.replace(/^(?=[=+@'-])/, "'"); // or a spreadsheet would run it
    return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lines = [columns, ...marks.map((mark) => columns.map((name) => cell(mark[name])))];
  const file = new Blob([`\ufeff${lines.join("\n")}\n`], { type: "text/csv" });
  const link = add(document.body, "a", { href: URL.createObjectURL(file), download: "review.csv" });
  link.click();
  link.remove();
}

function showReview(marks) {
  const fresh = marks.filter((mark) => edits.has(keyOf(mark))).length;
  const status = say("marks", { count: marks.length, fresh });
  $("#review-status").textContent = isStored ? status : `${status} ${words.not_stored}`;
  $("#marks").replaceChildren();
  for (const mark of marks) {
    const parts = ["drive", "time", "side"].map((name) => spelt(name, mark[name]));
    const text = `${[...parts, spelt("mark", mark.verdict)].join(" · ")} `;
    const item = add($("#marks"), "li", {}, text);
    add(item, "button", {}, words.remove).onclick = () => edit(keyOf(mark), null);
  }
}

// The state, and the address

let state;
let listed = [];
let listedFor;

function list() {
  const wanted = JSON.stringify([...FILTERS, "sort"].map((name) => state[name]));
  if (wanted === listedFor) return;
  listedFor = wanted;
  const exact = FILTERS.filter((name) => name !== "drive" && state[name]);
  const text = state.drive.toLowerCase();
  listed = (state.outcome === "in_doubt" ? inDoubt(state) : events).filter(
    (event) =>
      exact.every((name) => event[name] === state[name]) &&
      (!text || event.drive.toLowerCase().includes(text)),
  );
  const [name, sign] = state.sort.startsWith("-") ? [state.sort.slice(1), -1] : [state.sort, 1];
  const order = (a, b) => (a === null) - (b === null) || sign * ((a > b) - (a < b));
  if (name) listed.sort((a, b) => order(a[name], b[name]));
}

/** These belong to no system, so they are listed only when asked for. */
function inDoubt({ model, part }) {
  const shown = { outcome: "in_doubt", model: model || data.first, part: part || "test" };
  const spells = rowsOf(data.spells).map((spell) => ({ ...spell, side: "both" }));
  const doubts = [...excursions.filter((found) => found.in_doubt), ...spells];
  return doubts.map((found) => ({ lead: null, drift: null, closest: null, ...found, ...shown }));
}

const isSame = (a, b) => IDENTITY.every((name) => a[name] === b[name]);

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const usual = { model: data.first, part: "test" };
  state = { sort: address.get("sort") ?? "" };
  for (const name of FILTERS) {
    const field = $("#filters").elements[name];
    field.value = address.get(name) ?? usual[name] ?? "";
    if (field.selectedIndex < 0) field.value = usual[name] ?? ""; // a link into another study
    state[name] = field.value;
  }
  list();
  const [part, model, drive, time, side] = address.getAll("event");
  const named = { part, model, drive, time: Number(time), side };
  const isKnown =
    names.has(model) && drives.has(drive) && `side_${side}` in words && named.time < Infinity;
  const find = (rows) => rows.find((event) => isSame(event, named));
  state.event = isKnown ? (find(listed) ?? find(events) ?? named) : listed[0];
  show();
}

let addressTimer;

/** `inPassing` is for typing and for a key that is held down, which would flood the history. */
function writeAddress(inPassing) {
  const address = new URLSearchParams();
  for (const name of [...FILTERS, "sort"]) {
    if (state[name] || ["model", "part"].includes(name)) address.set(name, state[name]);
  }
  for (const name of state.event ? IDENTITY : []) address.append("event", state.event[name]);
  const write = () => {
    if (location.hash !== `#${address}`) history.pushState(null, "", `#${address}`);
  };
  clearTimeout(addressTimer);
  if (inPassing) addressTimer = setTimeout(write, 250);
  else write();
}

function change(changes, inPassing = false) {
  const before = state.event;
  Object.assign(state, changes);
  list();
  if (before && ("model" in changes || "part" in changes)) {
    state.event = sameMoment(before);
  } else if (!("event" in changes)) {
    state.event = listed.find((event) => before && isSame(event, before)) ?? listed[0];
  }
  writeAddress(inPassing);
  show();
}

/** What the chosen system made of that moment: its nearest event, or else that it had none. */
function sameMoment(before) {
  const { drive, time, side } = before;
  const [model, part] = [state.model || before.model, state.part || before.part];
  const distance = (event) => Math.abs(event.time - time);
  const near = (before.outcome === "in_doubt" ? listed : events)
    .filter((event) => event.drive === drive && event.side === side)
    .filter((event) => event.model === model && event.part === part)
    .filter((event) => distance(event) <= (isAlarm(before) ? rules.joined : 0))
    .sort((a, b) => distance(a) - distance(b));
  return near[0] ?? { part, model, drive, time, side };
}

const place = () => listed.findIndex((event) => state.event && isSame(event, state.event));

function goTo(number, inPassing) {
  if (listed[number]) change({ event: listed[number] }, inPassing);
}

// The list

function show() {
  const [at, marks] = [place(), allMarks()];
  const first = PAGE * Math.floor(Math.max(at, 0) / PAGE);
  const rows = listed.slice(first, first + PAGE);
  const counts = { first: rows.length && first + 1, last: first + rows.length };
  $("#count").textContent = say("count", { ...counts, total: listed.length });
  for (const [id, target] of Object.entries({
    previous: at - 1,
    next: at + 1,
    "previous-page": first - PAGE,
    "next-page": first + PAGE,
  })) {
    $(`#${id}`).disabled = !listed[target];
    $(`#${id}`).onclick = () => goTo(target);
  }
  for (const head of document.querySelectorAll("th")) {
    const { name } = head.dataset;
    head.ariaSort = { [name]: "ascending", [`-${name}`]: "descending" }[state.sort] ?? null;
    head.hidden = name === "model" && Boolean(state.model);
  }
  $("tbody").replaceChildren();
  rows.forEach((event, number) => {
    const row = add($("tbody"), "tr", first + number === at ? { class: "picked" } : {});
    const values = { ...event, mark: markOf(event, marks)?.verdict };
    for (const name of COLUMNS.slice(state.model ? 1 : 0)) {
      add(row, "td", name in DIGITS ? { class: "number" } : {}, spelt(name, values[name]));
    }
    row.onclick = () => goTo(first + number);
  });
  keepInView($(".picked"));
  showEvent(state.event, at >= 0, marks);
  showReview(marks);
}

/** Scrolls the list alone. The page stays where it is. */
function keepInView(row) {
  if (!row) return;
  const box = $("#list");
  const [above, below] = [$("thead").offsetHeight, box.clientHeight - 2 * row.offsetHeight];
  const top = row.offsetTop;
  box.scrollTop = Math.min(Math.max(box.scrollTop, top - below), top - above);
}

function showEvent(event, isListed, marks) {
  $("#heading").textContent = event ? headingOf(event) : words.nothing;
  const aside = event?.outcome && !isListed ? ` ${words.not_listed}` : "";
  $("#reason").textContent = event ? reasonOf(event) + aside : "";
  for (const button of document.querySelectorAll("[data-verdict]")) {
    button.disabled = !event || (event.side === "both" && button.dataset.verdict === "departure");
    button.ariaPressed = Boolean(event && markOf(event, marks)?.verdict === button.dataset.verdict);
  }
  if (event) {
    const { missed_drive, missed_side } = $("#missed").elements;
    [missed_drive.value, missed_side.value] = [event.drive, withSide(event).side];
  }
  drawTimeline(event);
}

function headingOf(event) {
  const parts = [spelt("model", event.model), event.drive, `${fixed(event.time, 1)} s`];
  parts.push(spelt("side", event.side));
  return [...parts, ...(event.outcome ? [spelt("outcome", event.outcome)] : [])].join(" · ");
}

// The timeline

let drawings = 0;

async function drawTimeline(event) {
  const svg = $("#timeline");
  const number = ++drawings;
  if (!event) return svg.replaceChildren();
  const systemOf = (model) =>
    data.systems[`${event.part} ${model}`] ?? data.systems[`test ${model}`] ?? {};
  const { trace, levels } = systemOf(event.model);
  const frames = await rowsAround(event, data.frames, trace ? { trace } : {});
  const alarms = new Map();
  for (const model of names.keys())
    alarms.set(model, await rowsAround(event, systemOf(model).alarms));
  if (number !== drawings) return; // The user has moved on.

  svg.replaceChildren();
  const plot = new Plot(svg);
  const [from, to] = isAlarm(event) ? [0, rules.grace] : [-rules.grace, -rules.lead];
  plot.windows = [
    ...(event.outcome === "in_doubt" ? [] : [["due", from, to]]),
    ...lostSpells(frames, "margin_left").map((s) => ["lost", ...s]),
  ];
  drawMargins(plot, frames);
  const level = levels && rowsOf(levels).find(({ drive }) => drive === event.drive);
  if (level) drawQuantity(plot, frames, level, event.model);
  plot.timeAxis();
  drawBars(plot, event, frames, alarms);
  plot.finish();
  drawKey(event, level);
  svg.onclick = (click) => {
    const time = event.time + plot.timeAt(click.clientX - svg.getBoundingClientRect().left);
    $("#missed").elements.missed_time.value = time.toFixed(1);
  };
}

/** Panels and rows of bars, one below the other, on one axis of time. */
class Plot {
  constructor(svg) {
    this.svg = svg;
    this.width = Math.max(svg.clientWidth, 280);
    [this.left, this.right, this.top] = [this.width < 450 ? 105 : 150, this.width - 10, 0];
  }

  x(time) {
    const share = Math.min(1, Math.max(0, (time + rules.around) / (2 * rules.around)));
    return this.left + share * (this.right - this.left);
  }

  timeAt(x) {
    return rules.around * ((2 * (x - this.left)) / (this.right - this.left) - 1);
  }

  text(x, y, text, anchor = "end", kind = "") {
    return add(this.svg, "text", { x, y, "text-anchor": anchor, class: kind }, text);
  }

  bar(kind, from, to, y, height) {
    if (to < -rules.around || from > rules.around) return;
    const [x, width] = [this.x(from), Math.max(2, this.x(to) - this.x(from))];
    add(this.svg, "rect", { class: kind, x, y, width, height });
  }

  /** The axis spans all the `values`, so nothing is cut off. Gives its scale. */
  panel(title, values, height, label = (tick) => String(tick).replace("-", "−")) {
    const known = values.filter(Number.isFinite);
    const [least, most] = [Math.min(...known), Math.max(...known)];
    const step = [0.02, 0.05, 0.1, 0.25, 0.5, 1, 2].find((s) => most - least <= 4.5 * s) ?? 5;
    const low = Math.floor(least / step);
    const high = Math.max(Math.ceil(most / step), low + 1);
    const top = this.top + 26;
    const y = (value) => top + (height * (high - value / step)) / (high - low);
    this.text(0, top - 10, title, "start", "own");
    if (low < 0) this.bar("over", -rules.around, rules.around, y(0), top + height - y(0));
    for (const window of this.windows) this.bar(...window, top, height);
    for (let count = low; count <= high; count++) {
      const tick = Number((count * step).toFixed(2));
      this.level("grid", y(tick));
      this.text(this.left - 6, y(tick) + 4, label(tick));
    }
    add(this.svg, "path", { class: "moment", d: `M${this.x(0)},${top}v${height}` });
    this.top = top + height + 4;
    return y;
  }

  level(kind, y) {
    add(this.svg, "path", { class: kind, d: `M${this.left},${y}H${this.right}` });
  }

  line(kind, frames, heightOf) {
    let last = -Infinity;
    const steps = frames.filter(isShown).map((frame) => {
      if (Number.isNaN(heightOf(frame))) return "";
      const command = frame.time - last > rules.gap + 0.02 ? "M" : "L";
      last = frame.time;
      return `${command}${this.x(frame.time).toFixed(1)},${heightOf(frame).toFixed(1)}`;
    });
    add(this.svg, "path", { class: kind, d: steps.join("") });
  }

  timeAxis() {
    const step = Math.ceil(rules.around / 3);
    for (let time = -3 * step; time <= 3 * step; time += step) {
      if (isShown({ time })) this.text(this.x(time), this.top + 12, fixed(time, 0), "middle");
    }
    this.text(this.x(0), this.top + 27, words.seconds, "middle");
    this.top += 34;
    this.barsTop = this.top;
  }

  /** Each span is its kind, start, end and the bits of its sides. Left is the upper half. */
  row(title, spans, kind = "") {
    const label = this.text(this.left - 6, this.top + 10, title, "end", kind);
    while (label.getComputedTextLength() > this.left - 6) {
      label.textContent = `${label.textContent.slice(0, -2)}…`;
    }
    add(label, "title", {}, title);
    this.level("grid", this.top + 6);
    for (const [spanKind, from, to, sides] of spans) {
      const thickness = spanKind.startsWith("heard") ? 1.5 : 6;
      if (sides & SIDES.left) this.bar(spanKind, from, to, this.top + 6 - thickness, thickness);
      if (sides & SIDES.right) this.bar(spanKind, from, to, this.top + 6, thickness);
    }
    this.top += 16;
  }

  finish() {
    add(this.svg, "path", { class: "moment", d: `M${this.x(0)},${this.barsTop}V${this.top}` });
    this.svg.setAttribute("viewBox", `0 0 ${this.width} ${this.top}`);
  }
}

const isShown = ({ time }) => Math.abs(time) <= rules.around;

/** The spells of the timeline in which a column has no value. */
function lostSpells(frames, column) {
  const seen = frames.filter((frame) => !Number.isNaN(frame[column])).map(({ time }) => time);
  const ends = [...seen, Infinity];
  const gaps = [-Infinity, ...seen].map((start, at) => [start, ends[at]]);
  return gaps.filter(([start, end]) => end - start > rules.gap + 0.02);
}

function drawMargins(plot, frames) {
  const lines = Object.keys(SIDES).flatMap((side) => [
    [`margin_${side}`, `camera ${side}`],
    [`smooth_${side}`, `margin ${side}`],
  ]);
  const values = frames.filter(isShown).flatMap((frame) => lines.map(([name]) => frame[name]));
  const title = data.hasReference ? words.margin_by_reference : words.margin;
  const y = plot.panel(title, [-0.1, 0.5, ...values], 130);
  for (const [name, kind] of lines) plot.line(kind, frames, (frame) => y(frame[name]));
}

function drawQuantity(plot, frames, { unit, on_at, off_at }, model) {
  const value = (frame) => frame.trace / (unit ? 1 : 10);
  const title = say("quantity", { quantity: data.watches[model] ?? words[`unit_${unit}`] });
  const label = (tick) => (tick >= rules.longest ? "≥ " : "") + String(tick).replace("-", "−");
  const levels = [on_at, Math.min(off_at, rules.longest)];
  const y = plot.panel(title, [0, ...levels, ...frames.filter(isShown).map(value)], 80, label);
  plot.level("off_at", y(levels[1]));
  plot.level("on_at", y(levels[0]));
  plot.line("quantity", frames, (frame) => y(value(frame)));
}

function drawBars(plot, event, frames, alarms) {
  const alarmRow = (model, kind) => {
    const spans = alarms.get(model).flatMap(({ time, seconds, held, sides }, at, all) => {
      const next = all[at + 1];
      const isJoined = next?.sides === sides && next.time - time - held < rules.joined;
      return [
        [`heard ${kind}`, time, isJoined ? next.time : time + held, sides],
        [`alarm ${kind}`, time, time + seconds + 0.1, sides],
      ];
    });
    plot.row(spelt("model", model), spans, kind);
  };
  alarmRow(event.model, "own");
  const near = excursions.filter(({ drive }) => drive === event.drive);
  const fromEvent = (time) => time - event.time;
  plot.row(
    words.row_excursions,
    near.map(({ time, end, side }) => ["excursion", fromEvent(time), fromEvent(end), SIDES[side]]),
  );
  plot.row(
    words.row_signal,
    frames.map(({ time, signalling }) => ["signal", time, time + 0.11, signalling]),
  );
  if (data.hasReference) {
    const spells = lostSpells(frames, "smooth_left");
    plot.row(
      words.row_reference,
      spells.map((spell) => ["lost", ...spell, SIDES.left | SIDES.right]),
    );
  }
  plot.top += 5;
  for (const model of names.keys()) if (model !== event.model) alarmRow(model, "");
}

function drawKey(event, level) {
  const lines = ["left", "right", "camera", ...(level ? ["on_at", "off_at"] : [])];
  const value = level ? fixed(level.on_at, level.unit ? 2 : 3) : "";
  $("#key").replaceChildren();
  for (const kind of [...lines, "due", "lost"]) {
    const entry = add($("#key"), "span");
    const sample = add(entry, "svg");
    const look = kind === "camera" ? "camera left" : kind;
    if (lines.includes(kind)) add(sample, "path", { class: look, d: "M0,5h22" });
    else add(sample, "rect", { class: kind, width: 22, height: 10 });
    const key = kind === "due" && isAlarm(event) ? "key_awaited" : `key_${kind}`;
    entry.append(say(key, { value, unit: level?.unit }));
  }
}

// Wiring

const choices = {
  model: [...names.keys()],
  part: data.parts,
  outcome: OUTCOMES,
  side: Object.keys(SIDES),
  vehicle: [
    ...new Set([...(data.events.vehicle.labels ?? []), ...(data.excursions.vehicle.labels ?? [])]),
  ].sort(),
};
for (const name of FILTERS) {
  const label = add($("#filters"), "label", {}, words[name]);
  const field = add(label, name in choices ? "select" : "input", { name });
  for (const value of name in choices ? ["", ...choices[name]] : []) {
    const isRecommended = name === "model" && value && value === data.recommended;
    const text = value ? spelt(name, value) : words.all;
    add(field, "option", { value }, isRecommended ? `${text} ${words.recommended}` : text);
  }
  if (name === "part" && data.parts.length < 2) label.style.display = "none";
  field.oninput = () => change({ [name]: field.value }, name === "drive");
}
for (const name of COLUMNS) {
  const head = add($("thead tr"), "th", {
    "data-name": name,
    class: name in DIGITS ? "number" : "",
  });
  if (name === "mark") head.textContent = words.mark;
  else add(head, "button", {}, words[name]);
  head.onclick = () => name === "mark" || change({ sort: state.sort === name ? `-${name}` : name });
}
for (const button of document.querySelectorAll("[data-verdict]")) {
  button.onclick = () => toggleMark(button.dataset.verdict);
}
$("#filters").onsubmit = (submission) => submission.preventDefault();
$("#missed").onsubmit = (submission) => {
  submission.preventDefault();
  const { missed_drive: drive, missed_time: time, missed_side: side } = $("#missed").elements;
  if (drives.has(drive.value)) {
    setMark({ drive: drive.value, side: side.value, time: time.valueAsNumber }, "departure");
  } else {
    $("#review-status").textContent = say("unknown_drive", { drive: drive.value });
  }
};
$("#export").onclick = exportMarks;
$("#explain").onclick = () => $("#terms").scrollIntoView();
addEventListener("keydown", (press) => {
  const isTyping = press.target.matches("input, select");
  if (isTyping || press.altKey || press.ctrlKey || press.metaKey) return;
  const step = { ArrowRight: 1, ArrowDown: 1, j: 1, ArrowLeft: -1, ArrowUp: -1, k: -1 }[press.key];
  const verdict = { d: "departure", i: "intended", t: "tracker_error" }[press.key];
  if (step) goTo(place() + step, press.repeat);
  if (verdict) toggleMark(verdict);
  if (step || verdict) press.preventDefault();
});
addEventListener("popstate", () => {
  clearTimeout(addressTimer);
  readAddress();
});
addEventListener("resize", () => drawTimeline(state.event));
loadEdits();
storeEdits();
readAddress();
