#include "sim/live/user_command.hpp"

#include <filesystem>
#include <functional>

#include "sim/live/real_world.hpp"

namespace fauxlet::sim {
namespace {

/// Leaves a watchdog in the group, which kills it when descriptor 3 ends, and becomes the command.
constexpr const char* kWatchdogScript =
    R"(( (trap '' HUP TERM; read -r line <&3; kill -s KILL -- "-$$") >/dev/null 2>&1 & ); exec "$@" 3<&-)";

/// Each of these would lead a client to another cluster, or to another place in this one.
bool leads_elsewhere(const std::string& variable) {
  return variable.starts_with("HELM_KUBE") || variable == "HELM_NAMESPACE" || variable == "HELM_DRIVER" ||
         variable == "KUBERNETES_MASTER" || variable.starts_with("KUBERNETES_SERVICE_");
}

}  // namespace

Result<UserCommand> UserCommand::start(RealWorld& real_world, wire::ChildOptions options, std::string kubeconfig) {
  const Result<std::string> folder = real_world.folder();
  if (!folder) return folder.error();
  const Result<std::string> config = kubeconfig.empty() ? real_world.kubeconfig() : std::move(kubeconfig);
  if (!config) return config.error();
  wire::Environment& environment = options.environment.emplace(wire::current_environment());
  std::erase_if(environment, [](const auto& variable) { return leads_elsewhere(variable.first); });
  environment["KUBECONFIG"] = std::filesystem::absolute(*config);
  // kubectl would otherwise keep a folder for each port that it has seen.
  environment["KUBECACHEDIR"] = *folder + "/kubectl-cache";
  real_world.network().exempt_from_proxies(environment);
  // The folder's janitor ends every process with this variable, if the cache shows that a command has run.
  environment["FAUXLET_RUN"] = *folder;
  std::error_code ignored;
  std::filesystem::create_directory(environment["KUBECACHEDIR"], ignored);

  Result<wire::Pipe> lifeline = wire::make_pipe();
  if (!lifeline) return lifeline.error();
  if (!options.shares_terminal) {
    options.arguments.insert(options.arguments.begin(), {"/bin/sh", "-c", kWatchdogScript, "fauxlet"});
    options.descriptors[3] = lifeline->reader.get();
  }
  namespace sandbox = fakes::runtime::sandbox;
  sandbox::CallHandlers calls =
      sandbox::lead_into_cluster(std::bind_front(&ClusterNetwork::route, &real_world.network()));
  const sandbox::CallFilter filter(calls);
  options.install_filter = [&filter] { return filter.install(); };
  auto child = wire::Child::start(real_world.reactor(), std::move(options));
  if (!child) return child.error();
  UserCommand command;
  if (wire::Descriptor listener = (*child)->take_listener()) {
    real_world.network().guard_command(std::move(listener), std::move(calls));
  } else {
    real_world.network().note_unguarded_command();
  }
  command.lifeline_ = std::move(lifeline->writer);
  command.child_ = *std::move(child);
  return command;
}

}  // namespace fauxlet::sim
