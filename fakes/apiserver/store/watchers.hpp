#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "fakes/apiserver/store/filter.hpp"
#include "fakes/apiserver/store/revision.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::fakes::apiserver {

struct Watcher {
  Filter filter;
  Subscription::Token token;
  std::function<void(kube::WatchEvent::Type, const Revision&)> deliver;

  /// Delivers the change as its filter makes it look: an object that leaves the filter is deleted.
  void tell(const Change& change) const;
};

/// The watchers of one resource. A change costs nothing for those that watch another name or node.
class Watchers {
 public:
  void add(Watcher watcher);
  void tell(const Change& change);
  /// Ends every watch with this error.
  void fail(const kube::ApiError& error);

 private:
  using Group = std::vector<Watcher>;

  void tell(Group& group, const Change& change);
  void forget_ended();

  Group unindexed_;
  /// By field, then by value.
  std::map<std::string, std::map<std::string, Group>> indexed_;
  /// The rules of any watcher, for reading fields.
  const KindRules* rules_ = nullptr;
  std::size_t additions_until_sweep_ = 0;
};

}  // namespace fauxlet::fakes::apiserver
