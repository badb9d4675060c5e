#include <fmt/format.h>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/kinds/editing.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

kube::Object default_priority_class(const ObjectReader& objects) {
  for (const kube::Object& candidate : objects.all(kube::kPriorityClasses, "")) {
    if (candidate.json()["globalDefault"].boolean()) return candidate;
  }
  return {};
}

// A client that replaces a pod with its own manifest does not know what admission added.
void keep_priority(admission::Attributes& write) {
  edit_member(write.object.edit(), "spec", [&](Json& spec) {
    for (const std::string_view field : {"priority", "preemptionPolicy"}) {
      if (!spec.has(field)) copy_member(spec, write.old_object.spec(), field);
    }
  });
}

}  // namespace

kube::ApiResult<> resolve_priority(admission::Attributes& write, WriteContext& context) {
  if (!writes(write, kube::kPods)) return {};
  if (write.operation == admission::Operation::Update) {
    keep_priority(write);
    return {};
  }

  const Json asked = write.object.spec();
  const std::string& name = asked["priorityClassName"].str();
  const kube::Object found =
      name.empty() ? default_priority_class(context.objects) : context.objects.find(kube::kPriorityClasses, {"", name});
  if (!found && !name.empty()) return forbid(write, fmt::format("no PriorityClass with name {} was found", name));

  const std::int64_t priority = found.json()["value"].integer();
  const Json policy =
      found.json().has("preemptionPolicy") ? found.json()["preemptionPolicy"] : Json("PreemptLowerPriority");
  constexpr std::string_view kContradiction =
      "the {} ({}) must not be provided in pod spec; priority admission controller computed {} from the given "
      "PriorityClass name";
  if (asked["priority"].integer(priority) != priority) {
    return forbid(write,
                  fmt::format(kContradiction, "integer value of priority", asked["priority"].integer(), priority));
  }
  if (asked.has("preemptionPolicy") && asked["preemptionPolicy"] != policy) {
    return forbid(write, fmt::format(kContradiction, "string value of PreemptionPolicy",
                                     asked["preemptionPolicy"].str(), policy.str()));
  }

  Json& spec = write.object.edit().edit("spec");
  spec.set("priority", priority);
  spec.set("preemptionPolicy", policy);
  if (found) spec.set("priorityClassName", found.name());
  return {};
}

kube::ApiResult<> guard_default_priority_class(const admission::Attributes& write, WriteContext& context) {
  if (!writes(write, kube::kPriorityClasses) || !write.object.json()["globalDefault"].boolean()) return {};
  const kube::Object present = default_priority_class(context.objects);
  if (!present || present.name() == write.old_object.name()) return {};
  return forbid(
      write, fmt::format("PriorityClass {} is already marked as default. Only one default can exist", present.name()));
}

}  // namespace fauxlet::fakes::apiserver
