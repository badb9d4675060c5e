const report = JSON.parse(byId("report").textContent);
const probes = probesOf(report);
const STATUSES = ["failed", "warned", "skipped", "passed"];

// Failures first, and otherwise in the order of the run.
const items = report.scenarios.map((scenario, index) => {
  const {failures, findings} = scenario.sample;
  const status = statusOf(scenario);
  const number = String(index + 1);
  const problems = [...failures, ...findings].map(({code, message}) => `${code} ${message}`);
  return {
    scenario, status, number,
    group: status === "passed" ? scenario.file.replace(/\/?[^/]*$/, "") || "." : status,
    words: [scenario.name, scenario.file, scenario.description, ...problems].join(" "),
    button: html("button", {class: status, title: scenario.name, "aria-label": `${scenario.name}, ${status}`,
                            onclick: () => address.visit({scenario: number})},
                 sign(status), html("span", {class: "name"}, scenario.name)),
  };
}).sort((one, other) => STATUSES.indexOf(one.status) - STATUSES.indexOf(other.status));

// What is on the page.
const shown = {filter: null, items: [], item: null, view: null};

function showSummary() {
  const total = (key) => sum(report.scenarios.map((scenario) => scenario[key]));
  const figure = (number, noun) => [plural(number, noun), numberText(number)];
  const verdict = `${report.passed} passed, ${report.failed} failed${report.skipped ? `, ${report.skipped} skipped` : ""}` +
                  (report.ok || report.failed > 0 ? "" : ", incomplete");
  document.title = `${verdict} · fauxlet`;
  fill(byId("verdict"), {class: `toned ${report.ok ? "passed" : "failed"}`}, [verdict]);
  refill(byId("figures"), [
    figure(total("runs"), "run"),
    figure(total("faultsStruck"), "fault"),
    figure(sum(report.scenarios.map((scenario) => scenario.sample.findings.length)), "note"),
    ["probes reached", `${probes.filter((probe) => probe.count > 0).length} of ${probes.length}`],
    ["of real time", durationText(total("wallSeconds"))],
  ].map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));

  const {held, count} = report.shards;
  const gaps = [report.interrupted && "The run was interrupted; these are its results so far.",
                held.length < count && `This is part of a sweep: shard ${held.join(", ")} of ${count}.`].filter(Boolean);
  refill(byId("gaps"), gaps.join(" ")).hidden = gaps.length === 0;
}

// Buttons that set one name in the address. They stay on the page, so that the focus does.
function showChoices(id, name, options) {
  const group = byId(id);
  if (group.childElementCount === 0) {
    refill(group, options.map(([value, label]) => choice(label, false, () => address.visit({[name]: value}))));
  }
  options.forEach(([value], index) => group.children[index].setAttribute("aria-pressed", value === address.get(name)));
}

function showList() {
  const [query, status, probe] = ["q", "status", "probe"].map(address.get);
  const filter = JSON.stringify([query, status, probe]);
  if (filter === shown.filter) return;
  shown.filter = filter;
  shown.items = items.filter((item) => (!status || item.status === status) && hasEveryWord(item.words, query) &&
                                       (!probe || Object.hasOwn(item.scenario.probes, probe)));
  if (document.activeElement !== byId("search")) byId("search").value = query;
  refill(byId("list"),
      probe && html("button", {class: "link", onclick: () => address.visit({probe: ""})}, `✕ only those that reach ${probe}`),
      shown.items.map((item, index) => [item.group !== shown.items[index - 1]?.group && html("h2", {}, item.group), item.button]));
}

function showScenario() {
  const item = shown.items.find(({number}) => number === address.get("scenario")) ?? shown.items[0];
  if (item !== shown.item) {
    shown.item?.button.removeAttribute("aria-current");
    shown.item = item;
    shown.view = item && scenarioView(item.scenario, report.probes);
    refill(byId("scenario"), shown.view?.nodes ?? faint("No scenario matches.")).scrollTop = 0;
    item?.button.setAttribute("aria-current", true);
    item?.button.scrollIntoView({block: "nearest"});
  }
  shown.view?.draw();
}

function showAddress() {
  const tally = (status) => items.filter((item) => item.status === status).length;
  showChoices("views", "view", [["", "Scenarios"], ["probes", "Probes"]]);
  showChoices("statuses", "status", [["", "all"], ...STATUSES.filter(tally).map((status) => [status, `${tally(status)} ${status}`])]);
  byId("probes-view").hidden = address.get("view") !== "probes";
  byId("scenarios-view").hidden = address.get("view") === "probes";
  showList();
  showScenario();
}

function followKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target instanceof HTMLInputElement) {
    if (event.key === "Enter" && event.target === byId("search")) byId("scenario").focus();
  } else if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "j" || event.key === "k") {
    const next = shown.items[shown.items.indexOf(shown.item) + (event.key === "j" ? 1 : -1)];
    if (next) address.amend({scenario: next.number});
  }
}

showSummary();
refill(byId("probes-view"), probesView(probes));
showAddress();
addEventListener("hashchange", showAddress);
addEventListener("resize", () => shown.view?.draw());
addEventListener("keydown", followKey);
byId("search").addEventListener("input", (event) => address.amend({q: event.target.value}));
