#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::controllers {

kube::LabelSelector selector_of(const Object& owner);

/// Ties owners that have a selector to their children of one resource, and queues an owner when it, a child, or an
/// orphan that it selects, changes.
class Family {
 public:
  using Filter = bool (*)(const Object&);

  Family(Context& context, kube::WorkQueue& queue, const kube::Resource& owners, const kube::Resource& children,
         Duration shortest_pause = 0s);
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  ~Family() = default;

  /// The owner's children, after adopting the orphans that it selects and releasing what it no longer does.
  /// What `counts` refuses is left as it is.
  Task<ApiResult<std::vector<Object>>> gather(Object owner, Filter counts = nullptr);
  /// The same for some of its children, read from the cache in this turn.
  Task<ApiResult<std::vector<Object>>> gather_among(Object owner, std::vector<Object> controlled,
                                                    Filter counts = nullptr);

  /// Tells whether there are orphans that the owner selects.
  bool has_orphans_for(const Object& owner) const;
  /// A further condition for being an owner's child, beside its selector.
  void require(bool (*belongs)(const Object& owner, const Object& child)) { belongs_ = belongs; }

  /// Queues the owner: after the shortest pause if it is small, and otherwise after a pause that grows with `size`, so
  /// that the number of passes over a large one does not grow with it.
  void wake(const Key& owner, std::size_t size);

 private:
  void on_child(const Object& before, const Object& after);
  void wake_controller_of(const Object& child, std::ptrdiff_t growth);
  Task<ApiResult<>> release(Object owner, Object child);
  Task<ApiResult<>> adopt(Object owner, std::vector<Object> orphans, std::vector<Object>& children);

  Executor& executor_;
  kube::Client& api_;
  kube::WorkQueue& queue_;
  kube::Informer& owners_;
  kube::Informer& children_;
  Duration shortest_pause_;
  bool (*belongs_)(const Object&, const Object&) = nullptr;
  std::map<std::string, std::size_t, std::less<>> sizes_by_uid_;
};

}  // namespace fauxlet::fakes::controllers
