#include "sim/explain/output.hpp"

namespace fauxlet::sim::explain {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json cause_json(const Cause& cause) {
  const LinkStatus& verdict = cause.verdict;
  std::string evidence = verdict.summary;
  Json facts = Json::list();
  for (const auto& [where, value] : verdict.facts) {
    evidence += "\n" + where + ": " + value;
    facts.push(Json::map({{"where", where}, {"value", value}}));
  }
  return Json::map({{"code", name_of(verdict.code)},
                    {"container", cause.containers.empty() ? Json() : Json(cause.containers.front())},
                    {"containers", Json::list_from(cause.containers)},
                    {"claim", text_or_null(cause.claim)},
                    {"link", name_of(cause.link)},
                    {"evidence", evidence},
                    {"facts", facts},
                    {"fix", verdict.fix}});
}

Json chain_json(const Chain& chain) {
  Json links = Json::list();
  for (const auto& [link, verdict] : chain.links) {
    Json entry = Json::map({{"link", name_of(link)}, {"state", name_of(verdict.state)}});
    if (!verdict.summary.empty()) entry.set("summary", verdict.summary);
    if (!verdict.command.empty()) entry.set("command", verdict.command);
    if (verdict.code != Code::None) entry.set("code", name_of(verdict.code));
    links.push(entry);
  }
  return Json::map(
      {{"containers", Json::list_from(chain.containers)}, {"claim", text_or_null(chain.claim)}, {"links", links}});
}

}  // namespace

Json to_json(const Explanation& explanation) {
  Json causes = Json::list();
  for (const Cause& cause : explanation.causes()) causes.push(cause_json(cause));
  Json chains = Json::list();
  for (const Chain& chain : explanation.chains) chains.push(chain_json(chain));
  return Json::map({{"pod", explanation.pod.key().str()},
                    {"node", text_or_null(explanation.pod.node_name())},
                    {"causes", causes},
                    {"chains", chains}});
}

Json to_json(const Overview& overview) {
  Json pods = Json::list();
  for (const Explanation& explanation : overview.with_causes) pods.push(to_json(explanation));
  Json undecided = Json::list();
  for (const kube::Key& pod : overview.undecided) undecided.push(pod.str());
  Json missing = Json::list();
  for (const kube::Resource* kind : overview.missing_kinds) missing.push(kind->kind);
  return Json::map({{"pods", pods}, {"examined", overview.pods}, {"undecided", undecided}, {"missingKinds", missing}});
}

}  // namespace fauxlet::sim::explain
