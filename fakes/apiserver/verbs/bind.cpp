#include <fmt/format.h>

#include <string>
#include <utility>

#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/admit.hpp"
#include "fakes/apiserver/verbs/draft.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

kube::ApiResult<> validate_binding(const kube::Object& binding) {
  const Json& target = binding.json()["target"];
  FieldErrors errors;
  if (target.has("kind") && target["kind"] != "Node") {
    errors.not_supported(FieldPath("target").child("kind"), target["kind"], {"Node", "<empty>"});
  }
  if (!target.has("name")) errors.required(FieldPath("target").child("name"));
  if (errors.empty()) return {};
  return errors.to_api_error("", "Binding", binding.name());
}

kube::ApiResult<> check_bindable(const kube::Pod& pod, const kube::Object& binding) {
  static const kube::Resource kPodBindings{"", "v1", "pods/binding", "Binding", true};
  if (auto met = check_preconditions(kPodBindings, pod, binding.metadata()); !met) return met;
  std::string obstacle;
  if (pod.deleting()) {
    obstacle = "is being deleted, cannot be assigned to a host";
  } else if (!pod.node_name().empty()) {
    obstacle = "is already assigned to node " + quote(pod.node_name());
  } else if (!pod.spec()["schedulingGates"].empty()) {
    obstacle = "has non-empty .spec.schedulingGates";
  } else {
    return {};
  }
  return refusal::conflict(kPodBindings, pod.name(), fmt::format("pod {} {}", pod.name(), obstacle));
}

Answer assign_pod(Call& call, const kube::Object& binding) {
  if (const auto valid = validate_binding(binding); !valid) return valid.error();
  Store& store = call.backend.store;
  Revision pod = store.of(kube::kPods).find(binding.key());
  if (!pod) return refusal::not_found(kube::kPods, binding.name());
  if (const auto bindable = check_bindable(pod.object, binding); !bindable) return bindable.error();

  pod.object.edit().set_at({"spec", "nodeName"}, binding.json()["target"]["name"]);
  for (const auto& [key, value] : binding.annotations().members()) pod.object.set_annotation(key, value.str());
  const Json scheduled = Json::map({{"type", "PodScheduled"}, {"status", "True"}, {"lastProbeTime", nullptr}});
  kube::set_condition(pod.object.edit().edit("status"), scheduled, call.now());
  if (!call.request.dry_run) store.put(kube::kPods, std::move(pod));
  return call.respond(201, success_status().set("code", 201));
}

}  // namespace

Task<Answer> bind(Call& call) {
  kube::ApiResult<Json> binding = read_body(call);
  if (!binding) co_return binding.error();
  admission::Attributes write = call.attributes(admission::Operation::Create, *std::move(binding), kube::Object());
  const kube::ApiResult<> admitted = co_await admit(call, write);
  if (!admitted) co_return admitted.error();
  co_return assign_pod(call, write.object);
}

}  // namespace fauxlet::fakes::apiserver
