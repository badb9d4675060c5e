#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "fakes/apiserver/http/protobuf.hpp"
#include "fakes/apiserver/patch/patches.hpp"
#include "fakes/platform/features.hpp"
#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/cel/program.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/kube/quantity.hpp"
#include "fauxlet/kube/selectors.hpp"
#include "sim/explain/explainer.hpp"
#include "sim/explain/output.hpp"
#include "sim/explain/reading/dump.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/world/systems.hpp"
#include "src/wire/proto/nri.hpp"
#include "src/wire/ttrpc/frames.hpp"

namespace fauxlet::fuzz {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

bool names_files(const Json& scenario) {
  const auto names_one = [](const Json& step) { return step["apply"].is_string() || step.has("helm"); };
  return std::ranges::any_of(scenario["steps"].items(), names_one);
}

/// Only reads: a scenario that is played can run commands.
bool read_scenarios(std::string_view input) {
  static const std::vector<System> kSystems = sim::systems_with({});
  try {
    for (const sim::Field& document : sim::Field::parse("fuzzed.yaml", input)) {
      if (!names_files(document.json())) sim::read_scenario(document, kSystems);
    }
    return true;
  } catch (const sim::InputError& error) {
    require(!error.message.empty() && error.place.file == "fuzzed.yaml", "a refusal names its file and cause");
    return false;
  }
}

bool evaluate_cel(std::string_view input) {
  static const Json kSelf = *parse_json(R"({"n": 3, "x": 0.5, "s": "gpu-0", "l": [1, "a", null], "m": {"k": [true]}})");
  constexpr std::uint64_t kCostLimit = 20'000;
  bool compiled = false;
  for (const auto dialect : {cel::Environment::Dialect::Kubernetes, cel::Environment::Dialect::Unchecked}) {
    const auto program =
        cel::Program::compile(input, {.variables = {{"self"}}, .dialect = dialect, .offers_bind = true});
    if (!program) continue;
    compiled = true;
    const cel::Evaluation outcome = program->evaluate({{"self", cel::Value::from_json(kSelf, {})}}, kCostLimit);
    require(!outcome.value || outcome.cost <= kCostLimit, "an evaluation beyond its cost fails");
  }
  return compiled;
}

/// The input is `[TARGET, PATCH]`.
bool apply_patches(std::string_view input) {
  using namespace fakes::apiserver;
  const Result<Json> pair = parse_json(input);
  if (!pair) return false;
  const Json& target = pair->item(0);
  const Json& patch = pair->item(1);
  const Json before = target.clone();
  const Json merged = merge_patch(target, patch);
  require(merge_patch(merged, patch) == merged, "a merge patch is idempotent");
  const bool as_operations = json_patch(target, patch).ok();
  const bool as_strategic = strategic_patch(target, patch, *builtin_schema("v1", "Pod")).ok();
  require(target == before, "a patch leaves its target as it was");
  return as_operations || as_strategic;
}

bool read_protobuf(std::string_view input) {
  const Result<Json> object = fakes::apiserver::http::decode_protobuf(input, fakes::Features::kNewestMinor);
  require(object ? !(*object)["kind"].empty() : !object.error().message.empty(),
          "a body has a kind, or a refusal a cause");
  return object.ok();
}

bool parse_selectors(std::string_view input) {
  static const Json kLabels = Json::map({{"app", "web"}, {"n", "7"}, {"empty", ""}});
  const Result<kube::LabelSelector> selector = kube::LabelSelector::parse(input);
  if (selector) {
    const Result<kube::LabelSelector> again = kube::LabelSelector::parse(selector->str());
    require(again && again->matches(kLabels) == selector->matches(kLabels), "a selector reads back the same");
  }
  return kube::parse_field_selector(input).ok() || selector.ok();
}

bool parse_quantity(std::string_view input) {
  const Result<kube::Quantity> amount = kube::Quantity::parse(input);
  if (!amount) return false;
  const Result<kube::Quantity> again = kube::Quantity::parse(amount->str());
  require(again && *again == *amount, "a quantity reads back the same");
  require((amount->value() < 0) == (amount->milli_value() < 0), "rounding keeps the sign");
  require((*amount + *amount).is_zero() == amount->is_zero(), "a sum saturates and does not wrap");
  return true;
}

bool parse_cdi_spec(std::string_view input) {
  const Result<cdi::Spec> spec = cdi::parse_spec(input);
  if (spec) require(cdi::parse_spec(cdi::to_json(*spec).dump()).ok(), "a valid spec is written valid");
  return cdi::DeviceId::parse(input).ok() || spec.ok();
}

bool explain_report(std::string_view input) {
  try {
    const sim::explain::Reading reading = sim::explain::read_dump_text("report", std::string(input), "");
    const sim::explain::Overview overview = sim::explain::Explainer(reading.evidence).explain_all();
    require(!sim::explain::to_text(overview, reports::Colour::Off).empty(), "every overview has a text");
    return true;
  } catch (const sim::InputError&) {
    return false;
  }
}

/// Reads what a frame holds as each end of NRI would.
void read_nri_payloads(const wire::TtrpcFrame& frame) {
  namespace proto = wire::proto;
  if (proto::TtrpcRequest request; proto::parse(frame.body, request)) {
    proto::NriSynchronization state;
    if (!proto::parse(request.payload(), state)) return;
    for (const plugin::NriContainer& container : proto::containers_of(state)) {
      const std::string bytes = proto::encode<proto::NriSubject>(container);
      const auto again = proto::decode<proto::NriSubject, plugin::NriContainer>(bytes);
      require(again && *again == container, "a container reads back the same");
    }
  }
  if (proto::TtrpcResponse response; proto::parse(frame.body, response)) {
    std::ignore = proto::decode<proto::NriCreation, plugin::ContainerAdjustment>(response.payload());
  }
}

bool read_ttrpc(std::string_view input) {
  const auto frames = wire::FrameReader().feed(input);
  wire::FrameReader halves;
  const bool in_halves = halves.feed(input.substr(0, input.size() / 2)) && halves.feed(input.substr(input.size() / 2));
  require(in_halves == frames.ok(), "where a stream is cut does not matter");
  if (!frames) return false;
  std::string written;
  for (const wire::TtrpcFrame& frame : *frames) {
    written += wire::write_frame(frame);
    read_nri_payloads(frame);
  }
  const auto again = wire::FrameReader().feed(written);
  require(again && *again == *frames, "frames read back the same");
  return !frames->empty();
}

}  // namespace

const std::map<std::string, Target>& targets() {
  static const std::map<std::string, Target> kTargets = {
      {"scenario", read_scenarios},   {"cel", evaluate_cel},          {"patches", apply_patches},
      {"selectors", parse_selectors}, {"quantities", parse_quantity}, {"cdi", parse_cdi_spec},
      {"ttrpc", read_ttrpc},          {"protobuf", read_protobuf},    {"report", explain_report},
  };
  return kTargets;
}

}  // namespace fauxlet::fuzz
