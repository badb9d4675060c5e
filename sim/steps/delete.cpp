#include <fmt/format.h>

#include "sim/input/references.hpp"
#include "sim/steps/verbs.hpp"
#include "sim/steps/writes.hpp"

namespace fauxlet::sim {
namespace {

using Targets = std::function<std::vector<ObjectName>(Runner&)>;

Targets read_named_target(const Field& value, const Kinds& kinds) {
  if (!has_references(value.json())) kinds.object_named(value.text(), value);
  return [value, kinds](Runner& runner) {
    return std::vector{kinds.object_named(runner.resolved(value.json()).str(), value)};
  };
}

/// `delete: pod` with `labels` beside it, or `delete: {kind, namespace, labels}`.
Targets read_labelled_targets(const Field& value, const Field& step, const Kinds& kinds) {
  const bool is_map = value.json().is_map();
  if (is_map) value.allow({"kind", "namespace", "labels"});
  const Field kind = is_map ? value["kind"] : value;
  const Field labels = (is_map && !step["labels"].given() ? value : step).required("labels");
  labels.text_map();
  const kube::Resource resource = kinds.require("", kind.text_or("Pod"), kind).resource;

  return [resource, labels, ns = is_map ? value["namespace"].text_or("") : ""](Runner& runner) {
    std::vector<ObjectName> targets;
    for (const kube::Object& object : objects_labelled(runner, resource, ns, runner.resolved(labels.json()))) {
      targets.push_back({resource, object.key()});
    }
    if (targets.empty()) fail_step(fmt::format("no {} has the labels {}", resource.kind, to_flow_yaml(labels.json())));
    return targets;
  };
}

kube::DeleteOptions read_delete_options(const Field& step) {
  kube::DeleteOptions options{.propagation = "Background"};
  if (step["gracePeriod"].given()) options.grace_period_seconds = step["gracePeriod"].integer(INT32_MIN, INT32_MAX);
  if (step["cascade"].given()) {
    options.propagation = step["cascade"].one_of({"background", "foreground", "orphan"});
    options.propagation.front() = static_cast<char>(options.propagation.front() - 'a' + 'A');
  }
  return options;
}

}  // namespace

Action read_delete(const Field& value, const Field& step, StepContext& context) {
  const bool by_labels = value.json().is_map() || step["labels"].given();
  const Targets targets =
      by_labels ? read_labelled_targets(value, step, context.kinds) : read_named_target(value, context.kinds);

  return [targets, by_labels, options = read_delete_options(step).to_json(),
          expected = ExpectedAnswer(step["refused"])](Runner& runner) {
    for (const auto& [resource, key] : targets(runner)) {
      const kube::ApiResult<> outcome =
          success_of(runner.send({.verb = kube::Verb::Delete, .resource = resource, .key = key, .body = options}));
      const bool went_meanwhile = by_labels && !outcome && outcome.error().not_found();
      if (!went_meanwhile) expected.judge(outcome);
    }
  };
}

}  // namespace fauxlet::sim
