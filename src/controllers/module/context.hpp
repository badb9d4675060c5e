#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "src/controllers/module/modules/module_plan.hpp"

namespace fauxlet::controllers::module {

inline constexpr kube::BackOff kRetryBackOff{5ms, 30s};

/// What the two reconcilers share. Both plan from the caches, and only to learn whether there is work: if there is,
/// they read afresh what they are about to change, and plan again. So no step is taken twice, and rest costs nothing.
struct Context {
  Context(Executor& its_executor, kube::Client& client, std::string its_worker_image, bool dra_served);

  Task<> synced();
  /// Gives how long changes gather before a pass. Each pass looks at every Module, so this grows with their number.
  Duration gathering_time() const;
  /// Sends every write. `subject` gets the Events.
  Task<kube::Outcome> carry_out(Plan plan, kube::Object subject);

  Executor& executor;
  kube::Client& api;
  std::string worker_image;
  kube::Informers caches;
  kube::Informer& modules;
  kube::Informer& images;
  kube::Informer& configs;
  kube::Informer& nodes;
  kube::Informer& namespaces;
  /// Null if the cluster has no such API.
  kube::Informer* device_classes;
  /// Only those with a Module's label.
  kube::Informer pods;
  kube::Informer daemon_sets;
  kube::EventRecorder events;
  std::map<kube::Key, AppliedSpec> applied;
  /// The Modules that were live in the plans being carried out for nodes.
  std::multiset<kube::Key> being_placed;
};

/// For a plan without writes.
kube::Outcome rest(const Plan& plan);

/// For a pass whose cache showed work that a fresh read did not.
kube::Outcome await_cache();

/// Reads from the API server. After a failure, which it keeps, it finds nothing.
class FreshReader {
 public:
  explicit FreshReader(kube::Client& api) : api_(api) {}

  Task<kube::Object> get(const kube::Resource& resource, kube::Key key);
  Task<std::vector<kube::Object>> list(const kube::Resource& resource, std::string ns, kube::Selection selection);
  Task<std::vector<kube::Object>> all(const kube::Resource& resource) { return list(resource, "", {}); }
  const std::optional<kube::ApiError>& failure() const { return failure_; }

 private:
  kube::Client& api_;
  std::optional<kube::ApiError> failure_;
};

}  // namespace fauxlet::controllers::module
