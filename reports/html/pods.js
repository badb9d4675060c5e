const PODS_UNFOLDED = 3;

// Each stage's key, its title, and what to say where a chain stops at it.
const STAGES = [
  ["claim", "Claim", "not created"],
  ["allocation", "Allocation", "not allocated"],
  ["reservation", "Reservation", "not reserved"],
  ["prepare", "Prepare", "not prepared"],
  ["cdi", "CDI IDs", "none"],
  ["container", "Container", "no container got it"],
];

function stageItem(link, title, lack) {
  const reached = link.time !== null;
  const tone = reached ? "passed" : link.error ? "failed" : lack ? "warned" : "plain";
  const facts = reached && link.facts.length === 0 ? ["none"] : link.facts;
  return html("li", {class: tone},
      html("div", {class: "stage"}, sign(tone), title, reached && faint(clockText(link.time))),
      facts.map((fact) => html("p", {}, fact)),
      !reached && html("p", {class: "toned"}, link.error || lack),
      reached && link.error && html("p", {class: "warned toned"}, `after: ${link.error}`));
}

function chainList(chain) {
  const stop = STAGES.find(([key]) => chain[key].time === null)?.[0];
  const name = chain.entry ? `claim entry ${chain.entry}` : "extended resources";
  return html("div", {}, html("h4", {}, name),
      html("ol", {class: "chain"}, STAGES.map(([key, title, lack]) => stageItem(chain[key], title, key === stop && lack))));
}

function containerItem({name, state, cdiDevices, cpuset}) {
  return html("li", {}, html("b", {}, name), " ", faint([state, ...cdiDevices, cpuset && `CPUs ${cpuset}`].filter(Boolean).join(" · ")));
}

function podCard(pod) {
  const tone = {Running: "passed", Succeeded: "passed", Failed: "failed"}[pod.phase] ?? "warned";
  const life = [pod.node && `on ${pod.node}`, `created at ${clockText(pod.created)}`,
                pod.deleted !== null && `deleted at ${clockText(pod.deleted)}`];
  return html("article", {class: "card padded stack"},
      html("div", {class: "row"}, html("b", {}, pod.name), pod.deleted === null ? badge(tone, pod.phase) : badge("plain", "Deleted"),
           faint(life.filter(Boolean).join(" · "))),
      pod.message && html("p", {class: "warned toned"}, pod.message),
      pod.claims.map(chainList),
      pod.containers.length > 0 && html("ul", {class: "containers"}, pod.containers.map(containerItem)));
}

function podsSection({pods, podsLeftOut}) {
  const first = pods.filter((pod) => pod.claims.length > 0 || pods[0].claims.length === 0).slice(0, PODS_UNFOLDED);
  const rest = pods.filter((pod) => !first.includes(pod));
  return pods.length > 0 && section("Pods",
      podsLeftOut > 0 && faint(`${counted(podsLeftOut, "pod")} left out; those whose claims reached no container come first`),
      first.map(podCard),
      rest.length > 0 && html("details", {}, html("summary", {}, counted(rest.length, "more pod")),
                              html("div", {class: "stack"}, rest.map(podCard))));
}

