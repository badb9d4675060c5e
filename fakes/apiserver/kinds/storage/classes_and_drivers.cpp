#include <map>
#include <set>
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/storage/checks.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_allowed_topologies(const Part& terms) {
  using Meaning = std::map<std::string, std::set<std::string>>;
  // Kubernetes takes an empty term for a duplicate.
  std::set<Meaning> seen = {Meaning()};
  for (const Part term : terms.items()) {
    const Part rules = term["matchLabelExpressions"];
    Meaning meaning;
    for (const Part rule : rules.items()) {
      rule["values"].require();
      rule["values"].unique();
      rule["key"].must_be(formats::qualified_name);
      const std::vector<std::string> values = rule.json()["values"].strings();
      meaning[rule["key"].str()] = {values.begin(), values.end()};
    }
    rules.unique("key");
    if (!seen.insert(meaning).second) rules.duplicate("");
  }
}

void check_class_parameters(const Part& parameters) {
  constexpr std::size_t kMostBytes = std::size_t{256} * 1024;
  if (parameters.size() > 512) return parameters.too_long(512);
  if (parameters.has("")) parameters.invalid("", "field can not be empty.");
  std::size_t bytes = 0;
  for (const auto& [key, value] : parameters.json().members()) bytes += key.size() + value.str().size();
  if (bytes > kMostBytes) parameters.too_long(kMostBytes);
}

void forbid_class_changes(const Part& object, const Json& old, Choices fields) {
  for (const std::string_view field : fields) {
    if (object.json()[field] != old[field])
      object[field].forbidden("updates to " + std::string(field) + " are forbidden.");
  }
}

void check_attributes_class(const Part& object, const Json& old) {
  object["driverName"].require(formats::annotation_key);
  object["parameters"].require("must contain at least one key/value pair");
  check_class_parameters(object["parameters"]);
  if (!old.is_null()) forbid_class_changes(object, old, {"driverName", "parameters"});
}

void check_topology_keys(const Part& driver) {
  std::set<std::string_view> seen;
  for (const Json& key : driver.json()["topologyKeys"].items()) {
    if (!seen.insert(key.str()).second) driver.duplicate(key);
    driver.must_be(formats::qualified_name, key.str());
  }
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
    check_class_parameters(object["parameters"]);
    if (old.is_null()) return;
    forbid_class_changes(object, old, {"parameters", "provisioner", "reclaimPolicy"});
    object["volumeBindingMode"].unchanged_from(old["volumeBindingMode"]);
  }
};

class CsiDriverRules final : public StandardRules {
 public:
  CsiDriverRules() : StandardRules({.returns_deleted_object = true, .needs_resource_version = true}) {}

  void set_defaults(Json& driver, const Json& old, const Features& features) const override {
    if (keeps_spec(driver, old)) return;
    Json& spec = driver.edit("spec");
    if (!features.enabled("MutableCSINodeAllocatableCount")) spec.erase("nodeAllocatableUpdatePeriodSeconds");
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
    if (const Part period = spec["nodeAllocatableUpdatePeriodSeconds"]; period.present() && period.integer() < 10)
      period.invalid("must be greater than or equal to 10 seconds");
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
      check_topology_keys(driver);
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
    capacity["capacity"].non_negative_amount();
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

const KindRules& attributes_class_rules() {
  static const PlainRules rules({.returns_deleted_object = true}, {.check = check_attributes_class});
  return rules;
}

const KindRules& csi_driver_rules() {
  static const CsiDriverRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
