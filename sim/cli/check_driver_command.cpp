#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/check/check.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/narrator.hpp"
#include "sim/cli/program_option.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/scenario/finder.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/setup/program_reader.hpp"
#include "src/core/shell.hpp"

namespace fauxlet::sim {
namespace {

using Checks = std::vector<const check::Check*>;

/// On the wall clock a check mostly waits.
constexpr unsigned kLiveChecksPerCore = 3;
/// No check waits for more things than this, one after another.
constexpr int kMostWaits = 10;

struct CheckArguments {
  std::string scenario;
  check::Target target;
  std::vector<std::string> programs;
  std::vector<std::string> allows;
  std::string clock;
  std::vector<std::string> older_programs;
  std::string parameters;
  std::string filter;
  std::string skip;
  std::string patience;
  std::string trace;
  std::optional<std::uint64_t> seed;
  std::optional<unsigned> jobs;
  bool list = false;
  ReportArguments output;
};

Checks checks_matching(const char* option, const std::string& pattern) {
  const Result<Regex> regex = Regex::compile(pattern);
  if (!regex) throw InputError{{}, fmt::format("{}: {}", option, regex.error().message)};
  Checks checks = check::all_checks();
  std::erase_if(checks, [&](const check::Check* each) { return !regex->search(each->name); });
  if (checks.empty()) throw InputError{{}, fmt::format("{} matches no check; --list names them", option)};
  return checks;
}

Scenario read_only_scenario(const CheckArguments& arguments, const std::vector<System>& systems) {
  if (arguments.scenario.empty() || arguments.target.driver.empty())
    throw InputError{{}, "check-driver takes a SCENARIO that installs the driver, and its name as --driver"};
  FoundScenarios found = find_scenarios({arguments.scenario}, systems, read_program_flags(arguments.programs));
  if (!found.errors.empty()) throw found.errors.front();
  if (found.scenarios.size() != 1)
    throw InputError{{arguments.scenario},
                     fmt::format("holds {} scenarios, and check-driver takes one", found.scenarios.size())};
  found.scenarios.front().allow(read_allow_flags(arguments.allows));
  set_clock(found.scenarios.front(), arguments.clock);
  return std::move(found.scenarios.front());
}

/// The scenario with the older programs, in which the newer ones stand for images of their own.
Scenario read_older_scenario(CheckArguments arguments, const std::vector<System>& systems, const Scenario& newer,
                             check::Target& target) {
  const Json older = read_program_flags(arguments.older_programs);
  std::erase_if(arguments.programs, [&](const std::string& flag) { return older.has(flag.substr(0, flag.find('='))); });
  std::ranges::copy(arguments.older_programs, std::back_inserter(arguments.programs));
  Scenario scenario = read_only_scenario(arguments, systems);
  for (const auto& [image, program] : older.members()) {
    const auto& programs = newer.cluster.outside_programs;
    const auto found = std::ranges::find(programs, image, &fakes::runtime::OutsideProgram::image);
    if (found == programs.end())
      throw InputError{
          {}, fmt::format("--upgrade-from names the image {}, which no --program or entry of programs has", image)};
    fakes::runtime::OutsideProgram upgraded = *found;
    upgraded.image = target.upgrades[image] = fmt::format("check.fauxlet.dev/upgraded:{}", target.upgrades.size() + 1);
    scenario.cluster.outside_programs.insert(scenario.cluster.outside_programs.begin(), std::move(upgraded));
  }
  return scenario;
}

Json read_parameters(const std::string& text) {
  const Result<Json> parameters = parse_yaml(text);
  if (!text.empty() && !(parameters && parameters->is_map()))
    throw InputError{{}, "--parameters takes a map in YAML or JSON, such as '{speed: fast}'"};
  return parameters.value_or(Json());
}

std::string command_for(const CheckArguments& arguments, const std::string& check) {
  std::vector<std::string> words{program_invocation_name, "check-driver", arguments.scenario};
  const auto add = [&words](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  add("--driver", arguments.target.driver);
  add("--device-class", arguments.target.device_class);
  for (const std::string& program : arguments.programs) add("--program", program);
  for (const std::string& allowed : arguments.allows) add("--allow", allowed);
  add("--clock", arguments.clock);
  for (const std::string& program : arguments.older_programs) add("--upgrade-from", program);
  add("--parameters", arguments.parameters);
  add("--patience", arguments.patience);
  add("--seed", arguments.seed ? std::to_string(*arguments.seed) : "");
  add("--filter", "^" + check + "$");
  std::ranges::transform(words, words.begin(), shell_quote);
  return join(words, " ");
}

/// Plays checks in rounds, and gathers their results in one report.
class Examination {
 public:
  Examination(const CheckArguments& arguments, const std::vector<System>& systems, const ReportOutput& output)
      : arguments_(arguments),
        systems_(systems),
        output_(output),
        target_(arguments.target),
        scenario_(read_only_scenario(arguments, systems)),
        left_out_(arguments.skip.empty() ? Checks() : checks_matching("--skip", arguments.skip)),
        narrator_(output, arguments.trace) {
    narrator_.tell_notes_once();
    if (!arguments.patience.empty()) target_.patience = parse_duration(arguments.patience).value_or(0s);
    if (target_.patience <= 0s || target_.patience > 1h)
      throw InputError{{}, "--patience takes a duration of up to an hour, such as 2m"};
    target_.parameters = read_parameters(arguments.parameters);
    if (!arguments.older_programs.empty()) older_ = read_older_scenario(arguments, systems, scenario_, target_);
  }

  int run(Checks checks) {
    // A finding that is some check's own rule is left to that check, and each finding fails only one round.
    const auto has_finding = [](const check::Check* each) { return each->finding != nullptr; };
    const auto later = std::ranges::find(checks, check::Needs::Devices, &check::Check::needs);
    const auto rest = std::stable_partition(later, checks.end(), has_finding);
    std::vector<Allowance> left_to_others;
    for (const check::Check* each : Checks(later, rest))
      left_to_others.push_back({std::string(each->finding->name), ""});

    // If the driver does not come up, each later check would wait for it in vain.
    play_round({checks.begin(), later}, left_to_others);
    driver_is_down_ = std::ranges::any_of(report_.scenarios, [](const reports::ScenarioResult& result) {
      return !result.passed() && !is_finding(result.sample.failures.front());
    });
    play_round({later, rest}, {});
    for (const check::Check* each : left_out_) {
      if (has_finding(each)) reported_.push_back({std::string(each->finding->name), ""});
    }
    play_round({rest, checks.end()}, {});
    if (!report_.interrupted && report_.skipped() == report_.scenarios.size()) fail_for_checking_nothing();
    return narrator_.finish(report_);
  }

 private:
  static bool is_finding(const reports::Failure& failure) {
    return std::ranges::any_of(fakes::kFindingKinds, [&](const auto* kind) { return kind->name == failure.code; });
  }

  void fail_for_checking_nothing() {
    const std::string file = scenario_.source.place().file;
    reports::ScenarioResult result = reports::ScenarioResult::of(
        {.scenario = "check-driver",
         .description = "A run must make at least one check.",
         .file = file,
         .failures = {
             {.code = "check", .place = {file}, .message = "every check was skipped, so nothing was tested"}}});
    result.position = report_.scenarios.size();
    output_.announce(result);
    report_.scenarios.push_back(std::move(result));
  }

  void play_round(const Checks& checks, const std::vector<Allowance>& allowed) {
    if (checks.empty() || report_.interrupted) return;
    std::vector<Scenario> scenarios(checks.size(), scenario_);
    for (std::size_t i = 0; i < checks.size(); ++i) {
      if (older_ && checks[i]->name == check::kUpgradeCheck) scenarios[i] = *older_;
      scenarios[i].allow(reported_);
      scenarios[i].allow(allowed);
      scenarios[i].name = checks[i]->name;
      scenarios[i].description = fmt::format("{} {}", checks[i]->rule, checks[i]->reason);
    }

    const bool live = scenario_.cluster.live.on() && scenario_.cluster.live.clock == Clock::Wall;
    SweepOptions options{.first_seed = arguments_.seed,
                         .jobs = arguments_.jobs.value_or(usable_cores() * (live ? kLiveChecksPerCore : 1)),
                         .first_scenario = live && arguments_.jobs.value_or(2) > 1 ? checks.size() - 1 : 0,
                         .timeout = 5min + kMostWaits * target_.patience};
    options.style.player = [&](const Scenario& named, const PlayOptions& how) {
      return play_one(**std::ranges::find(checks, named.name, &check::Check::name), named, how);
    };
    options.style.replay = [this](const Scenario& named) { return command_for(arguments_, named.name); };

    reports::Report round = narrator_.sweep(scenarios, systems_, options);
    for (reports::ScenarioResult& result : round.scenarios) {
      result.position += report_.scenarios.size();
      for (const reports::Failure& failure : result.sample.failures) {
        if (is_finding(failure)) reported_.push_back({failure.code, ""});
      }
    }
    round.scenarios.insert(round.scenarios.begin(), report_.scenarios.begin(), report_.scenarios.end());
    report_ = std::move(round);
  }

  reports::RunRecord play_one(const check::Check& check, const Scenario& named, const PlayOptions& how) const {
    const bool left_out = std::ranges::find(left_out_, &check) != left_out_.end();
    if (!left_out && !driver_is_down_) return check::play_check(check, target_, named, how);
    return {.scenario = named.name,
            .description = named.description,
            .file = named.source.place().file,
            .skipped = left_out ? "left out by --skip" : "the driver did not come up"};
  }

  const CheckArguments& arguments_;
  const std::vector<System>& systems_;
  const ReportOutput& output_;
  check::Target target_;
  Scenario scenario_;
  std::optional<Scenario> older_;
  /// The kinds of finding that an earlier round has reported.
  std::vector<Allowance> reported_;
  Checks left_out_;
  Narrator narrator_;
  reports::Report report_;
  bool driver_is_down_ = false;
};

int check_driver(const CheckArguments& arguments, const std::vector<System>& systems) {
  const Checks checks = checks_matching("--filter", arguments.filter);
  if (arguments.list) {
    for (const check::Check* each : checks)
      print(fmt::format("{}\n  {}\n  {}\n", each->name, each->rule, each->reason));
    return kAllHeld;
  }
  const ReportOutput output(arguments.output);
  return Examination(arguments, systems, output).run(checks);
}

}  // namespace

Command declare_check_driver(CLI::App& command) {
  const auto arguments = std::make_shared<CheckArguments>();
  command.description("Check that a DRA driver keeps the kubelet's and the scheduler's rules");
  command.add_option("SCENARIO", arguments->scenario, "Installs the driver; each check plays it on a new cluster");
  command.add_option("--driver", arguments->target.driver, "The name under which it registers")->option_text("NAME");
  command
      .add_option("--device-class", arguments->target.device_class,
                  "For the checks' claims (default: the class with the driver's name, or else any of its devices)")
      ->option_text("NAME");
  declare_program_option(command, arguments->programs);
  declare_allow_option(command, arguments->allows);
  declare_clock_option(command, arguments->clock, "virtual");
  command
      .add_option("--upgrade-from", arguments->older_programs,
                  "The older version of a program, to check an upgrade from it")
      ->option_text("IMAGE=PATH")
      ->allow_extra_args(false);
  command.add_option("--parameters", arguments->parameters, "Opaque parameters that change what a container gets")
      ->option_text("YAML");
  command.add_flag("--list", arguments->list, "Only name the checks, with their rules and reasons");
  command.add_option("--filter", arguments->filter, "Only checks whose name matches")->option_text("RE");
  command.add_option("--skip", arguments->skip, "Report checks whose name matches as skipped")->option_text("RE");
  command.add_option("--patience", arguments->patience, "How long the driver may take over any one thing (default 1m)")
      ->option_text("DURATION");
  command.add_option("--seed", arguments->seed, "Decides every order, delay and name (default 0)")
      ->option_text("N")
      ->check(CLI::Range(std::int64_t{0}, kHighestSeed));
  command
      .add_option("-j,--jobs", arguments->jobs, "Checks at a time (default: one a core, or three on the wall clock)")
      ->option_text("N")
      ->check(CLI::Range(0, 512));
  command.add_option("--trace", arguments->trace, "Write all that happens as JSON Lines")->option_text("FILE");
  declare_report_options(command, arguments->output);
  return [arguments](const std::vector<System>& systems) { return check_driver(*arguments, systems); };
}

}  // namespace fauxlet::sim
