#include <fmt/format.h>

#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_event_text(const Part& text, std::size_t most) {
  if (text.str().size() > most) text.invalid("", fmt::format("can have at most {} characters", most));
}

// An event with an `eventTime` is of the newer kind, and must say who did what.
void check_timed_event(const Part& event) {
  event["reportingComponent"].require();
  event["reportingComponent"].must_be(formats::qualified_name);
  for (const std::string_view field : {"reportingInstance", "action", "reason"}) {
    if (event[field].require()) check_event_text(event[field], 128);
  }
  check_event_text(event["message"], 1024);
}

class EventRules final : public StandardRules {
 public:
  EventRules()
      : StandardRules(
            {.name_format = formats::path_segment,
             .strict_finalizers = false,
             .creates_on_update = true,
             .selectable_fields = {"involvedObject.kind", "involvedObject.namespace", "involvedObject.name",
                                   "involvedObject.uid", "involvedObject.apiVersion", "involvedObject.resourceVersion",
                                   "involvedObject.fieldPath", "reason", "reportingComponent", "source", "type"}}) {}

  std::string field_value(const Json& event, std::string_view field) const override {
    if (field != "source") return KindRules::field_value(event, field);
    const Json& component = event["source"]["component"];
    return (component.empty() ? event["reportingComponent"] : component).str();
  }

 private:
  void check(const Part& event, const Json& /*old*/, WriteContext& /*context*/) const override {
    const bool timed = event.has("eventTime");
    const std::string& home = event["metadata"]["namespace"].str();
    const Part subjects_home = event["involvedObject"]["namespace"];
    const bool at_home = subjects_home.empty() ? home == "default" || (timed && home == "kube-system")
                                               : timed || home == subjects_home.str();
    if (!at_home) subjects_home.invalid(subjects_home.str(), "does not match event.namespace");
    if (timed) check_timed_event(event);
  }
};

}  // namespace

const KindRules& event_rules() {
  static const EventRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
