#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::admission::scc {

/// Annotates each namespace with a block of IDs that no other has. Annotations that are there stay.
class Allotter {
 public:
  Allotter(Executor& executor, kube::Client& api, kube::Informer& namespaces);

 private:
  Task<> start();
  Task<kube::Outcome> reconcile(kube::Key key);
  std::int64_t take_free_block();

  kube::Client& api_;
  kube::Informer& namespaces_;
  kube::WorkQueue queue_;
  /// By namespace, so that a second try offers the same block.
  std::map<std::string, std::int64_t> offered_;
  /// It only grows, since the cache may not show the latest blocks yet.
  std::int64_t next_block_ = 0;
};

}  // namespace fauxlet::admission::scc
