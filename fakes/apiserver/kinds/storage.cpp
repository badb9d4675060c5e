#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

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
    const Part modes = spec["volumeLifecycleModes"];
    for (const Json& mode : modes.json().items()) modes.holding(mode).one_of({"Persistent", "Ephemeral"});
    if (old.is_null()) return;
    spec["attachedRequired"].holding(spec.json()["attachRequired"]).unchanged_from(old["spec"]["attachRequired"]);
    modes.unchanged_from(old["spec"]["volumeLifecycleModes"]);
  }
};

}  // namespace

const KindRules& storage_class_rules() {
  static const StorageClassRules rules;
  return rules;
}

const KindRules& csi_driver_rules() {
  static const CsiDriverRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
