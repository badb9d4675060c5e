#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fakes/apiserver/kinds/dra/gates.hpp"
#include "fakes/apiserver/kinds/dra/shares.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void default_demand(Json& demand) {
  default_if_zero(demand, "allocationMode", "ExactCount");
  if (demand["allocationMode"] == "ExactCount") default_if_zero(demand, "count", 1);
  edit_each(demand, "tolerations", [](Json& toleration) { default_if_zero(toleration, "operator", "Equal"); });
}

void default_claim_spec(Json& spec) {
  edit_member(spec, "devices", [](Json& devices) {
    edit_each(devices, "requests", [](Json& request) {
      edit_member(request, "exactly", default_demand);
      edit_each(request, "firstAvailable", default_demand);
    });
  });
}

const Json& admin_access_of(const Json& request_or_result) {
  return (request_or_result.has("exactly") ? request_or_result["exactly"] : request_or_result)["adminAccess"];
}

// Blames the first of the requests or results that has admin access, unless the namespace allows it.
void check_admin_access(const Part& entries, const Part& object, const WriteContext& context) {
  for (const Part entry : entries.items()) {
    if (!admin_access_of(entry.json()).boolean()) continue;
    const kube::Object home = context.objects.find(kube::kNamespaces, {"", object["metadata"]["namespace"].str()});
    if (home.labels()["resource.kubernetes.io/admin-access"] == "true") return;
    return entry["adminAccess"].forbidden(
        "admin access to devices requires the `resource.kubernetes.io/admin-access: true` label on the containing "
        "namespace");
  }
}

// What drivers reported of a device goes when its allocation does.
void forget_released_devices(Json& claim, const Json& old) {
  if (claim["status"]["devices"].empty()) return;
  const Json results = allocation_results(claim);
  std::erase_if(claim.edit_at({"status", "devices"}).edit_items(), [&](const Json& device) {
    return lists_share(allocation_results(old).items(), device) && !lists_share(results.items(), device);
  });
}

class ClaimRules final : public StandardRules {
 public:
  ClaimRules() : StandardRules({.returns_deleted_object = true}) {}

  void set_defaults(Json& claim, const Json& old, const Features& /*features*/) const override {
    if (!keeps_spec(claim, old)) edit_member(claim, "spec", default_claim_spec);
  }

  void prepare_status_update(Json& claim, const Json& old, WriteContext& context) const override {
    restore_metadata(claim, old, {"labels", "annotations", "finalizers", "ownerReferences"});
    forget_released_devices(claim, old);
    edit_member(claim, "status", [&](Json& status) {
      note_dropped(drop_gated_claim_status(status, context.features()), context.platform);
    });
  }

 private:
  void prepare(Json& claim, const Json& old, WriteContext& context) const override {
    if (!keeps_spec(claim, old))
      edit_member(claim, "spec",
                  [&](Json& spec) { note_dropped(drop_gated_claim_spec(spec, context.features()), context.platform); });
  }

  void check(const Part& claim, const Json& old, WriteContext& context) const override {
    const Part spec = claim["spec"];
    if (old.is_null()) {
      check_admin_access(spec["devices"]["requests"], claim, context);
    } else {
      if (spec.json() == old["spec"]) return;
      spec.unchanged_from(old["spec"]);
    }
    check_claim_spec(spec, context.features());
  }

  void check_status(const Part& claim, const Json& old, WriteContext& context) const override {
    if (claim.json()["status"]["allocation"] != old["status"]["allocation"])
      check_admin_access(claim["status"]["allocation"]["devices"]["results"], claim, context);
    check_claim_status(claim, old);
  }
};

class ClaimTemplateRules final : public StandardRules {
 public:
  ClaimTemplateRules() : StandardRules({.returns_deleted_object = true}) {}

  void set_defaults(Json& object, const Json& /*old*/, const Features& /*features*/) const override {
    edit_member(object, "spec", [](Json& spec) { edit_member(spec, "spec", default_claim_spec); });
  }

 private:
  void prepare(Json& object, const Json& /*old*/, WriteContext& context) const override {
    edit_member(object, "spec", [&](Json& claim) {
      edit_member(claim, "spec",
                  [&](Json& spec) { note_dropped(drop_gated_claim_spec(spec, context.features()), context.platform); });
    });
  }

  void check(const Part& object, const Json& old, WriteContext& context) const override {
    const Part claim = object["spec"];
    if (claim.json() == old["spec"]) return;
    if (!old.is_null()) claim.unchanged_from(old["spec"]);
    check_template_metadata(claim["metadata"]);
    check_claim_spec(claim["spec"], context.features());
    if (!old.is_null()) return;
    // Kubernetes gives the path that the request would have in a claim.
    check_admin_access(claim.holding(claim.json()["spec"])["devices"]["requests"], object, context);
  }
};

}  // namespace

const KindRules& claim_rules() {
  static const ClaimRules rules;
  return rules;
}

const KindRules& claim_template_rules() {
  static const ClaimTemplateRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
