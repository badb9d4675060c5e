#include "sim/explain/offers.hpp"

#include <algorithm>

namespace fauxlet::sim::explain {

using fakes::scheduler::Device;
using fakes::scheduler::Selector;

std::vector<Offer> offers_in(const Comparison& comparison) {
  std::vector<Offer> offers;
  for (const kube::Node& node : comparison.nodes) {
    for (const Device* device : comparison.inventory.devices_on(node).devices) offers.push_back({device, &node});
  }
  return offers;
}

std::ptrdiff_t passed(const std::vector<const Selector*>& selectors, const Device& device) {
  return std::ranges::count_if(selectors, [&](const Selector* each) { return device.verdict(*each).value_or(false); });
}

bool passes_all(const std::vector<const Selector*>& selectors, const Device& device) {
  return passed(selectors, device) == std::ssize(selectors);
}

}  // namespace fauxlet::sim::explain
