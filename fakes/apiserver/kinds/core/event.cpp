#include <fmt/format.h>

#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_event_text(const Part& text, std::size_t most) {
  if (text.str().size() > most) text.invalid("", fmt::format("can have at most {} characters", most));
}

// An event with an `eventTime` is of the newer kind, and must say who did what.
void check_timed_event(const Part& event, std::string_view name_of_reporter) {
  const Part reporter = event[name_of_reporter].holding(event.json()["reportingComponent"]);
  reporter.require();
  reporter.must_be(formats::qualified_name);
  for (const std::string_view field : {"reportingInstance", "action", "reason"}) {
    if (event[field].require()) check_event_text(event[field], 128);
  }
  check_event_text(event["message"], 1024);
}

void check_event_series(const Part& series) {
  if (!series.present()) return;
  if (series["count"].integer() < 2) series["count"].invalid("", "should be at least 2");
  series["lastObservedTime"].require();
}

void check_new_strict_event(const Part& event) {
  check_event_series(event["series"]);
  event["eventTime"].require();
  if (const Part type = event["type"]; !is_one_of(type.str(), {"Normal", "Warning"}))
    type.invalid("", "has invalid value: " + type.str());
  for (const std::string_view field : {"firstTimestamp", "lastTimestamp", "count", "source"}) {
    if (!event[field].empty()) event[field].invalid("", "needs to be unset");
  }
}

void check_strict_event_change(const Part& event, const Json& old) {
  if (event.json()["series"] != old["series"]) check_event_series(event["series"]);
  for (const std::string_view field :
       {"involvedObject", "reason", "message", "source", "firstTimestamp", "lastTimestamp", "count", "type",
        "eventTime", "action", "related", "reportingInstance"}) {
    event[field].unchanged_from(old[field]);
  }
  event["reportingController"].holding(event.json()["reportingComponent"]).unchanged_from(old["reportingComponent"]);
}

enum class EventGroup : bool { Core, Events };

class EventRules final : public StandardRules {
 public:
  explicit EventRules(EventGroup group)
      : StandardRules(
            {.name_format = group == EventGroup::Core ? formats::path_segment : formats::dns_subdomain,
             .strict_finalizers = group == EventGroup::Events,
             .creates_on_update = true,
             .selectable_fields = {"involvedObject.kind", "involvedObject.namespace", "involvedObject.name",
                                   "involvedObject.uid", "involvedObject.apiVersion", "involvedObject.resourceVersion",
                                   "involvedObject.fieldPath", "reason", "reportingComponent", "source", "type"}}),
        group_(group) {}

  std::string field_value(const Json& event, std::string_view field) const override {
    if (field != "source") return KindRules::field_value(event, field);
    const Json& component = event["source"]["component"];
    return (component.empty() ? event["reportingComponent"] : component).str();
  }

 private:
  void check(const Part& event, const Json& old, WriteContext& /*context*/) const override {
    const bool timed = event.has("eventTime");
    const std::string& home = event["metadata"]["namespace"].str();
    const Part subjects_home = event["involvedObject"]["namespace"];
    const bool at_home = subjects_home.empty() ? home == "default" || (timed && home == "kube-system")
                                               : timed || home == subjects_home.str();
    if (!at_home) subjects_home.invalid(subjects_home.str(), "does not match event.namespace");
    if (timed) check_timed_event(event, group_ == EventGroup::Core ? "reportingComponent" : "reportingController");
    if (group_ == EventGroup::Core) return;
    old.is_null() ? check_new_strict_event(event) : check_strict_event_change(event, old);
  }

  EventGroup group_;
};

}  // namespace

const KindRules& event_rules() {
  static const EventRules rules(EventGroup::Core);
  return rules;
}

const KindRules& strict_event_rules() {
  static const EventRules rules(EventGroup::Events);
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
