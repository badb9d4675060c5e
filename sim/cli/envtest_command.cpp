#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

#include "fauxlet/core/text.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/progress.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/envtest/assets.hpp"
#include "sim/envtest/stand_ins.hpp"
#include "sim/live/real_world.hpp"
#include "sim/run/play.hpp"
#include "sim/run/serving.hpp"
#include "sim/scenario/scenario.hpp"

namespace fauxlet::sim {
namespace {

struct EnvtestArguments {
  std::string scenario;
  std::string kubernetes = "1.34";
  std::optional<int> nodes;
  std::string folder;
  /// The program that the scripts ask it to stand in for, and that program's flags.
  std::string role;
  std::vector<std::string> words;

  bool has_cluster() const { return nodes || !scenario.empty(); }
};

template <class T>
T or_refuse(Result<T> result) {
  if (!result) throw InputError{{}, result.error().message};
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

Scenario cluster_around_server(const EnvtestArguments& arguments, const std::vector<System>& systems) {
  const std::vector<Field> documents =
      arguments.scenario.empty()
          ? Field::parse(
                "envtest",
                fmt::format(
                    "{{apiVersion: fauxlet/v1, kind: Scenario, steps: [], cluster: {{kubernetes: {}, nodes: {}}}}}",
                    quote(arguments.kubernetes), arguments.nodes.value_or(0)))
          : Field::read(arguments.scenario);
  if (documents.size() != 1) throw InputError{{arguments.scenario}, "envtest takes a file with one scenario"};
  Scenario scenario = read_scenario(documents.front(), systems);
  scenario.cluster.live.serves_api = true;
  scenario.cluster.live.clock = Clock::Wall;
  return scenario;
}

/// Plays the scenario, and only then answers where envtest waits.
int serve_cluster_to_envtest(Scenario scenario, const std::vector<Flag>& given) {
  const ServerFlags flags = or_refuse(read_server_flags(given, scenario.cluster.features));
  scenario.cluster.features = flags.features;
  const Interruption interruption;
  Result<> outcome;
  PlayOptions options{.seed = scenario.seed, .interrupted = Interruption::asked};
  options.before_steps = [&](Runner& runner) {
    World& world = runner.cluster().world();
    outcome = configure_by_flags(world.api_server(), world.executor(), flags);
  };
  options.ending = [&](Runner& runner) {
    RealWorld& real_world = runner.real_world();
    const auto listening = listen_by_flags(real_world.reactor(), real_world.front(), flags);
    if (!listening) outcome = listening.error();
    if (outcome) serve(runner, {.stop_asked = Interruption::asked, .save = [] {}});
  };
  const reports::RunRecord record = play(scenario, options);
  or_refuse(outcome);
  for (const reports::Failure& failure : record.failures)
    fmt::print(stderr, "{}", reports::to_text(failure, reports::Colour::Off));
  return record.failures.empty() ? kAllHeld : kSomethingFailed;
}

int stand_in(const EnvtestArguments& arguments, const std::vector<System>& systems) {
  const std::vector<Flag> flags = or_refuse(split_flags(arguments.words));
  const auto has = [&](std::string_view name) { return std::ranges::count(flags, name, &Flag::name) > 0; };
  const fakes::Features features = or_refuse(fakes::Features::of_version(arguments.kubernetes));
  const bool is_etcd = arguments.role == "etcd";
  if (has("help") || has("h")) {
    print(is_etcd ? "This is fauxlet, standing in for etcd. It holds no data, and heeds only:\n  --listen-client-urls\n"
                  : server_help());
  } else if (has("version")) {
    print(is_etcd ? "fauxlet " FAUXLET_VERSION "\n" : fmt::format("Kubernetes {}\n", features.git_version()));
  } else if (is_etcd) {
    or_refuse(stand_in_for_etcd(flags));
  } else if (arguments.has_cluster()) {
    return serve_cluster_to_envtest(cluster_around_server(arguments, systems), flags);
  } else {
    or_refuse(stand_in_for_api_server(or_refuse(read_server_flags(flags, features))));
  }
  return kAllHeld;
}

/// envtest hides what its programs print, so the options are checked here, where the user sees the message.
int print_assets(const EnvtestArguments& arguments, const std::vector<System>& systems) {
  if (!arguments.words.empty())
    throw InputError{{}, "envtest runs no command; use KUBEBUILDER_ASSETS=$(fauxlet envtest) COMMAND"};
  or_refuse(fakes::Features::of_version(arguments.kubernetes));
  if (arguments.has_cluster()) cluster_around_server(arguments, systems);
  std::vector<std::string> options = {"--kubernetes", arguments.kubernetes};
  if (arguments.nodes) options.insert(options.end(), {"--nodes", std::to_string(*arguments.nodes)});
  if (!arguments.scenario.empty()) options = {std::filesystem::absolute(arguments.scenario).string()};
  print(write_envtest_assets(arguments.folder, options) + "\n");
  return kAllHeld;
}

}  // namespace

Command declare_envtest(CLI::App& command, std::vector<std::string> after_dashes) {
  const auto arguments = std::make_shared<EnvtestArguments>();
  arguments->words = std::move(after_dashes);
  command.description("Print a folder for KUBEBUILDER_ASSETS, in which fauxlet stands in for etcd and kube-apiserver");
  CLI::Option* scenario =
      command.add_option("SCENARIO", arguments->scenario, "Give each server this scenario's cluster");
  command.add_option("--kubernetes", arguments->kubernetes, "The release (default 1.34)")
      ->option_text("VERSION")
      ->excludes(scenario);
  command.add_option("--nodes", arguments->nodes, "Add the controllers, the scheduler and N nodes; N may be 0")
      ->option_text("N")
      ->check(CLI::NonNegativeNumber)
      ->excludes(scenario);
  command.add_option("--folder", arguments->folder, "Default: one in the user's cache")->option_text("DIR");
  command.add_option("--as", arguments->role)->check(CLI::IsMember({"etcd", "kube-apiserver"}))->group("");
  command.footer("KUBEBUILDER_ASSETS=$(fauxlet envtest) go test ./...");
  return [arguments](const std::vector<System>& systems) {
    return arguments->role.empty() ? print_assets(*arguments, systems) : stand_in(*arguments, systems);
  };
}

}  // namespace fauxlet::sim
