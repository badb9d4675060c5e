#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Bounds the memory that one pass takes, whatever number a spec asks for.
inline constexpr std::int64_t kMostPodsPerPass = 4096;

/// A pod from the workload's template, controlled by it and yet to be named by the API server.
kube::Pod pod_from_template(const Object& workload);

/// Creates and deletes the pods of workloads, and knows whether the cache shows all of that yet.
class PodControl {
 public:
  PodControl(Context& context, kube::WorkQueue& queue, kube::EventRecorder& events, const kube::Resource& owners);
  PodControl(const PodControl&) = delete;
  PodControl& operator=(const PodControl&) = delete;
  ~PodControl() = default;

  /// False while the cache lacks a creation or deletion made for this owner; acting then would repeat it. The
  /// owner is queued again when that may have changed. Read the cache only after asking.
  Task<ApiResult<bool>> caught_up(Object owner);

  /// In batches that double, so that a refusal costs one request and not one per pod.
  Task<ApiResult<>> create(Object owner, std::vector<kube::Pod> pods);
  Task<ApiResult<>> remove(Object owner, std::vector<kube::Pod> pods);

 private:
  /// The UIDs of pods whose creation or deletion the cache does not show yet.
  struct Unseen {
    std::set<std::string> creations;
    std::set<std::string> deletions;
    /// A reply was lost or an event is overdue, so only the API server can tell.
    bool in_doubt = false;
    Timer overdue;

    bool empty() const { return creations.empty() && deletions.empty() && !in_doubt; }
  };

  Task<ApiResult<>> create_one(Object owner, kube::Pod pod);
  Task<ApiResult<>> remove_one(Object owner, kube::Pod pod);
  Task<ApiResult<>> resolve_doubt(Object owner);
  void expect_creation(const Object& owner, const Object& pod);
  void expect_deletion(const Object& owner, const Object& pod);
  void doubt_if_unanswered(const Object& owner, const kube::ApiError& error);
  Unseen& unseen_of(const Object& owner);
  void on_pod(const Object& before, const Object& after);

  Executor& executor_;
  kube::Client& api_;
  kube::WorkQueue& queue_;
  kube::EventRecorder& events_;
  kube::Informer& pods_;
  std::map<std::string, Unseen, std::less<>> unseen_by_owner_uid_;
};

}  // namespace fauxlet::fakes::controllers
