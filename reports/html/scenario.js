function statusOf(scenario) {
  if (scenario.skipped) return "skipped";
  return !scenario.passed ? "failed" : scenario.sample.findings.length > 0 ? "warned" : "passed";
}

const titled = (title, content) => html("div", {}, html("h4", {}, title), content);
const linesBlock = (title, lines) => lines.length > 0 && titled(title, html("pre", {}, lines.join("\n")));

function copyable(text) {
  const block = html("pre", {}, text);
  const copy = () => {
    // The clipboard is closed to a page served over plain HTTP, which leaves the selection.
    getSelection().selectAllChildren(block);
    navigator.clipboard?.writeText(text);
  };
  return html("div", {class: "copyable"}, block, html("button", {class: "link", onclick: copy}, "Copy"));
}

function comparisonTable(fields) {
  return fields.length > 0 && html("table", {class: "comparison"},
      html("tr", {}, cells("th", "field", "expected", "found")),
      fields.map(({path, expected, found, differs}) =>
        html("tr", {class: differs ? "failed" : ""}, cells("td", `${differs ? "!" : "\u00a0"} ${path}`, expected, found))));
}

function failureCard(failure) {
  const place = [failure.file, failure.line, failure.column].filter(Boolean).join(":");
  return html("article", {class: "card padded stack notice failed"},
      html("div", {}, html("b", {}, failure.message), html("p", {class: "mono faint"}, place)),
      failure.details.length > 0 && html("pre", {}, failure.details.join("\n")),
      comparisonTable(failure.comparison),
      linesBlock("Last events", failure.events),
      failure.explanation && linesBlock("Explanation", [failure.explanation.trimEnd()]));
}

function findingCard({code, message}) {
  return html("p", {class: "card padded notice warned"}, badge("warned", code), " ", message);
}

function replayCard(run) {
  return (run.replay || run.chaosFaults.length > 0) && html("div", {class: "card padded stack"},
      linesBlock("Faults that chaos added", run.chaosFaults),
      run.replay && titled("Replay", copyable(run.replay)),
      run.reproduction && html("details", {}, html("summary", {}, "As a plain scenario, to save beside this one"), copyable(run.reproduction)));
}

function causeCards({example, runs, otherFaults}) {
  return [...example.failures.map(failureCard), replayCard(example),
    runs > 1 && html("div", {class: "card padded stack"}, linesBlock(`${numberText(runs - 1)} more failed in the same way, as with`, otherFaults))];
}

function placesCard(places) {
  return places && places.notReached.length + places.varying.length > 0 && html("div", {class: "card padded stack"},
      linesBlock("Not reached", places.notReached),
      linesBlock("Left out, since it varies without faults", places.varying));
}

function runsText({runs, failedRuns, failedSeeds, faultsStruck, wallSeconds, sample, places}) {
  const failedOnes = `${failedSeeds.join(", ")}${failedRuns > failedSeeds.length ? ", …" : ""}`;
  return [
    places ? `${numberText(places.tried)} of ${counted(places.count, "place")} tried, ${numberText(failedRuns)} failed` :
    runs > 1 && (failedRuns > 0 ? `${numberText(failedRuns)} of ${counted(runs, "seed")} failed: ${failedOnes}` : counted(runs, "seed")),
    faultsStruck > 0 && counted(faultsStruck, "fault"),
    `took ${durationText(wallSeconds)}`,
    `shown: seed ${sample.seed}, ${sample.clock === "wall" ? "on the wall clock" : `${durationText(sample.virtualSeconds)} simulated`}`,
  ].filter(Boolean).join(" · ");
}

// Gives the scenario's nodes, and a function to call once they are on the page and whenever the address changes.
function scenarioView(scenario, descriptions) {
  const run = scenario.sample;
  const timeline = run.detail && timelineSection(run);
  const status = statusOf(scenario);
  const nodes = [
    html("div", {class: "stack"},
        html("div", {},
            html("div", {class: "row"}, html("h2", {}, scenario.name), badge(status, status)),
            html("p", {}, scenario.description),
            html("p", {class: "faint"}, `${scenario.file} · ${runsText(scenario)}`)),
        scenario.skipped && html("p", {class: "card padded notice skipped"}, scenario.skipped),
        !run.cause && run.failures.map(failureCard), !run.cause && replayCard(run),
        (scenario.causes ?? []).flatMap(causeCards), placesCard(scenario.places), run.findings.map(findingCard),
        run.holds.map(({reason, seconds}) => html("p", {class: "faint"}, `${durationText(seconds)} passed at real speed, because ${reason}.`))),
    run.detail && podsSection(run.detail),
    timeline?.node,
    scenarioProbes(scenario, descriptions),
  ];
  return {nodes, draw: () => timeline?.draw()};
}

