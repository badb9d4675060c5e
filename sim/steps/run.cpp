#include <algorithm>
#include <optional>

#include "fauxlet/core/text.hpp"
#include "sim/pattern/pattern.hpp"
#include "sim/steps/commands.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {
namespace {

/// As a shell's `$(...)` has it.
std::string without_last_newlines(std::string text) {
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

/// The `output` option. A pattern of fields or items is for the output read as JSON or YAML, any other for its text.
class OutputCheck {
 public:
  explicit OutputCheck(const Field& field)
      : structured_(field.json().is_list() || std::ranges::any_of(field.json().members(), is_field)),
        pattern_(structured_ || field.json().is_map() ? field : field.with(text_of(field.json())), Shape()) {}

  void judge(const CommandOutput& output) const {
    const Result<Json> value = structured_ ? parse_yaml(output.text) : Json(without_last_newlines(output.text));
    if (value && pattern_.matches(*value)) return;
    reports::Failure failure{.code = "step", .message = "the command's output does not match"};
    if (!value) failure.message = "the command's output is neither JSON nor YAML: " + value.error().message;
    if (value && (structured_ || output.last_lines.size() <= 1)) {
      failure.comparison = pattern_.compare(*value);
    } else {
      failure.details = output.last_lines;
    }
    throw failure;
  }

 private:
  static bool is_field(const Json::Member& member) { return !member.key.starts_with('$'); }
  static std::string text_of(const Json& scalar) {
    return scalar.is_string() ? without_last_newlines(scalar.str()) : scalar.dump();
  }

  bool structured_;
  Pattern pattern_;
};

}  // namespace

Action read_run(const Field& value, const Field& step, StepContext& context) {
  if (trim(value.text()).empty()) value.fail_type("a shell command");
  std::optional<OutputCheck> check;
  if (step["output"].given()) check.emplace(step["output"]);
  const Duration limit = step["timeout"].given() ? step["timeout"].duration() : 10min;
  context.needs_serving = true;

  return [script = value.json(), folder = context.folder, check, limit](Runner& runner) {
    const Json resolved = runner.resolved(script);
    const CommandOutput output = run_command(
        runner, {.name = "the command",
                 .arguments = {"/bin/sh", "-e", "-c", resolved.is_string() ? resolved.str() : resolved.dump()},
                 .directory = folder,
                 .limit = limit});
    if (check) check->judge(output);
  };
}

}  // namespace fauxlet::sim
