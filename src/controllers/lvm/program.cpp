#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "fauxlet/controllers/lvm.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/leadership.hpp"
#include "src/controllers/lvm/operator.hpp"
#include "src/controllers/lvm/vg_manager.hpp"

namespace fauxlet::controllers::lvm {

/// Compiled in from manifests/.
std::string_view manifests();

namespace {

constexpr int kUsageError = 2;
constexpr int kNoSuchCommand = 127;
constexpr int kTerminated = 143;

Result<> require_env(const Process& process, const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    if (process.env_or(name, "").empty()) return Error{fmt::format("the variable {} must be set", name)};
  }
  return {};
}

Result<Operator::Options> operator_options(const Process& process, const std::vector<std::string>& arguments) {
  if (const Result<> set = require_env(process, {"POD_NAMESPACE", "POD_NAME"}); !set) return set.error();
  Operator::Options options;
  options.pod_name = process.env_or("POD_NAME", "");
  options.installation = {
      .ns = process.env_or("POD_NAMESPACE", ""),
      .topolvm_image = process.env_or("TOPOLVM_CSI_IMAGE", "quay.io/topolvm/topolvm:0.10.3"),
      .registrar_image =
          process.env_or("CSI_REGISTRAR_IMAGE", "k8s.gcr.io/sig-storage/csi-node-driver-registrar:v2.3.0"),
      .liveness_probe_image = process.env_or("CSI_LIVENESSPROBE_IMAGE", "k8s.gcr.io/sig-storage/livenessprobe:v2.5.0")};
  for (const std::string& argument : arguments) {
    if (argument != "--manage-sccs=true" && argument != "--manage-sccs=false")
      return Error{
          fmt::format("unknown argument {}; there are --manage-sccs=true|false and --leader-elect", quote(argument))};
    options.manages_constraints = argument.ends_with("true");
  }
  return options;
}

int refuse(Process& process, int code, const Error& error) {
  process.executor.log("error: " + error.message);
  return code;
}

Task<int> run_operator(Process& process, std::vector<std::string> arguments) {
  const auto lease = kube::lease_if_asked(process, arguments, "lvm-operator");
  if (!lease) co_return refuse(process, kUsageError, lease.error());
  const auto options = operator_options(process, arguments);
  if (!options) co_return refuse(process, kUsageError, options.error());
  kube::Leadership leadership(process, *lease);
  std::optional<Operator> running;
  const Callback start = [&] { running.emplace(process.executor, leadership.api(), *options); };
  const Result<> held = co_await leadership.hold(start);
  co_return held ? 0 : refuse(process, 1, held.error());
}

Task<int> run_vg_manager(Process& process) {
  const Result<> set = require_env(process, {"NODE_NAME", "POD_NAMESPACE"});
  if (!set) co_return refuse(process, kUsageError, set.error());
  VgManager running(process, process.env_or("NODE_NAME", ""), process.env_or("POD_NAMESPACE", ""));
  co_await process.stopping.wait();
  co_return 0;
}

/// Does what kFileCheckerScript would in a shell.
Task<int> await_lvmd_config(Process& process) {
  if (process.files.type(kLvmdConfigPath) != FileType::Regular) process.executor.log("waiting for lvmd config file");
  while (process.files.type(kLvmdConfigPath) != FileType::Regular) {
    const bool stopped = co_await process.stopping.wait_for(5s, Wait::Periodic);
    if (stopped) co_return kTerminated;
  }
  co_return 0;
}

}  // namespace

Task<int> run(Process& process) {
  std::vector<std::string> line = process.command;
  if (line.empty()) line.emplace_back("/manager");
  line.insert(line.end(), process.args.begin(), process.args.end());
  const std::vector<std::string> arguments(line.begin() + 1, line.end());
  const std::vector<std::string> file_checker = {"/usr/bin/bash", "-c", std::string(kFileCheckerScript)};

  if (line.front() == "/manager") co_return co_await run_operator(process, arguments);
  if (line.front() == kVgManagerCommand && arguments.empty()) co_return co_await run_vg_manager(process);
  if (line == file_checker) co_return co_await await_lvmd_config(process);
  co_return refuse(process, kNoSuchCommand, Error{"this image cannot run " + quote(join(line, " "))});
}

System system() {
  return {
      "lvm-operator", manifests(), {{"lvm-operator", "fauxlet/lvm-operator*", run}}, nullptr, {"lvmd", "topolvm-node"}};
}

}  // namespace fauxlet::controllers::lvm
