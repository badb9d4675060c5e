#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "fakes/platform/watched_methods.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/run/runner.hpp"
#include "sim/setup/cluster_reader.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {
namespace {

struct FaultForm {
  /// The key that names the subject.
  std::string key;
  Fault::Target target;
  std::vector<std::string> filters;
  std::vector<std::string> effects;
};

const std::vector<FaultForm> kFaultForms = {
    {"driver", Fault::Target::Driver, {"method", "node"}, {"error", "claimError", "omit", "delay"}},
    {"api",
     Fault::Target::Api,
     {"verb", "resource", "object"},
     {"error", "conflict", "lostReply", "crash", "reboot", "delay"}},
    {"watch", Fault::Target::Watch, {"resource", "object"}, {"delay", "cut", "behind"}},
    {"write", Fault::Target::Write, {"node"}, {"error"}},
    {"image", Fault::Target::Image, {"node"}, {"error"}},
};

const FaultForm& fault_form_of(const Field& value) {
  std::vector<std::string> keys = {"after", "times", "clear"};
  const auto form = std::ranges::find_if(kFaultForms, [&](const FaultForm& each) { return value[each.key].given(); });
  for (const FaultForm& each : form != kFaultForms.end() ? std::span(form, 1) : std::span(kFaultForms)) {
    keys.push_back(each.key);
    keys.insert(keys.end(), each.filters.begin(), each.filters.end());
    keys.insert(keys.end(), each.effects.begin(), each.effects.end());
  }
  value.allow(keys);
  if (form == kFaultForms.end()) value.fail("a fault names a driver, api, watch, write or image");
  return *form;
}

void read_effect(const Field& value, const FaultForm& form, Fault& fault) {
  using Effect = Fault::Effect;
  const std::pair<std::string_view, Effect> effects[] = {
      {"error", Effect::Error},         {"claimError", Effect::ClaimError},
      {"omit", Effect::Omit},           {"conflict", Effect::Conflict},
      {"lostReply", Effect::LostReply}, {"crash", Effect::Crash},
      {"reboot", Effect::Reboot},       {"cut", Effect::Cut},
      {"behind", Effect::Stale}};
  int given = 0;
  for (const auto& [key, effect] : effects) {
    const Field field = value[key];
    const bool has_text = effect == Effect::Error || effect == Effect::ClaimError;
    if (has_text || effect == Effect::Stale ? !field.given() : !field.flag_or(false)) continue;
    if (++given > 1) field.fail_at_key("a fault has one effect, and perhaps a delay before it");
    fault.effect = effect;
    if (has_text) fault.error = field.text();
    if (effect == Effect::Stale) fault.behind = static_cast<std::size_t>(field.integer(1, INT32_MAX));
  }
  if (value["delay"].given()) fault.delay = value["delay"].duration();

  const bool any = given > 0 || value["delay"].given();
  if (any == value["clear"].flag_or(false))
    value.fail(fmt::format("this fault needs either clear: true or one of {}", join(form.effects, ", ")));
}

/// Refuses a subject that could never exist, since such a fault would silently do nothing.
void check_subject(const Field& subject, Fault::Target target, const StepContext& context) {
  const std::string& name = subject.text();
  if (target == Fault::Target::Write && !name.starts_with('/')) subject.fail("write takes an absolute path");
  if (target == Fault::Target::Write || target == Fault::Target::Image || contains(name, "*")) return;

  std::vector<std::string> known;
  if (target == Fault::Target::Driver) {
    // A program picks its driver's name when it runs.
    if (context.runs_programs) return;
    for (const PluginSpec& plugin : context.cluster.plugins) known.push_back(plugin.name);
  } else {
    if (may_name_program(name, context) || name.starts_with("container/")) return;
    known = program_names(context);
    known.insert(known.end(), {"kubelet", "driver", "container", "admission"});
    std::ranges::copy_if(part_names(context.cluster), std::back_inserter(known),
                         [](const std::string& part) { return !ComponentId(part).is(ComponentId::Kind::Node); });
  }
  if (std::ranges::find(known, name) != known.end()) return;
  subject.fail(unknown_message(target == Fault::Target::Driver ? "driver" : "component", name, known));
}

std::string read_fault_resource(const Field& field, const Kinds& kinds) {
  const std::string name = field.text().substr(0, field.text().find('/'));
  // A kind that a later step or a command defines can be named in full.
  if (contains(name, ".") && !kinds.find("", name)) return field.text();
  const kube::Resource resource = kinds.require("", name, field).resource;
  if (name != field.text()) check_subresource(resource, field.text().substr(name.size() + 1), field);
  return resource.plural + field.text().substr(name.size());
}

/// A driver on each node has its own fault, which is counted and can be cleared by itself.
std::vector<Fault> one_for_each_instance(Fault fault, const ClusterSpec& cluster) {
  if (fault.target != Fault::Target::Driver || !fault.node.empty()) return {fault};
  std::vector<Fault> faults;
  for (const fakes::host::NodeSpec& node : cluster.nodes) {
    fault.node = node.name;
    faults.push_back(fault);
  }
  return faults;
}

}  // namespace

Action read_fault(const Field& value, const Field& /*step*/, StepContext& context) {
  const FaultForm& form = fault_form_of(value);
  check_subject(value[form.key], form.target, context);
  Fault fault{.target = form.target, .subject = value[form.key].text()};
  if (value["node"].given()) fault.node = read_node_name(value["node"], context.cluster);
  if (value["method"].given()) fault.operation = value["method"].one_of(fakes::faultable_methods());
  if (value["verb"].given()) {
    fault.operation = value["verb"].one_of(
        {"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "write"});
  }
  if (value["resource"].given()) fault.resource = read_fault_resource(value["resource"], context.kinds);
  fault.written_as = value.json();
  fault.object = value["object"].text_or("");
  read_effect(value, form, fault);
  if (fault.effect == Fault::Effect::Stale && !fault.object.empty())
    value["object"].fail_at_key("a view is behind for a whole resource, not for one object");

  fault.after = value["after"].integer_or(0, 0, INT32_MAX);
  const bool strikes_once =
      fault.ends_component() || fault.effect == Fault::Effect::Cut || fault.effect == Fault::Effect::Stale;
  if (value["times"].given() || strikes_once) fault.times = value["times"].integer_or(1, 0, INT32_MAX);

  if (value["clear"].flag_or(false)) return [fault](Runner& runner) { runner.cluster().world().faults().clear(fault); };
  const Finding unused{
      .kind = &fakes::kFaultNeverStruck,
      .message = fmt::format("the fault {} never struck, so it tested nothing", to_flow_yaml(value.json())),
      .stable_part = value[form.key].text()};
  return [fault, unused, place = value.place()](Runner& runner) {
    Fault watched = fault;
    watched.ever_struck = runner.findings().require(unused, place);
    for (const Fault& each : one_for_each_instance(watched, runner.cluster().spec()))
      runner.cluster().world().faults().add(each);
  };
}

}  // namespace fauxlet::sim
