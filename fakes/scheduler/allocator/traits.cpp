#include "fakes/scheduler/allocator/traits.hpp"

namespace fauxlet::fakes::scheduler {

const Result<bool>& Traits::verdict(const Selector& selector) const {
  auto known = verdicts_.find(&selector);
  if (known == verdicts_.end()) known = verdicts_.emplace(&selector, evaluate(selector)).first;
  return known->second;
}

Result<bool> Traits::evaluate(const Selector& selector) const {
  if (!selector) return Error{"CEL compile error: " + selector.error().message};
  if (!variable_) variable_.emplace(driver_, device_);
  const Result<bool> matches = selector->matches(*variable_);
  if (!matches) return Error{"CEL runtime error: " + matches.error().message};
  return *matches;
}

std::shared_ptr<const Traits> TraitsPool::of(const std::string& driver, const Json& device) {
  if (known_.size() >= size_at_next_sweep_) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    size_at_next_sweep_ = (2 * known_.size()) + 64;
  }
  const Json visible = Json::list({device["attributes"], device["capacity"], device["allowMultipleAllocations"]});
  std::weak_ptr<const Traits>& known = known_[driver + visible.dump()];
  std::shared_ptr<const Traits> traits = known.lock();
  if (!traits) known = traits = std::make_shared<const Traits>(driver, device);
  return traits;
}

}  // namespace fauxlet::fakes::scheduler
