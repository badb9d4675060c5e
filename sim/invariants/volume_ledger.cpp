#include "sim/invariants/volume_ledger.hpp"

namespace fauxlet::sim {
namespace {

bool is_staging_call(const fakes::CallStarted& call) { return !call.request.has("targetPath"); }

VolumeLedger::Place affected_place(const fakes::CallStarted& call) {
  return VolumeLedger::place_of(call, is_staging_call(call) ? "stagingPath" : "targetPath");
}

}  // namespace

VolumeLedger::Place VolumeLedger::place_of(const fakes::CallStarted& call, std::string_view path_field) {
  return {call.driver, call.request["volume"].str(), call.node, call.request[path_field].str()};
}

std::optional<VolumeLedger::Place> VolumeLedger::observe(const TraceEntry& entry) {
  if (entry.as<ComponentStopped>() != nullptr && entry.component.is(ComponentId::Kind::Node))
    lose_node(entry.component.node());
  if (const auto* call = entry.as<fakes::CallStarted>()) {
    if (call->request.has("stagingPath") || call->request.has("targetPath")) open_.emplace(call->id, *call);
  }
  const auto* finished = entry.as<fakes::CallFinished>();
  if (finished == nullptr) return std::nullopt;
  const auto call = open_.extract(finished->id);
  if (!call || !finished->error.empty()) return std::nullopt;

  const fakes::CallStarted& done = call.mapped();
  const Place place = affected_place(done);
  Places& places = is_staging_call(done) ? staged_ : published_;
  if (done.method == "NodeUnstageVolume" || done.method == "NodeUnpublishVolume") {
    places.erase(place);
    // A call that its kubelet has given up and undone counts for nothing, however late it ends.
    std::erase_if(open_,
                  [&](const auto& other) { return other.first < done.id && affected_place(other.second) == place; });
    return std::nullopt;
  }
  places[place] = done.request;
  if (is_staging_call(done)) return std::nullopt;
  return place;
}

void VolumeLedger::lose_node(const std::string& node) {
  for (Places* places : {&staged_, &published_})
    std::erase_if(*places, [&](const auto& each) { return each.first.node == node; });
}

}  // namespace fauxlet::sim
