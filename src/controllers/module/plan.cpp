#include "src/controllers/module/plan.hpp"

#include <algorithm>
#include <utility>

#include "fauxlet/kube/client.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr Duration kTimeBetweenAttempts = 30s;

Write& add_write(Plan& plan, kube::Verb verb, const kube::Resource& resource, const kube::Object& object, Json body) {
  plan.writes.push_back({{.verb = verb, .resource = resource, .key = object.key(), .body = std::move(body)}, {}});
  return plan.writes.back();
}

}  // namespace

Write& Plan::create(const kube::Resource& resource, const kube::Object& object) {
  return add_write(*this, kube::Verb::Create, resource, object, object.json());
}

Write& Plan::update(const kube::Resource& resource, const kube::Object& object) {
  return add_write(*this, kube::Verb::Update, resource, object, object.json());
}

Write& Plan::update_status(const kube::Resource& resource, kube::Object object, Json status) {
  object.edit().set("status", std::move(status));
  Write& write = update(resource, object);
  write.request.subresource = "status";
  return write;
}

Write& Plan::patch_labels(const kube::Resource& resource, const kube::Object& object, Json changes) {
  const Json metadata = Json::map({{"labels", std::move(changes)}});
  return add_write(*this, kube::Verb::Patch, resource, object, Json::map({{"metadata", metadata}}));
}

Write& Plan::write_finalizers(const kube::Resource& resource, const kube::Object& object) {
  const Json metadata =
      Json::map({{"finalizers", object.metadata()["finalizers"]}, {"resourceVersion", object.resource_version()}});
  return add_write(*this, kube::Verb::Patch, resource, object, Json::map({{"metadata", metadata}}));
}

void Plan::remove(const kube::Resource& resource, const kube::Object& object, const Probe* probe) {
  if (object.deleting()) return;
  const kube::DeleteOptions options{.propagation = "Background", .uid = object.uid()};
  add_write(*this, kube::Verb::Delete, resource, object, options.to_json()).probe = probe;
}

void Plan::remove_failed(const kube::Pod& pod, Time now) {
  const Duration left = pod.created() + kTimeBetweenAttempts - now;
  if (left > Duration::zero()) {
    again = std::min(left, again.value_or(left));
  } else {
    remove(kube::kPods, pod);
  }
}

bool Plan::writes_to(const kube::Resource& resource, kube::Verb verb) const {
  return std::ranges::any_of(
      writes, [&](const Write& write) { return write.request.resource == resource && write.request.verb == verb; });
}

}  // namespace fauxlet::controllers::module
