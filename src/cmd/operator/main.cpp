#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/controllers/lvm.hpp"
#include "fauxlet/controllers/module.hpp"
#include "fauxlet/core/text.hpp"
#include "src/cmd/operator/deployment.hpp"
#include "src/controllers/lvm/api.hpp"
#include "src/controllers/module/programs/ports.hpp"
#include "src/wire/host/run_program.hpp"

namespace fauxlet::cmd {

namespace {

namespace kmm = controllers::module;
using Arguments = std::vector<std::string>;

constexpr std::string_view kUsage = R"(Runs fauxlet's Module or LVM operator on a real cluster.

Usage:
  fauxlet-operator manifests module|lvm --image IMAGE [--cert-manager]
      Prints what to apply.
  fauxlet-operator module [--leader-elect] [--webhook-cert-dir DIR]
                          [--webhook-bind-address IP:PORT] [--metrics-bind-address IP:PORT]
      The Module operator. Needs RELATED_IMAGE_WORKER, and for an election POD_NAMESPACE.
  fauxlet-operator lvm [--leader-elect] [--manage-sccs=false]
      The LVM operator, also when called as /manager. Needs POD_NAMESPACE and POD_NAME.

Started by the operators, on nodes:
  fauxlet-operator kmod load|unload CONFIG
  fauxlet-operator noop
  fauxlet-operator vg-manager
      Also when called as /vgmanager. Needs NODE_NAME and POD_NAMESPACE.

Outside a pod, give --kubeconfig FILE [--context NAME], or set KUBECONFIG.
)";

int print_manifests(Arguments args) {
  const Result<std::string> image = wire::take_option(args, "--image", "");
  if (!image) return wire::refuse_usage(image.error());
  const bool cert_manager = std::erase(args, "--cert-manager") > 0;
  if (args.size() != 1) return wire::refuse_usage({"usage: manifests module|lvm --image IMAGE [--cert-manager]"});
  const Result<std::string> text = deployment_manifests({args.front(), *image, cert_manager});
  return text ? wire::print_text(*text) : wire::refuse_usage(text.error());
}

Result<wire::PortBinding> take_binding(Arguments& args, std::string_view option, int port) {
  const Result<std::string> text = wire::take_option(args, option, fmt::format(":{}", port));
  return text ? wire::parse_bind_address(*text) : text.error();
}

int run_module_operator(Arguments args) {
  const auto metrics = take_binding(args, "--metrics-bind-address", kmm::kMetricsPort);
  if (!metrics) return wire::refuse_usage(metrics.error());
  auto webhook = take_binding(args, "--webhook-bind-address", kmm::kWebhookPort);
  if (!webhook) return wire::refuse_usage(webhook.error());
  const auto certificates = wire::take_option(args, "--webhook-cert-dir", kCertificateDirectory);
  if (!certificates || certificates->empty()) return wire::refuse_usage({"--webhook-cert-dir needs a value"});
  webhook->certificate_directory = *certificates;
  return wire::run_program({.name = "module-operator",
                            .program = kmm::run_operator,
                            .args = std::move(args),
                            .ports = {.bindings = {{kmm::kMetricsPort, *metrics}, {kmm::kWebhookPort, *webhook}}}});
}

int run_lvm_image(std::string name, std::string_view command, Arguments args) {
  return wire::run_program({.name = std::move(name),
                            .program = controllers::lvm::run,
                            .command = {std::string(command)},
                            .args = std::move(args)});
}

int run_command(const std::string& called_as, Arguments args) {
  if (called_as == "manager") args.insert(args.begin(), "lvm");
  if (called_as == "vgmanager") args.insert(args.begin(), "vg-manager");
  if (std::ranges::count(args, "--help") + std::ranges::count(args, "-h") > 0) return wire::print_text(kUsage);
  if (args.empty()) return wire::refuse_usage({"a command is needed; see --help"});

  const std::string command = args.front();
  if (command == "--version") return wire::print_text("fauxlet-operator " FAUXLET_VERSION "\n");
  if (command == "kmod" || command == "noop") {
    return wire::run_program(
        {.name = "module-worker", .program = kmm::run_worker, .args = std::move(args), .uses_api = false});
  }
  args.erase(args.begin());
  if (command == "manifests") return print_manifests(std::move(args));
  if (command == "module") return run_module_operator(std::move(args));
  if (command == "lvm") return run_lvm_image("lvm-operator", "/manager", std::move(args));
  if (command == "vg-manager") return run_lvm_image(command, controllers::lvm::kVgManagerCommand, std::move(args));
  const std::string known = nearest(command, {"manifests", "module", "lvm", "kmod", "noop", "vg-manager"});
  return wire::refuse_usage({fmt::format("unknown command {}; the nearest is {}", quote(command), known)});
}

}  // namespace

}  // namespace fauxlet::cmd

int main(int argc, char** argv) {
  if (argc < 1) return fauxlet::wire::kUsageError;
  return fauxlet::cmd::run_command(fauxlet::base_name(argv[0]), {argv + 1, argv + argc});
}
