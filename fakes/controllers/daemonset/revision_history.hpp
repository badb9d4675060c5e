#pragma once

#include <string>
#include <vector>

#include "fakes/controllers/common/family.hpp"

namespace fauxlet::fakes::controllers {

/// Keeps a ControllerRevision for each template that a DaemonSet has had.
class RevisionHistory {
 public:
  struct Revisions {
    std::string current_hash;
    /// The oldest first.
    std::vector<Object> old;
  };

  RevisionHistory(Context& context, kube::WorkQueue& queue);

  /// Gives the present template a revision, and that revision the highest number.
  Task<ApiResult<Revisions>> record(Object daemon_set);
  /// Deletes old revisions beyond the limit, unless a pod still has them.
  Task<ApiResult<>> prune(Object daemon_set, std::vector<Object> old);

 private:
  Task<ApiResult<Object>> create(Object daemon_set, std::int64_t number);

  kube::Client& api_;
  kube::Informer& pods_;
  Family revisions_;
};

}  // namespace fauxlet::fakes::controllers
