#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "fauxlet/drivers/cpu.hpp"
#include "fauxlet/real/program.hpp"
#include "src/drivers/cpu/config.hpp"
#include "src/wire/host/run_program.hpp"
#include "src/wire/io/real_files.hpp"

namespace fauxlet::cmd {

namespace {

using Arguments = std::vector<std::string>;

constexpr std::string_view kUsage = R"(Runs fauxlet's CPU driver, dra.cpu, on a real node.

Usage:
  fauxlet-cpu-driver manifests --image IMAGE    prints what to apply
  fauxlet-cpu-driver [FLAG...]                  serves the kubelet and the runtime until SIGTERM

Flags:
  --config FILE                          YAML, which the other flags override
  --cpu-device-mode grouped|individual   grouped needs the feature gate DRAConsumableCapacity
  --group-by numanode|socket|machine
  --reserved-cpus CPUS                   kept from claims and from the shared pool, such as 0-1
  --hostname-override NAME               by default $NODE_NAME, or the host name
  --bind-address [IP]:PORT               for /healthz and /metrics; by default :8080
  --kubelet-root-dir DIR                 by default /var/lib/kubelet
  --sysfs-overlay FILE                   a YAML map from paths in /sys to their text
  --expose-pcie-roots
  --kubeconfig FILE [--context NAME]     outside a pod, unless KUBECONFIG is set
)";

/// As the DaemonSet in src/drivers/cpu/manifests has it.
constexpr std::string_view kSimulatedImage = "fauxlet/cpu-driver:0.1";

int print_manifests(Arguments args) {
  const Result<std::string> image = wire::take_option(args, "--image", "");
  if (!image || image->empty() || args.size() != 1) return wire::refuse_usage({"usage: manifests --image IMAGE"});
  return wire::print_text(replace_all(drivers::cpu::system().manifests, kSimulatedImage, quote(*image)));
}

int run_driver(Arguments args) {
  // The configuration has two things that a program cannot apply through its seams.
  Arguments own = args;
  if (const auto context = wire::take_option(own, "--context", ""); !context)
    return wire::refuse_usage(context.error());
  const auto config = drivers::cpu::load_config(own, wire::RealFiles());
  if (!config) return wire::refuse_usage(config.error());
  const auto binding = wire::parse_bind_address(config->bind_address);
  if (!binding) return wire::refuse_usage(binding.error());
  if (!config->kubeconfig.empty()) args.push_back("--kubeconfig=" + config->kubeconfig);

  return wire::run_program({.name = "fauxlet-cpu-driver",
                            .program = drivers::cpu::run,
                            .args = std::move(args),
                            .ports = {.bindings = {{config->port, *binding}}},
                            .links = wire::make_links});
}

int run_command(Arguments args) {
  if (std::ranges::count(args, "--help") + std::ranges::count(args, "-h") > 0) return wire::print_text(kUsage);
  if (args.empty()) return run_driver({});
  if (args.front() == "--version") return wire::print_text("fauxlet-cpu-driver " FAUXLET_VERSION "\n");
  return args.front() == "manifests" ? print_manifests(std::move(args)) : run_driver(std::move(args));
}

}  // namespace

}  // namespace fauxlet::cmd

int main(int argc, char** argv) {
  if (argc < 1) return fauxlet::wire::kUsageError;
  return fauxlet::cmd::run_command({argv + 1, argv + argc});
}
