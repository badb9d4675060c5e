function probesOf(report) {
  return Object.entries(report.probes).map(([name, description]) => {
    const counts = report.scenarios.map((scenario) => scenario.probes[name]).filter(Boolean);
    return {name, description, count: sum(counts), scenarios: counts.length};
  });
}

function probeTable(probes, tone, lastCell) {
  return html("div", {class: "card"}, html("table", {class: `probes ${tone}`},
      html("tr", {}, cells("th", "probe", "behaviour", "")),
      probes.map((probe) => html("tr", {}, cells("td", [sign(tone), " ", html("code", {}, probe.name)], probe.description, lastCell(probe))))));
}

function scenarioProbes(scenario, descriptions) {
  const probes = Object.entries(scenario.probes).map(([name, count]) => ({name, count, description: descriptions[name]}));
  return probes.length > 0 && section("Probes reached", probeTable(probes, "passed", ({count}) => counted(count, "time")));
}

function probesView(probes) {
  const reached = probes.filter((probe) => probe.count > 0);
  const missed = probes.filter((probe) => probe.count === 0);
  const reach = ({name, count, scenarios}) => [
    faint(`${counted(count, "time")} in `),
    html("button", {class: "link", onclick: () => address.visit({view: "", probe: name, q: "", status: "", scenario: ""})},
         counted(scenarios, "scenario")),
  ];
  return [
    html("div", {}, html("h2", {}, `${reached.length} of ${counted(probes.length, "probe")} reached`),
         faint("A probe marks a rare or important behaviour. What no scenario reaches is untested.")),
    missed.length > 0 && section("Never reached", probeTable(missed, "warned", () => "")),
    reached.length > 0 && section("Reached", probeTable(reached, "passed", reach)),
  ];
}

