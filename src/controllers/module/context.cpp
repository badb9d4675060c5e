#include "src/controllers/module/context.hpp"

#include <fmt/format.h>

#include <utility>

namespace fauxlet::controllers::module {
namespace {

const Probe kStaleCache("module/stale-cache-overruled", "A cache shows work that a fresh read shows to be done");

}  // namespace

Context::Context(Executor& its_executor, kube::Client& client, std::string its_worker_image, bool dra_served)
    : executor(its_executor),
      api(client),
      worker_image(std::move(its_worker_image)),
      caches(executor, api),
      modules(caches.of(kModules)),
      images(caches.of(kImagesConfigs)),
      configs(caches.of(kNodeConfigs)),
      nodes(caches.of(kube::kNodes)),
      namespaces(caches.of(kube::kNamespaces)),
      device_classes(dra_served ? &caches.of(kube::kDeviceClasses) : nullptr),
      pods(executor, api, kube::kPods, "", {kModuleNameLabel, ""}),
      daemon_sets(executor, api, kube::kDaemonSets, "", {kModuleNameLabel, ""}),
      events(executor, api, "kmm", "") {
  daemon_sets.on_change([this](const kube::Object& before, const kube::Object& after) {
    if (!after) applied.erase(before.key());
  });
}

Task<> Context::synced() {
  co_await caches.synced();
  co_await pods.synced();
  co_await daemon_sets.synced();
}

Duration Context::gathering_time() const {
  return std::min<Duration>(10ms * static_cast<Duration::rep>(modules.objects().size()), 2s);
}

Task<kube::Outcome> Context::carry_out(Plan plan, kube::Object subject) {
  if (plan.writes.empty()) {
    executor.reach(kStaleCache);
    co_return await_cache();
  }
  kube::Outcome outcome = rest(plan);
  for (const Write& write : plan.writes) {
    const kube::Request& request = write.request;
    const kube::ApiResult<kube::Response> response = co_await api.send(request);
    if (response) {
      if (request.resource == kube::kDaemonSets && request.verb != kube::Verb::Delete)
        applied[request.key] = {request.body["spec"], response->body["spec"]};
      for (const Notice& notice : write.notices) events.record(subject, "", notice.type, notice.reason, notice.message);
      if (write.probe != nullptr) executor.reach(*write.probe);
      continue;
    }
    const kube::ApiError& error = response.error();
    if (error.not_found() && request.verb != kube::Verb::Create) continue;
    outcome.failure = fmt::format("cannot {} {} {}: {}", kube::to_string(request.verb), request.resource.kind,
                                  request.key.str(), error.message);
    if (subject && (error.invalid() || error.forbidden())) events.warning(subject, "WriteRefused", *outcome.failure);
  }
  co_return outcome;
}

kube::Outcome rest(const Plan& plan) {
  return plan.again ? kube::Outcome::again_after(*plan.again, Wait::Retry) : kube::Outcome::done();
}

// An event is nearly always on its way, but a watch that is started afresh tells nothing of what came and went.
kube::Outcome await_cache() { return kube::Outcome::again_after(5s, Wait::Retry); }

Task<kube::Object> FreshReader::get(const kube::Resource& resource, kube::Key key) {
  if (failure_) co_return kube::Object();
  const kube::ApiResult<kube::Object> found = co_await api_.get(resource, std::move(key));
  if (!found && !found.error().not_found()) failure_ = found.error();
  co_return found.value_or(kube::Object());
}

Task<std::vector<kube::Object>> FreshReader::list(const kube::Resource& resource, std::string ns,
                                                  kube::Selection selection) {
  if (failure_) co_return std::vector<kube::Object>();
  kube::ApiResult<kube::ObjectList> found = co_await api_.list(resource, std::move(ns), std::move(selection));
  if (found) co_return std::move(found->items);
  failure_ = found.error();
  co_return std::vector<kube::Object>();
}

}  // namespace fauxlet::controllers::module
