#include <fmt/format.h>

#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fakes/apiserver/kinds/dra/gates.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void date_taint(Json& taint, const WriteContext& context) {
  if (!taint.has("timeAdded")) taint.set("timeAdded", format_time(context.executor().now()));
}

class SliceRules final : public StandardRules {
 public:
  explicit SliceRules(std::vector<std::string_view> selectable)
      : StandardRules(
            {.has_generation = true, .returns_deleted_object = true, .selectable_fields = std::move(selectable)}) {}

 private:
  void prepare(Json& slice, const Json& old, WriteContext& context) const override {
    if (keeps_spec(slice, old)) return;
    edit_member(slice, "spec", [&](Json& spec) {
      note_dropped(drop_gated_slice_spec(spec, context.features()), context.platform);
      edit_each(spec, "devices",
                [&](Json& device) { edit_each(device, "taints", [&](Json& taint) { date_taint(taint, context); }); });
    });
  }

  void check(const Part& slice, const Json& old, WriteContext& context) const override {
    if (!keeps_spec(slice.json(), old)) check_slice_spec(slice["spec"], old["spec"], context.features());
    const std::string& driver = slice.json()["spec"]["driver"].str();
    if (releases::kWarnsOfUppercaseDrivers.in(context.features()) && driver != to_lower(driver)) {
      context.warnings.push_back(fmt::format(
          "spec.driver: driver names should be lowercase; {} contains uppercase characters", quote(driver)));
    }
  }
};

class DeviceClassRules final : public StandardRules {
 public:
  DeviceClassRules() : StandardRules({.has_generation = true, .returns_deleted_object = true}) {}

 private:
  void prepare(Json& device_class, const Json& /*old*/, WriteContext& context) const override {
    if (context.features().enabled(Gate::DRAExtendedResource)) return;
    edit_member(device_class, "spec", [](Json& spec) { erase_members(spec, {"extendedResourceName"}); });
  }

  void check(const Part& device_class, const Json& /*old*/, WriteContext& context) const override {
    const Part spec = device_class["spec"];
    check_device_selectors(spec["selectors"], context.features());
    for (const Part config : spec["config"].items()) check_opaque_config(config);
    spec["config"].at_most_items(32);
    const Part resource = spec["extendedResourceName"];
    if (resource.present() && !kube::is_extended_resource(resource.str()))
      resource.invalid("must be a valid extended resource name");
  }
};

class DeviceTaintRuleRules final : public StandardRules {
 public:
  DeviceTaintRuleRules() : StandardRules({.has_generation = true, .returns_deleted_object = true}) {}

  void prepare_status_update(Json& rule, const Json& old, WriteContext& /*context*/) const override {
    restore_metadata(rule, old, {"labels", "annotations", "finalizers", "ownerReferences"});
  }

 private:
  void prepare(Json& rule, const Json& old, WriteContext& context) const override {
    Json& taint = rule.edit_at({"spec", "taint"});
    // A toleration's seconds then count from the change of the effect.
    const Json& before = old["spec"]["taint"];
    if (releases::kNewEffectRestartsTaintRule.in(context.features()) && taint["effect"] != before["effect"] &&
        taint["timeAdded"] == before["timeAdded"]) {
      taint.erase("timeAdded");
    }
    date_taint(taint, context);
  }

  void check_status(const Part& rule, const Json& /*old*/, WriteContext& /*context*/) const override {
    check_conditions(rule["status"]["conditions"]);
    rule["status"]["conditions"].at_most_items(8);
  }

  void check(const Part& rule, const Json& /*old*/, WriteContext& context) const override {
    const Part selector = rule["spec"]["deviceSelector"];
    if (selector.has("deviceClassName")) selector["deviceClassName"].must_be(formats::dns_subdomain);
    if (selector.has("driver")) check_driver_name(selector["driver"]);
    if (selector.has("pool")) check_pool_name(selector["pool"]);
    if (selector.has("device")) selector["device"].must_be(formats::dns_label);
    check_device_selectors(selector["selectors"], context.features());
    check_device_taint(rule["spec"]["taint"], context.features());
  }
};

}  // namespace

const KindRules& slice_rules() {
  static const SliceRules rules({"spec.nodeName", "spec.driver"});
  return rules;
}

const KindRules& pool_selectable_slice_rules() {
  static const SliceRules rules({"spec.nodeName", "spec.driver", "spec.pool.name"});
  return rules;
}

const KindRules& device_class_rules() {
  static const DeviceClassRules rules;
  return rules;
}

const KindRules& device_taint_rule_rules() {
  static const DeviceTaintRuleRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
