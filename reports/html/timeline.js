const LANE_HEIGHT = 22;
const AXIS_HEIGHT = 28;
const LABELS_WIDTH = 232;
const MARGIN = 22;
const MOST_LANES = 20;
const LONG_WAIT_SECONDS = 1;

// The timeline's entries in order: its moments, and one for what was left out.
function entriesOf(run) {
  const {moments, leftOut, leftOutFrom, leftOutTo} = run.detail.timeline;
  let step = 0;
  const entries = moments.map((moment) => ({...moment, step: moment.kind === "step" ? ++step : 0}));
  if (leftOut > 0) {
    const text = `${counted(leftOut, "moment")} up to ${clockText(leftOutTo)} left out; --trace writes them all`;
    const after = entries.findIndex((entry) => entry.time >= leftOutFrom);
    entries.splice(after, 0, {time: leftOutFrom, until: leftOutTo, lane: "", kind: "omission", text});
  }
  const failedStep = run.failures.map((failure) => /^step (\d+)/.exec(failure.message)?.[1]).find(Boolean);
  for (const entry of entries) entry.tone = entry.step === Number(failedStep) ? "failed" : "plain";
  return entries;
}

const isMark = (entry) => entry.kind !== "step" && entry.kind !== "omission";
const classesOf = (entry) => `kind-${entry.kind} ${entry.tone} ${entry.trouble ? "trouble" : ""}`;
const entryText = (entry) => (entry.step ? `step ${entry.step}: ${entry.text}` : entry.text);

// Gives the lanes from top to bottom, which is the way of a pod, and a function that tells an entry's lane.
// Where there are too many, components of one sort share a lane.
function lanesOf(entries) {
  const order = ["faults", "scenario", "controller-manager", "scheduler", "container", "kubelet", "driver", "runtime"];
  const rank = (lane) => (order.indexOf(lane.split("/")[0]) + order.length + 1) % (order.length + 1);
  const marks = entries.filter(isMark);
  const crowded = new Set(marks.map((mark) => mark.lane)).size > MOST_LANES;
  const laneOf = (entry) => (crowded ? entry.lane.replace(/\/.*/s, "/*") : entry.lane);
  const lanes = [...new Set(marks.map(laneOf))];
  lanes.sort((one, other) => rank(one) - rank(other) || one.localeCompare(other, "en", {numeric: true}));
  return {lanes, laneOf};
}

// Work takes milliseconds and waiting minutes, so each entry gets room of its own, and a pause as much more as its
// logarithm. Gives each entry's x, then that of the run's end.
function positionsOf(entries, end, room) {
  const pitch = Math.max(1.5, Math.min(5, room / 2 / entries.length));
  const gaps = [...entries, {time: end}].map((entry, index) => {
    const previous = entries[index - 1];
    if (!previous) return 0;
    const pause = Math.max(0, entry.time - previous.time);
    const least = pause >= LONG_WAIT_SECONDS || previous.kind === "omission" ? 40 : previous.step ? 19 : pitch;
    return least + 3 * Math.log10(1 + pause * 1000);
  });
  const stretch = Math.min(4, Math.max(1, (room - 2 * MARGIN) / sum(gaps)));
  let x = MARGIN;
  return gaps.map((gap) => (x += gap * stretch));
}

function pauseShapes(entries, end, xs, height) {
  return entries.map((entry, index) => {
    const pause = (entries[index + 1]?.time ?? end) - entry.time;
    const omitted = entry.kind === "omission";
    if (pause < LONG_WAIT_SECONDS && !omitted) return null;
    const [left, right] = [xs[index] + 7, xs[index + 1] - 7];
    return [
      svg("rect", {class: omitted ? "omitted" : "wait", x: left, y: AXIS_HEIGHT, width: right - left, height: height - AXIS_HEIGHT},
          svg("title", {}, omitted ? entry.text : `nothing shown for ${durationText(pause)}`)),
      svg("text", {x: (left + right) / 2, y: AXIS_HEIGHT - 10}, omitted ? "⋯" : durationText(pause)),
    ];
  });
}

function clockShapes(entries, xs, y) {
  let free = 0;
  return entries.map((entry, index) => {
    const endsWait = index > 0 && entry.time - entries[index - 1].time >= LONG_WAIT_SECONDS;
    if (xs[index] < free + (endsWait || index === 0 ? 0 : 70)) return null;
    free = xs[index] + 62;
    return svg("text", {x: xs[index], y}, clockText(entry.time));
  });
}

function entryShape(entry, x, y, height, onclick) {
  const tip = svg("title", {}, `${clockText(entry.time)} ${entry.lane}\n${entryText(entry)}`);
  if (entry.step) {
    return svg("g", {class: `step ${entry.tone}`, onclick}, tip, svg("line", {x1: x, x2: x, y1: 20, y2: height}),
               svg("circle", {cx: x, cy: 14, r: 9}), svg("text", {x, y: 18}, String(entry.step)));
  }
  const attributes = {class: `mark ${classesOf(entry)}`, onclick};
  if (!entry.trouble) return svg("circle", {...attributes, cx: x, cy: y, r: 4.5}, tip);
  return svg("path", {...attributes, d: `M${x} ${y - 7}l6 7l-6 7l-6 -7z`}, tip);
}

function chartOf(entries, end, room, choose) {
  const {lanes, laneOf} = lanesOf(entries);
  const xs = positionsOf(entries, end, room - LABELS_WIDTH);
  const width = Math.floor(xs.at(-1) + MARGIN);
  const height = AXIS_HEIGHT + lanes.length * LANE_HEIGHT;
  const yOf = (lane) => AXIS_HEIGHT + LANE_HEIGHT * (0.5 + lanes.indexOf(lane));
  for (const [index, entry] of entries.entries()) {
    if (entry.kind !== "omission") entry.shape = entryShape(entry, xs[index], yOf(laneOf(entry)), height, () => choose(entry));
  }
  const plot = svg("svg", {width, height: height + LANE_HEIGHT, role: "img", "aria-label": "The moments listed below, by component"},
      pauseShapes(entries, end, xs, height),
      lanes.map((lane) => svg("line", {class: "lane", x1: 0, x2: width, y1: yOf(lane), y2: yOf(lane)})),
      entries.map((entry, index) => entry.kind === "fault" &&
          svg("line", {class: "strike", x1: xs[index], x2: xs[index], y1: AXIS_HEIGHT, y2: height})),
      clockShapes(entries, xs, height + 14),
      entries.map((entry) => entry.shape));
  const label = (text, tall, tone = "") =>
    html("div", {class: tone, title: text, style: `line-height: ${tall}px`}, text.replace(/^container\/[^/]+\//, ""));
  return html("div", {class: "chart"},
      html("div", {class: "lanes"}, label("steps and waits", AXIS_HEIGHT, "faint"), lanes.map((lane) => label(lane, LANE_HEIGHT)),
           label("virtual time", LANE_HEIGHT, "faint")),
      html("div", {class: "plot"}, plot));
}

function momentsView(entries, end, room) {
  const list = html("div", {class: "moments"});
  const choose = (entry) => {
    for (const each of entries) [each.row, each.shape].forEach((node) => node?.classList.toggle("chosen", each === entry));
    entry.shape?.scrollIntoView({block: "nearest", inline: "nearest"});
    entry.row.scrollIntoView({block: "nearest"});
  };
  for (const entry of entries) {
    const lane = isMark(entry) && [html("span", {class: "swatch"}), entry.lane];
    entry.row = html("tr", {class: classesOf(entry), onclick: () => choose(entry)},
                     cells("td", clockText(entry.time), lane, entryText(entry)));
  }
  return [chartOf(entries, end, room, choose), refill(list, html("table", {}, entries.map((entry) => entry.row)))];
}

// Gives the section, and a function that draws it by the filters in the address.
function timelineSection(run) {
  const entries = entriesOf(run);
  const kinds = [...new Set(entries.filter(isMark).map((entry) => entry.kind))].sort();
  const hidden = () => address.get("hide").split(",").filter(Boolean);
  const toggle = (kind) =>
    address.amend({hide: (hidden().includes(kind) ? hidden().filter((each) => each !== kind) : [...hidden(), kind]).join(",")});
  const switches = kinds.map((kind) => choice([html("span", {class: `swatch kind-${kind}`}), kind], true, () => toggle(kind)));
  const search = html("input", {type: "search", placeholder: "Filter moments", "aria-label": "Filter moments",
                                oninput: () => address.amend({moments: search.value})});
  const card = html("div", {class: "card"});
  const omission = entries.find((entry) => entry.kind === "omission");

  const draw = () => {
    const [query, unwanted] = [address.get("moments"), hidden()];
    if (document.activeElement !== search) search.value = query;
    switches.forEach((button, index) => button.setAttribute("aria-pressed", !unwanted.includes(kinds[index])));
    const wanted = (entry) => !isMark(entry) || (!unwanted.includes(entry.kind) && hasEveryWord(`${entry.lane} ${entry.text}`, query));
    refill(card, momentsView(entries.filter(wanted), run.virtualSeconds, card.clientWidth));
    // A run ends where it fails.
    if (run.failures.length > 0) {
      card.querySelector(".plot").scrollLeft = card.querySelector("svg").clientWidth;
      card.querySelector(".moments").scrollTop = entries.findLast((entry) => entry.step)?.row.offsetTop;
    }
  };
  const filters = html("div", {class: "row"}, search, html("div", {class: "choices kinds"}, switches));
  return {node: section("Timeline", filters, omission && faint(omission.text), card), draw};
}

