#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>
#include <optional>

#include "reports/requirements.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/narrator.hpp"
#include "sim/cli/output_file.hpp"
#include "sim/cli/program_option.hpp"
#include "sim/cli/progress.hpp"
#include "sim/cli/report_output.hpp"
#include "sim/cli/state_file.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/live/kubeconfig.hpp"
#include "sim/live/saved_state.hpp"
#include "sim/run/play.hpp"
#include "sim/run/serving.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/setup/program_reader.hpp"
#include "src/wire/io/child.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::sim {
namespace {

// With these gates off, a server drops their fields without a word, which would puzzle whoever tries a driver.
constexpr std::string_view kOneNode = R"({apiVersion: fauxlet/v1, kind: Scenario, steps: [], cluster: {featureGates:
  {DRAConsumableCapacity: true, DRADeviceTaints: true, DRAExtendedResource: true, DRAPartitionableDevices: true}}})";

struct ServeArguments {
  std::string scenario;
  std::vector<std::string> programs;
  std::vector<std::string> allows;
  std::string clock;
  std::string state;
  std::string trace;
  ReportArguments output;
  LiveSpec live;
  ServingOptions serving{.stop_asked = Interruption::asked};
};

Field default_scenario(const std::optional<StateFile>& state) {
  const Field empty = Field::parse("serve", kOneNode).front();
  if (!state || !state->is_of_default_cluster()) return empty;
  return empty.with(Json(empty.json()).set("steps", Json::list({Json::map({{"apply", state->file().path()}})})));
}

Scenario scenario_to_serve(const ServeArguments& arguments, const std::optional<StateFile>& state,
                           const std::vector<System>& systems) {
  const std::vector<Field> documents =
      arguments.scenario.empty() ? std::vector{default_scenario(state)} : Field::read(arguments.scenario);
  if (documents.empty()) throw InputError{{arguments.scenario}, "the file is empty"};
  Scenario scenario = read_scenario(with_programs(documents.front(), read_program_flags(arguments.programs)), systems);
  if (documents.size() > 1) documents[1].fail("serve plays one scenario, and this file has more");
  scenario.allow(read_allow_flags(arguments.allows));
  scenario.cluster.live.serves_api = true;
  set_clock(scenario, arguments.clock);
  if (!scenario.cluster.live.clock) scenario.cluster.live.clock = Clock::Wall;
  if (scenario.cluster.live.clock == Clock::Virtual && arguments.serving.command.empty())
    throw InputError{{}, "the virtual clock needs a command after --, since it waits for no other client; see --clock"};
  scenario.cluster.live.address = arguments.live.address;
  scenario.cluster.live.port = arguments.live.port;
  return scenario;
}

/// Finds what would keep the cluster from being served before the scenario is played, which may take long.
/// The result reserves the kubeconfig's path.
wire::Descriptor prepare_to_serve(const ServeArguments& arguments) {
  const ServingOptions& serving = arguments.serving;
  if (serving.kubeconfig.empty() && serving.command.empty())
    throw InputError{{}, "serve needs --kubeconfig FILE, or a command after --"};
  if (!serving.command.empty() && !wire::find_executable(serving.command.front(), wire::current_environment()["PATH"]))
    throw InputError{{}, fmt::format("there is no command {}", serving.command.front())};
  if (!wire::is_ip_address(arguments.live.address))
    throw InputError{{}, "--address takes an IP address, such as 127.0.0.1 or 0.0.0.0"};
  if (const auto trial = wire::listen_tcp(arguments.live.address, arguments.live.port); !trial)
    throw InputError{{}, trial.error().message};
  if (serving.kubeconfig.empty()) return {};
  // What is no regular file gets its refusal below.
  std::error_code unreadable;
  wire::Descriptor reservation;
  if (!std::filesystem::is_directory(serving.kubeconfig, unreadable))
    reservation = OutputFile(serving.kubeconfig, {}).reserve();
  if (const Result<> cleared = clear_for_kubeconfig(serving.kubeconfig); !cleared)
    throw InputError{{serving.kubeconfig}, cleared.error().message};
  return reservation;
}

/// Tells what has not been told while serving. True if the run was interrupted before that began.
bool tell_ending(const reports::RunRecord& run) {
  for (const reports::Failure& failure : run.failures) {
    if (failure.code == kInterruptedCode) return true;
    fmt::print(stderr, "{}", reports::to_text(failure, reports::Colour::Off));
  }
  for (const reports::ClockHold& hold : run.holds) fmt::print(stderr, "fauxlet: {}\n", reports::to_text(hold));
  return false;
}

/// A report must fail whenever the exit code does.
void add_failures(const ServingOutcome& outcome, reports::ScenarioResult& result) {
  std::vector<std::string> errors = outcome.errors;
  if (outcome.command_code.value_or(0) != 0)
    errors.push_back(fmt::format("the command exited with code {}", *outcome.command_code));
  if (errors.empty()) return;
  for (std::string& message : errors)
    result.sample.failures.push_back({.code = "serve", .place = {result.sample.file}, .message = std::move(message)});
  result.failed_runs = 1;
  result.failed_seeds = {result.sample.seed};
}

int serve_scenario(const ServeArguments& arguments, const std::vector<System>& systems) {
  std::optional<StateFile> state;
  if (!arguments.state.empty()) state.emplace(arguments.state);
  if (state && state->file().replaces(arguments.serving.kubeconfig))
    throw InputError{{arguments.state}, "--state and --kubeconfig name the same file"};
  const ReportOutput output(arguments.output);
  std::vector<std::string> inputs{arguments.scenario, arguments.state, arguments.serving.kubeconfig};
  std::erase(inputs, "");
  Narrator narrator(output, arguments.trace, inputs);
  const Scenario scenario = scenario_to_serve(arguments, state, systems);
  if (state) state->require_applied_by(scenario);
  const wire::Descriptor reservation = prepare_to_serve(arguments);
  survive_failed_writes();

  std::int64_t version_at_start = 0;
  ServingOutcome outcome;
  std::optional<InputError> error;
  PlayOptions options{.seed = scenario.seed, .interrupted = Interruption::asked};
  options.before_steps = [&](Runner& runner) { version_at_start = latest_version(runner.cluster().objects()); };
  options.ending = [&](Runner& runner) {
    ServingOptions serving = arguments.serving;
    serving.save = [&] {
      if (state) state->save(saved_state(runner.cluster().objects(), version_at_start), arguments.scenario.empty());
    };
    try {
      outcome = serve(runner, serving);
    } catch (const InputError& thrown) {
      error = thrown;
    }
  };
  auto result = reports::ScenarioResult::of(narrator.play(scenario, options));
  reports::RequirementJudge().judge(result);
  if (error) throw InputError(*error);

  const bool interrupted = tell_ending(result.sample);
  add_failures(outcome, result);
  const bool passed = result.passed();
  const bool written = narrator.write_reports(std::move(result), interrupted);
  if (interrupted) return kInterrupted;
  if (outcome.command_code.value_or(0) != 0) return *outcome.command_code;
  return !written ? kBadInput : passed ? kAllHeld : kSomethingFailed;
}

}  // namespace

Command declare_serve(CLI::App& command, std::vector<std::string> after_dashes) {
  const auto arguments = std::make_shared<ServeArguments>();
  arguments->serving.command = std::move(after_dashes);
  command.description("Play a scenario, then serve its cluster to kubectl, helm and any other client");
  command.add_option("SCENARIO", arguments->scenario, "A scenario file (default: one node, with four DRA gates on)");
  command.add_option("--kubeconfig", arguments->serving.kubeconfig, "Appears once the cluster is ready")
      ->option_text("FILE");
  command.add_option("--state", arguments->state, "Save the objects on exit, for an apply step")->option_text("FILE");
  declare_program_option(command, arguments->programs);
  declare_clock_option(command, arguments->clock, "wall");
  command.add_option("--address", arguments->live.address, "Where to listen (default 127.0.0.1)")->option_text("IP");
  command.add_option("--port", arguments->live.port, "Default: a free one")
      ->option_text("N")
      ->check(CLI::Range(0, 65535));
  declare_allow_option(command, arguments->allows);
  command.add_flag("--strict", arguments->serving.strict, "Exit 1 after a note too");
  command.add_option("--trace", arguments->trace, "Write all that happens as JSON Lines")->option_text("FILE");
  declare_report_files(command, arguments->output);
  command.footer("With `-- COMMAND...` at the end, it runs the command with KUBECONFIG set and exits with its code.");
  return [arguments](const std::vector<System>& systems) { return serve_scenario(*arguments, systems); };
}

}  // namespace fauxlet::sim
