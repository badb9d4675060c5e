#pragma once

#include <string>
#include <vector>

#include "fakes/controllers/common/family.hpp"

namespace fauxlet::fakes::controllers {

inline constexpr std::string_view kRevisionHashLabel = "controller-revision-hash";

/// Keeps a ControllerRevision for each template that a DaemonSet or a StatefulSet has had.
class RevisionHistory {
 public:
  struct Revisions {
    Object current;
    std::string current_hash;
    /// The oldest first.
    std::vector<Object> old;
  };

  /// A revision bears its hash under `hash_label`.
  RevisionHistory(Context& context, kube::WorkQueue& queue, const kube::Resource& owners, std::string_view hash_label);

  /// Gives the present template a revision, and that revision the highest number.
  Task<ApiResult<Revisions>> record(Object workload);
  /// Deletes old revisions beyond the limit, unless a pod still has their hash or name.
  Task<ApiResult<>> prune(Object workload, std::vector<Object> old);

 private:
  Task<ApiResult<Object>> create(Object workload, std::int64_t number);

  kube::Client& api_;
  const kube::Resource& owners_;
  std::string_view hash_label_;
  kube::Informer& pods_;
  Family revisions_;
};

}  // namespace fauxlet::fakes::controllers
