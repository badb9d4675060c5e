#include <fmt/format.h>
#include <sys/syscall.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <tuple>
#include <utility>

#include "fakes/host/commands.hpp"
#include "fakes/runtime/outside_process.hpp"
#include "fakes/runtime/sandbox/calls/files.hpp"
#include "fakes/runtime/sandbox/calls/kernel.hpp"
#include "fakes/runtime/sandbox/calls/node_commands.hpp"
#include "fakes/runtime/sandbox/calls/sockets.hpp"
#include "fakes/runtime/sandbox/mount_propagation.hpp"

// What an outside program asks of its node's kernel.
namespace fauxlet::fakes::runtime {
namespace {

constexpr std::uintmax_t kLargestPrivateFile = std::uintmax_t{1} << 20U;

/// Following a path makes every `open` wait for fauxlet, so a list of modules that stays empty is not worth it.
sandbox::CallHandlers follow_proc_files(std::vector<std::string> paths, const ContainerConfig& config,
                                        host::Host& host) {
  const std::string modules = "/proc/modules";
  const bool has_others = std::ranges::any_of(paths, [&](const std::string& path) { return path != modules; });
  const bool has_modules = config.can("SYS_MODULE") || !host.disk().read(modules).value_or("").empty();
  if (paths.empty() || (!has_others && !has_modules)) return {};
  return sandbox::lead_to_node(paths, host, has_others);
}

}  // namespace

sandbox::CallHandlers OutsideProcess::system_calls(const sandbox::Blueprint& blueprint) {
  const ContainerConfig& config = container_.config;
  sandbox::CallHandlers calls{sandbox::answer_uname(host_.kernel(), blueprint.hostname),
                              sandbox::answer_node_commands(std::bind_front(&OutsideProcess::run_node_command, this))};
  const auto add = [&calls](const sandbox::CallHandlers& more) { calls.insert(calls.end(), more.begin(), more.end()); };
  add(sandbox::answer_affinity(host_.spec().cpu_count(), [this, all = blueprint.all_cpus] {
    return CpuSet::parse(container_.cpuset.empty() ? all : container_.cpuset).value_or({});
  }));
  add(follow_proc_files(blueprint.unmounted_proc_files, config, host_));
  host::FileView& files = container_.view(host_);
  if (config.user == 0) add(sandbox::answer_chown(files));
  if (files.is_guarded()) add(sandbox::guard_node_files(files));
  add(sandbox::strike_writes(files, host_.platform().faults(), host_.name()));
  if (config.can("SYS_ADMIN")) add(sandbox::answer_mount_calls(host_, files));
  if (config.can("MKNOD")) add(sandbox::answer_device_calls());
  if (spec_.network == host_.network()) {
    calls.push_back(sandbox::watch_binds(
        {std::bind_front(&OutsideProcess::held_by_builtin, this), std::bind_front(&OutsideProcess::on_bind, this)}));
  }
  if (config.memory_limit > 0) {
    calls.push_back({SYS_exit_group, [this](const sandbox::SystemCall& /*call*/) {
                       if (memory_) memory_->look();
                       return sandbox::Answer();
                     }});
  }
  return calls;
}

CommandResult OutsideProcess::run_node_command(std::vector<std::string> command_line) {
  host_.platform().outside()->note_activity();
  const std::string name = command_line.empty() ? "" : base_name(command_line.front());
  if (const std::string_view needed = host::capability_for(name); !needed.empty() && !container_.config.can(needed))
    return {1, "", fmt::format("{}: Operation not permitted: it takes root with CAP_{}\n", name, needed)};
  fetch_private_files("/etc/modprobe.d");
  return host::run_command(host_, container_.view(host_), std::move(command_line));
}

void OutsideProcess::fetch_private_files(const std::string& folder) {
  namespace fs = std::filesystem;
  host::Disk& copy = container_.view(host_).private_files();
  std::ignore = copy.remove(folder);
  // A link would mean something else here than in the container.
  const std::optional<std::string> inside = sandbox::resolve_beneath(container_sandbox_->root(), folder);
  if (!inside) return;
  std::error_code error;
  for (fs::directory_iterator entry(container_sandbox_->root() + *inside, error); entry != end(entry);
       entry.increment(error)) {
    if (!fs::is_regular_file(entry->symlink_status(error)) || entry->file_size(error) > kLargestPrivateFile) continue;
    std::ifstream file(entry->path());
    std::ignore = copy.put(join_path(folder, entry->path().filename().string()),
                           std::string(std::istreambuf_iterator<char>(file), {}));
  }
}

bool OutsideProcess::held_by_builtin(int port) const {
  const host::PortBinding* holder = spec_.network->holder(port);
  return holder != nullptr && !holder->real;
}

void OutsideProcess::on_bind(int port, bool bound) {
  const std::string& name = spec_.component.name.str();
  const host::PortBinding* holder = bound ? nullptr : spec_.network->holder(port);
  const bool declared = std::ranges::find(spec_.declared_ports, port) != spec_.declared_ports.end();
  const HostPortBound record{host_.name(), port, name,
                             holder != nullptr && holder->program != name ? holder->program : "", declared};
  Executor& executor = component_->executor();
  executor.post([&platform = host_.platform(), record] { platform.record(record); });
  if (bound)
    spec_.network->bind(port, {name, std::make_shared<host::Peer>(executor, holding_ports_.token()), {}, true});
}

}  // namespace fauxlet::fakes::runtime
