#include <fmt/format.h>

#include <string>
#include <vector>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/common/quota.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using kube::Quantity;
using kube::ResourceList;

const kube::Resource kLimitRanges{"", "v1", "limitranges", "LimitRange", true};

/// Gives the names of the amounts that were added.
std::vector<std::string> add_missing_amounts(Json& container, std::string_view side, const Json& defaults) {
  std::vector<std::string> added;
  for (const auto& [name, amount] : defaults.members()) {
    if (container["resources"][side].has(name)) continue;
    container.set_at({"resources", side, name}, amount);
    added.push_back(name);
  }
  return added;
}

void apply_container_defaults(kube::Object& pod, const Json& limit) {
  std::vector<std::string> notes;
  for (const auto& [list, noun] :
       {std::pair("containers", "container"), std::pair("initContainers", "init container")}) {
    if (!pod.spec().has(list)) continue;
    for (Json& container : pod.edit().edit_at({"spec", list}).edit_items()) {
      for (const auto& [side, source] : {std::pair("request", "defaultRequest"), std::pair("limit", "default")}) {
        const std::vector<std::string> added = add_missing_amounts(container, std::string(side) + "s", limit[source]);
        if (!added.empty())
          notes.push_back(fmt::format("{} {} for {} {}", join(added, ", "), side, noun, container["name"].str()));
      }
    }
  }
  if (!notes.empty()) pod.set_annotation("kubernetes.io/limit-ranger", "LimitRanger plugin set: " + join(notes, "; "));
}

/// What one container, pod or claim asks for, judged by one entry of a LimitRange.
struct BoundsCheck {
  const Json& limit;
  ResourceList requests;
  ResourceList limits;
  std::vector<std::string>& complaints;

  /// `sign` is 1 for a maximum, and -1 for a minimum. The side that is `needed` must be stated.
  void bound(const std::string& name, const Json& amount, int sign, std::string_view needed) const {
    const std::string rule = fmt::format("{} {} usage per {} is {}", sign > 0 ? "maximum" : "minimum", name,
                                         limit["type"].str(), amount.str());
    for (const std::string_view side : {needed, std::string_view(needed == "limit" ? "request" : "limit")}) {
      const ResourceList& amounts = side == "limit" ? limits : requests;
      const auto found = amounts.find(name);
      if (found == amounts.end()) {
        if (side == needed) complaints.push_back(fmt::format("{}.  No {} is specified", rule, side));
        return;
      }
      if (sign * (found->second.nanos() - Quantity::of(amount).nanos()) <= 0) continue;
      complaints.push_back(fmt::format("{}, but {} is {}", rule, side, found->second.str()));
      return;
    }
  }

  void ratio(const std::string& name, const Json& most) {
    const std::string rule =
        fmt::format("{} max limit to request ratio per {} is {}, but", name, limit["type"].str(), most.str());
    if (requests[name].is_zero() || limits[name].is_zero()) {
      complaints.push_back(
          fmt::format("{0} no {1} is specified or {1} is 0", rule, requests[name].is_zero() ? "request" : "limit"));
    } else if (const double actual = limits[name].approximate() / requests[name].approximate();
               actual > Quantity::of(most).approximate() + 1e-9) {
      complaints.push_back(fmt::format("{} provided ratio is {:f}", rule, actual));
    }
  }

  void all() {
    const bool is_claim = limit["type"] == "PersistentVolumeClaim";
    for (const auto& [name, amount] : limit["min"].members()) bound(name, amount, -1, "request");
    for (const auto& [name, amount] : limit["max"].members()) bound(name, amount, 1, is_claim ? "request" : "limit");
    if (is_claim) return;
    for (const auto& [name, most] : limit["maxLimitRequestRatio"].members()) ratio(name, most);
  }
};

void check_bounds(const kube::Object& object, const Json& limit, std::vector<std::string>& complaints) {
  if (object.kind() == "PersistentVolumeClaim" && limit["type"] == object.kind())
    BoundsCheck{limit, kube::to_resource_list(object.spec()["resources"]["requests"]), {}, complaints}.all();
  if (object.kind() != "Pod") return;
  kube::Pod pod(object);
  pod.edit().erase_at({"spec", "overhead"});
  if (limit["type"] == "Pod") BoundsCheck{limit, pod.requests(), pod_limits(pod), complaints}.all();
  if (limit["type"] != "Container") return;
  for (const Json& container : pod.all_containers()) {
    const Json& resources = container["resources"];
    BoundsCheck{limit, kube::to_resource_list(resources["requests"]), kube::to_resource_list(resources["limits"]),
                complaints}
        .all();
  }
}

}  // namespace

kube::ApiResult<> apply_limit_defaults(admission::Attributes& write, WriteContext& context) {
  if (!creates(write, kube::kPods)) return {};
  for (const kube::Object& range : context.objects.all(kLimitRanges, write.key.ns)) {
    apply_container_defaults(write.object, range.spec()["limits"].item_with("type", "Container"));
  }
  return {};
}

kube::ApiResult<> enforce_limit_ranges(const admission::Attributes& write, WriteContext& context) {
  const bool writes_claim = write.resource.plural == "persistentvolumeclaims" && write.resource.group.empty() &&
                            write.object && write.subresource.empty() && !write.old_object.deleting();
  if (!creates(write, kube::kPods) && !writes_claim) return {};
  for (const kube::Object& range : context.objects.all(kLimitRanges, write.key.ns)) {
    std::vector<std::string> complaints;
    for (const Json& limit : range.spec()["limits"].items()) check_bounds(write.object, limit, complaints);
    if (complaints.empty()) continue;
    return forbid(write, complaints.size() == 1 ? complaints.front() : "[" + join(complaints, ", ") + "]");
  }
  return {};
}

}  // namespace fauxlet::fakes::apiserver
