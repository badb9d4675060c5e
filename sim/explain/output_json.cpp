#include "sim/explain/output.hpp"

namespace fauxlet::sim::explain {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json facts_json(const std::vector<Fact>& facts) {
  Json list = Json::list();
  for (const auto& [where, value] : facts) list.push(Json::map({{"where", where}, {"value", value}}));
  return list;
}

Json symptom_json(const std::optional<Symptom>& symptom) {
  if (!symptom) return {};
  return Json::map({{"state", symptom->state},
                    {"container", text_or_null(symptom->container)},
                    {"facts", facts_json(symptom->facts)},
                    {"command", symptom->command}});
}

Json cause_json(const Cause& cause) {
  const LinkStatus& verdict = cause.verdict;
  std::string evidence = verdict.summary;
  for (const auto& [where, value] : verdict.facts) evidence += "\n" + where + ": " + value;
  return Json::map({{"code", name_of(verdict.code)},
                    {"container", cause.containers.empty() ? Json() : Json(cause.containers.front())},
                    {"containers", Json::list_from(cause.containers)},
                    {"claim", text_or_null(cause.claim)},
                    {"resource", text_or_null(cause.resource)},
                    {"link", name_of(cause.link)},
                    {"evidence", evidence},
                    {"facts", facts_json(verdict.facts)},
                    {"fix", verdict.fix}});
}

Json chain_json(const Chain& chain) {
  Json links = Json::list();
  for (const auto& [link, verdict] : chain.links) {
    Json entry = Json::map({{"link", name_of(link)}, {"state", name_of(verdict.state)}});
    if (!verdict.summary.empty()) entry.set("summary", verdict.summary);
    if (!verdict.command.empty()) entry.set("command", verdict.command);
    if (verdict.code != Code::None)
      entry.set(verdict.state == State::Broken ? "code" : "suspect", name_of(verdict.code));
    links.push(entry);
  }
  return Json::map({{"containers", Json::list_from(chain.containers)},
                    {"claim", text_or_null(chain.claim)},
                    {"resource", text_or_null(chain.resource)},
                    {"volume", text_or_null(chain.volume)},
                    {"links", links}});
}

}  // namespace

Json to_json(const Explanation& explanation) {
  Json causes = Json::list();
  for (const Cause& cause : explanation.causes()) causes.push(cause_json(cause));
  Json chains = Json::list();
  for (const Chain& chain : explanation.chains) chains.push(chain_json(chain));
  return Json::map(
      {{"pod", explanation.pod.key().str()},
       {"node", text_or_null(explanation.pod.node_name() == kUnnamedNode ? "" : explanation.pod.node_name())},
       {"causes", causes},
       {"unexplained", symptom_json(explanation.unexplained)},
       {"chains", chains}});
}

Json to_json(const Overview& overview) {
  Json pods = Json::list();
  for (const Explanation& explanation : overview.with_causes) pods.push(to_json(explanation));
  Json unexplained = Json::list();
  for (const Explanation& explanation : overview.unexplained) unexplained.push(to_json(explanation));
  Json undecided = Json::list();
  for (const kube::Key& pod : overview.undecided) undecided.push(pod.str());
  Json missing = Json::list();
  for (const kube::Resource* kind : overview.missing_kinds) missing.push(kind->kind);
  return Json::map({{"pods", pods},
                    {"unexplained", unexplained},
                    {"examined", overview.pods},
                    {"undecided", undecided},
                    {"missingKinds", missing}});
}

}  // namespace fauxlet::sim::explain
