#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/storage/checks.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_allowed_topologies(const Part& terms) {
  for (const Part term : terms.items()) {
    const Part rules = term["matchLabelExpressions"];
    for (const Part rule : rules.items()) {
      rule["values"].require();
      rule["values"].unique();
      rule["key"].must_be(formats::qualified_name);
    }
    rules.unique("key");
  }
  terms.unique();
}

void check_token_requests(const Part& requests) {
  requests.unique("audience");
  for (const Part request : requests.items()) {
    if (request.has("expirationSeconds")) check_token_lifetime(request["expirationSeconds"]);
  }
}

class StorageClassRules final : public StandardRules {
 public:
  StorageClassRules() : StandardRules({.returns_deleted_object = true}) {}

  void set_defaults(Json& object, const Json& /*old*/, const Features& /*features*/) const override {
    default_if_absent(object, "reclaimPolicy", "Delete");
    default_if_absent(object, "volumeBindingMode", "Immediate");
  }

 private:
  void check(const Part& object, const Json& old, WriteContext& /*context*/) const override {
    object["provisioner"].require(formats::annotation_key);
    if (!object["reclaimPolicy"].empty()) object["reclaimPolicy"].one_of({"Delete", "Retain"});
    object["volumeBindingMode"].one_of({"Immediate", "WaitForFirstConsumer"});
    check_allowed_topologies(object["allowedTopologies"]);
    if (old.is_null()) return;
    for (const std::string_view field : {"parameters", "provisioner", "reclaimPolicy"}) {
      if (object.json()[field] != old[field])
        object[field].forbidden("updates to " + std::string(field) + " are forbidden.");
    }
    object["volumeBindingMode"].unchanged_from(old["volumeBindingMode"]);
  }
};

class CsiDriverRules final : public StandardRules {
 public:
  CsiDriverRules() : StandardRules({.returns_deleted_object = true, .needs_resource_version = true}) {}

  void set_defaults(Json& driver, const Json& old, const Features& /*features*/) const override {
    if (keeps_spec(driver, old)) return;
    Json& spec = driver.edit("spec");
    default_if_absent(spec, "attachRequired", true);
    for (const std::string_view flag : {"podInfoOnMount", "requiresRepublish", "seLinuxMount", "storageCapacity"})
      default_if_absent(spec, flag, false);
    default_if_absent(spec, "fsGroupPolicy", "ReadWriteOnceWithFSType");
    default_if_zero(spec, "volumeLifecycleModes", Json::list({"Persistent"}));
  }

 private:
  // Its generation starts at zero.
  void prepare(Json& driver, const Json& old, WriteContext& /*context*/) const override {
    if (!old.is_null() && driver["spec"] != old["spec"])
      driver.set_at({"metadata", "generation"}, old["metadata"]["generation"].integer() + 1);
  }

  void check(const Part& driver, const Json& old, WriteContext& /*context*/) const override {
    const Part spec = driver["spec"];
    spec["fsGroupPolicy"].one_of({"File", "None", "ReadWriteOnceWithFSType"});
    check_token_requests(spec["tokenRequests"]);
    const Part modes = spec["volumeLifecycleModes"];
    for (const Json& mode : modes.json().items()) modes.holding(mode).one_of({"Persistent", "Ephemeral"});
    if (old.is_null()) return;
    spec["attachedRequired"].holding(spec.json()["attachRequired"]).unchanged_from(old["spec"]["attachRequired"]);
    modes.unchanged_from(old["spec"]["volumeLifecycleModes"]);
  }
};

class CsiNodeRules final : public StandardRules {
 public:
  CsiNodeRules() : StandardRules({.returns_deleted_object = true, .needs_resource_version = true}) {}

 private:
  void check(const Part& node, const Json& old, WriteContext& context) const override {
    const Part drivers = node["spec"]["drivers"];
    drivers.unique("name");
    for (const Part driver : drivers.items()) {
      check_csi_driver_name(driver["name"]);
      driver["nodeID"].require();
      if (driver["nodeID"].str().size() > 256) driver["nodeID"].invalid("must be 256 characters or less");
      driver["allocatable"]["count"].non_negative();
      for (const Json& key : driver.json()["topologyKeys"].items()) driver.must_be(formats::qualified_name, key.str());
      Json before = old["spec"]["drivers"].item_with("name", driver["name"].str());
      if (before.is_null()) continue;
      if (context.features().enabled("MutableCSINodeAllocatableCount"))
        copy_member(before, driver.json(), "allocatable");
      drivers.holding(driver.json()).unchanged_from(before);
    }
  }
};

class StorageCapacityRules final : public StandardRules {
 public:
  StorageCapacityRules() : StandardRules({.needs_resource_version = true}) {}

 private:
  void check(const Part& capacity, const Json& old, WriteContext& /*context*/) const override {
    check_label_selector(capacity["nodeTopology"]);
    capacity["storageClassName"].must_be(formats::dns_subdomain);
    if (kube::Quantity::of(capacity.json()["capacity"]) < kube::Quantity())
      capacity["capacity"].invalid("must be greater than or equal to 0");
    if (old.is_null()) return;
    for (const std::string_view field : {"nodeTopology", "storageClassName"})
      capacity[field].unchanged_from(old[field]);
  }
};

}  // namespace

void check_csi_driver_name(const Part& name) {
  name.require(formats::driver_name);
  name.at_most_bytes(63);
}

const KindRules& csi_node_rules() {
  static const CsiNodeRules rules;
  return rules;
}

const KindRules& storage_capacity_rules() {
  static const StorageCapacityRules rules;
  return rules;
}

const KindRules& storage_class_rules() {
  static const StorageClassRules rules;
  return rules;
}

const KindRules& csi_driver_rules() {
  static const CsiDriverRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
