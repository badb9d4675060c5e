#include "sim/run/scenario.hpp"

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {

void Scenario::allow(const std::vector<Allowance>& more) {
  Json document = source.json();
  for (const Allowance& allowance : more) {
    allows.push_back(allowance);
    document.edit("allows").push(allowance.to_json());
  }
  source = source.with(std::move(document));
}

bool looks_like_scenario(const Json& document) {
  return document["apiVersion"].str().starts_with("fauxlet/") ||
         (document["kind"] == "Scenario" && !contains(document["apiVersion"].str(), "."));
}

}  // namespace fauxlet::sim
