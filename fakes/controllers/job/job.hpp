#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Keeps a pod until its Job has counted it.
inline constexpr std::string_view kTrackingFinalizer = "batch.kubernetes.io/job-tracking";

class Job : public kube::Object {
 public:
  Job(kube::Object object) : kube::Object(std::move(object)) {}

  bool indexed() const { return spec()["completionMode"] == "Indexed"; }
  bool retries_per_index() const { return spec().has("backoffLimitPerIndex"); }
  bool suspended() const { return spec()["suspend"].boolean(); }
  /// None for a work queue, which is done when any pod has succeeded and all have ended.
  std::optional<std::int64_t> completions() const;
  std::int64_t parallelism() const { return spec()["parallelism"].integer(1); }
  /// Whether a terminating pod holds its place until it has ended.
  bool awaits_termination() const {
    return spec()["podReplacementPolicy"] == "Failed" || spec().has("podFailurePolicy");
  }
  bool managed_elsewhere() const {
    return spec().has("managedBy") && spec()["managedBy"] != "kubernetes.io/job-controller";
  }
  /// The condition Complete or Failed, or null while the Job goes on.
  const Json& ending() const;

  bool counts_as_failed(const kube::Pod& pod) const;
  /// None if the pod has no index, or one beyond `completions`.
  std::optional<std::int64_t> index_of(const kube::Pod& pod) const;
  /// `index` counts only for an Indexed Job.
  kube::Pod new_pod(std::int64_t index) const;
};

using Indexes = std::set<std::int64_t>;

/// From and to "1,3-5". Indexes from `limit` on are left out.
Indexes parse_indexes(std::string_view text, std::int64_t limit);
std::string format_indexes(const Indexes& indexes);

}  // namespace fauxlet::fakes::controllers
