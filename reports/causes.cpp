#include "reports/causes.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "reports/json_parts.hpp"

namespace fauxlet::reports {

void add_cause(std::vector<Cause>& causes, Cause added) {
  const auto rank = [](const Cause& each) {
    return std::tuple(each.example.reproduction.empty(), each.example.seed, each.example.order);
  };
  const auto same =
      std::ranges::find(causes, added.example.cause, [](const Cause& each) { return each.example.cause; });
  if (same == causes.end()) {
    causes.push_back(std::move(added));
  } else {
    if (rank(added) < rank(*same)) std::swap(added, *same);
    same->runs += added.runs;
    same->other_faults.merge(added.other_faults);
    same->other_faults.insert(join(added.example.chaos_faults, "; "));
    while (same->other_faults.size() > Cause::kFaultsKept)
      same->other_faults.erase(std::prev(same->other_faults.end()));
  }
  std::ranges::sort(causes, {}, rank);
}

void FaultPlaces::merge(FaultPlaces other) {
  count += other.count;
  tried += other.tried;
  alike += other.alike;
  plays += other.plays;
  not_reached.merge(other.not_reached);
  varying.merge(other.varying);
}

Json FaultPlaces::to_json() const {
  return Json::map({{"count", count},
                    {"tried", tried},
                    {"alike", alike},
                    {"plays", plays},
                    {"notReached", Json::list_from(not_reached)},
                    {"varying", Json::list_from(varying)}});
}

FaultPlaces FaultPlaces::from_json(const Json& json) {
  return {.count = read_count(json["count"]),
          .tried = read_count(json["tried"]),
          .alike = read_count(json["alike"]),
          .plays = read_count(json["plays"]),
          .not_reached = read_texts(json["notReached"]),
          .varying = read_texts(json["varying"])};
}

}  // namespace fauxlet::reports
