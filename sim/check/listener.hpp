#pragma once

#include <map>
#include <string>

#include "fauxlet/kube/pod.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim::check {

/// Keeps, from the start of a run, what checks need of the trace and no state of the cluster shows.
class Listener {
 public:
  /// What a pod has asked of the API server. Times count from the start, and are zero for never.
  struct Requests {
    Duration last_about_slices{};
    Duration last_slice_write{};
  };

  void observe(const TraceEntry& entry);

  Requests requests_of(const kube::Pod& pod) const;
  /// Why a kubelet last failed to register a plugin, unless it has registered one since; may be empty.
  const std::string& registration_error() const { return registration_error_; }

 private:
  std::map<kube::Key, Requests> requests_;
  std::string registration_error_;
};

}  // namespace fauxlet::sim::check
