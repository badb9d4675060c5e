#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

bool is_system_class(std::string_view name, std::int64_t value) {
  return (name == "system-node-critical" && value == 2'000'001'000) ||
         (name == "system-cluster-critical" && value == 2'000'000'000);
}

class PriorityClassRules final : public StandardRules {
 public:
  PriorityClassRules() : StandardRules({.has_generation = true}) {}

  void set_defaults(Json& object, const Json& /*old*/, const Features& /*features*/) const override {
    default_if_absent(object, "preemptionPolicy", "PreemptLowerPriority");
  }

 private:
  void check(const Part& object, const Json& old, WriteContext& /*context*/) const override {
    const Part value = object["value"];
    const Part policy = object["preemptionPolicy"];
    if (!old.is_null()) {
      if (value.json() != old["value"]) value.forbidden("may not be changed in an update.");
      return policy.unchanged_from(old["preemptionPolicy"]);
    }
    const Part name = object["metadata"]["name"];
    if (!name.str().starts_with("system-")) {
      if (value.integer() > 1'000'000'000)
        value.forbidden("maximum allowed value of a user defined priority is 1000000000");
    } else if (!is_system_class(name.str(), value.integer())) {
      name.forbidden("priority class names with 'system-' prefix are reserved for system use only. error: " +
                     name.str() + " is not a known system priority class");
    }
    policy.one_of({"PreemptLowerPriority", "Never"});
  }
};

}  // namespace

const KindRules& priority_class_rules() {
  static const PriorityClassRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
