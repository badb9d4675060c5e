#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "sim/explain/complaint.hpp"
#include "sim/import/manifests.hpp"
#include "sim/import/node_faults.hpp"
#include "sim/import/steps.hpp"

namespace fauxlet::sim::importing {
namespace {

using explain::Code;

Json bare_object(std::string_view kind, Json metadata) {
  return Json::map({{"apiVersion", "v1"}, {"kind", kind}, {"metadata", std::move(metadata)}});
}

Json status_patch(const kube::Object& object, Json status) {
  const Json patch =
      Json::map({{"kind", object.kind()}, {"metadata", identity_of(object)}, {"status", std::move(status)}});
  return Json::map({{"patch", patch}, {"subresource", "status"}});
}

/// The fault that makes a scripted driver answer as the kubelet reported.
Json fault_for(const explain::LinkStatus& verdict) {
  const explain::Complaint said = explain::Complaint::of(verdict.error);
  if (verdict.drivers.empty())
    return Json::map({{"api", "kubelet"}, {"verb", "get"}, {"resource", "resourceclaims"}, {"error", said.detail}});
  Json fault = Json::map({{"driver", verdict.drivers.front()}, {"method", "NodePrepareResources"}});
  if (said.kind == explain::Complaint::Kind::ClaimRefused) return fault.set("claimError", said.detail);
  if (said.kind == explain::Complaint::Kind::ClaimsOmitted) return fault.set("omit", true);
  return fault.set("error", said.kind == explain::Complaint::Kind::CallFails ? said.detail : said.text);
}

class Staging {
 public:
  explicit Staging(const Excerpt& excerpt) : excerpt_(excerpt), pod_(excerpt.pod()) {}

  std::vector<Json> steps() {
    make_namespaces();
    apply("the devices", excerpt_.classes, excerpt_.slices, excerpt_.taint_rules);
    set_node_states();
    occupy();
    for (const explain::Cause& cause : excerpt_.causes) {
      if (cause.verdict.code == Code::PrepareFailed) steps_.push_back(Json::map({{"fault", fault_for(cause.verdict)}}));
    }
    if (reservations_must_stay()) {
      steps_.push_back(
          Json::map({{"name", "it would put the claims' reservations right"}, {"stop", "controller-manager"}}));
    }
    std::ranges::copy(node_steps_before(excerpt_), std::back_inserter(steps_));
    create_pod();
    if (excerpt_.by_hand && excerpt_.bound()) bind_by_hand();
    std::ranges::copy(node_steps_after(excerpt_), std::back_inserter(steps_));
    return std::move(steps_);
  }

 private:
  void apply_list(std::string_view name, const Json& manifests) {
    if (!manifests.empty()) steps_.push_back(Json::map({{"name", name}, {"apply", manifests}}));
  }

  template <class... Lists>
  Json manifests_of(const Lists&... lists) const {
    Json manifests;
    (std::ranges::for_each(
         lists, [&](const kube::Object& each) { manifests.push(manifest_of(each, excerpt_.minor_version)); }),
     ...);
    return manifests;
  }

  template <class... Lists>
  void apply(std::string_view name, const Lists&... lists) {
    apply_list(name, manifests_of(lists...));
  }

  void make_namespaces() {
    std::set<std::string> with_pods = {pod_.ns()};
    for (const kube::Pod& other : excerpt_.neighbours) with_pods.insert(other.ns());
    std::set<std::string> names = with_pods;
    for (const kube::ResourceClaim& holder : excerpt_.holders) names.insert(holder.ns());
    const bool admin =
        contains(manifests_of(excerpt_.claims, excerpt_.templates, excerpt_.holders).dump(), R"("adminAccess":true)");

    Json manifests;
    for (const std::string& name : names) {
      Json metadata = Json::map({{"name", name}});
      if (admin) metadata.set_at({"labels", "resource.kubernetes.io/admin-access"}, "true");
      if (admin || name != "default") manifests.push(bare_object("Namespace", metadata));
      if (name != "default" && with_pods.contains(name)) {
        manifests.push(bare_object("ServiceAccount", Json::map({{"name", "default"}, {"namespace", name}})));
      }
    }
    apply_list("the namespaces", manifests);
  }

  /// A cordon also stands for a state that keeps pods away, such as not being ready.
  void set_node_states() {
    for (const kube::Node& node : excerpt_.nodes) {
      const std::string& barred_by = node.barring_taint(pod_.tolerations())["key"].str();
      if (excerpt_.bound() || !(node.unschedulable() || barred_by.starts_with("node.kubernetes.io/"))) continue;
      const Json cordon = Json::map(
          {{"kind", "Node"}, {"metadata", identity_of(node)}, {"spec", Json::map({{"unschedulable", true}})}});
      steps_.push_back(Json::map({{"patch", cordon}}));
    }
  }

  /// A simulated node has whole CPUs, so a pod takes the part of one that the real node keeps back.
  static std::optional<kube::Pod> reserve_of(const kube::Node& node) {
    const kube::Quantity cpus = kube::Quantity::of(node.allocatable()["cpu"]);
    if (cpus.is_integer()) return std::nullopt;
    Json container = Json::map({{"name", "reserve"}, {"image", "reserve"}});
    container.set_at({"resources", "requests", "cpu"}, (kube::Quantity(cpus.value()) - cpus).str());
    kube::Object pod(kube::kPods, {"default", "reserve-" + node.name()});
    pod.edit().set("spec", Json::map({{"nodeName", node.name()}, {"containers", Json::list({container})}}));
    return pod;
  }

  void occupy() {
    apply("other claims hold devices", excerpt_.holders);
    for (const kube::ResourceClaim& holder : excerpt_.holders) {
      steps_.push_back(
          status_patch(holder, Json::map({{"allocation", allocation_of(holder, excerpt_.minor_version)}})));
    }
    Json pods;
    for (const kube::Pod& other : excerpt_.neighbours) pods.push(neighbour_manifest(other));
    for (const kube::Node& node : excerpt_.nodes) {
      if (const auto reserve = excerpt_.crowded() ? reserve_of(node) : std::nullopt)
        pods.push(neighbour_manifest(*reserve));
    }
    apply_list("other pods take up room", pods);
    if (!pods.empty() || !excerpt_.holders.empty()) steps_.push_back(Json::map({{"wait", "5s"}}));
  }

  bool reservations_must_stay() const {
    const auto has_consumers = [](const kube::ResourceClaim& claim) { return !claim.consumers().empty(); };
    return excerpt_.cause(Code::NotReserved) != nullptr ||
           (!excerpt_.bound() && std::ranges::any_of(excerpt_.claims, has_consumers));
  }

  Json claim_status(const kube::ResourceClaim& claim) const {
    Json status = Json::map({{"allocation", allocation_of(claim, excerpt_.minor_version)}});
    for (const Json& consumer : claim.consumers()) {
      const bool own = consumer["uid"] == pod_.uid();
      if (own ? !excerpt_.bound() : !reservations_must_stay()) continue;
      Json entry = only(consumer, {"apiGroup", "resource", "name", "uid"});
      const std::string name = pod_.ns() == "default" ? pod_.name() : pod_.key().str();
      if (own) entry.set("uid", fmt::format("${{{{ pod/{} .metadata.uid }}}}", name));
      status.edit("reservedFor").push(entry);
    }
    return status;
  }

  void write_claim_statuses() {
    for (const kube::ResourceClaim& claim : excerpt_.claims) {
      if (claim.allocated()) steps_.push_back(status_patch(claim, claim_status(claim)));
    }
  }

  void create_pod() {
    Json manifests = manifests_of(excerpt_.templates, excerpt_.claims);
    if (excerpt_.by_hand && !excerpt_.bound()) {
      apply_list("its claims", std::exchange(manifests, Json()));
      write_claim_statuses();
    }
    apply_list("the pod", manifests.push(pod_manifest(excerpt_)));
  }

  void bind_by_hand() {
    write_claim_statuses();
    if (const Json& status = pod_.extended_resource_claim(); !status.is_null()) {
      steps_.push_back(status_patch(
          pod_, Json::map({{"extendedResourceClaimStatus", only(status, {"resourceClaimName", "requestMappings"})}})));
    }
    const Json target = Json::map({{"kind", "Node"}, {"name", pod_.node_name()}});
    steps_.push_back(Json::map({{"apply", bare_object("Binding", identity_of(pod_)).set("target", target)}}));
  }

  const Excerpt& excerpt_;
  const kube::Pod& pod_;
  std::vector<Json> steps_;
};

}  // namespace

std::vector<Json> staging_steps(const Excerpt& excerpt) { return Staging(excerpt).steps(); }

}  // namespace fauxlet::sim::importing
