#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "fauxlet/cel/device_selector.hpp"

namespace fauxlet::fakes::scheduler {

/// There is one for each expression, so that its address can key the verdicts on it.
using Selector = Result<cel::DeviceSelector, cel::SelectorError>;

/// All that a selector can see of a device. The devices of a cluster mostly repeat from node to node, and those that
/// look alike share this, so that a selector is evaluated once for them all.
class Traits {
 public:
  Traits(std::string driver, Json device) : driver_(std::move(driver)), device_(std::move(device)) {}

  /// An error starts with "CEL compile error" or "CEL runtime error".
  const Result<bool>& verdict(const Selector& selector) const;

 private:
  Result<bool> evaluate(const Selector& selector) const;

  std::string driver_;
  Json device_;
  mutable std::optional<cel::Device> variable_;
  mutable std::unordered_map<const Selector*, Result<bool>> verdicts_;
};

/// Holds the traits of the devices that are published.
class TraitsPool {
 public:
  std::shared_ptr<const Traits> of(const std::string& driver, const Json& device);

  /// Tells whether the predicate holds for the traits of any device that is published.
  template <class Predicate>
  bool any(Predicate holds) const {
    for (const auto& [text, weak] : known_) {
      if (const auto traits = weak.lock(); traits && holds(*traits)) return true;
    }
    return false;
  }

 private:
  std::map<std::string, std::weak_ptr<const Traits>> known_;
  std::size_t size_at_next_sweep_ = 0;
};

}  // namespace fauxlet::fakes::scheduler
