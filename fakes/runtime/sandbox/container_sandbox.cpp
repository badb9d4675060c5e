#include "fakes/runtime/sandbox/container_sandbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

#include "fakes/host/real/confined_root.hpp"
#include "fakes/runtime/sandbox/command.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

constexpr int kTerminalFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
constexpr std::size_t kLongestStartError = 2048;
constexpr std::string_view kBubblewrapSays = "bwrap: ";
/// Those before it are the standard streams, the options, the status and the gate.
constexpr std::size_t kFirstSourceDescriptor = 6;

/// Those that do not concern the file system. The descriptors are as `ContainerSandbox::launch` passes them.
std::vector<std::string> process_options(const Blueprint& blueprint) {
  std::vector<std::string> options = split(
      "--unshare-user --unshare-pid --as-pid-1 --unshare-uts --unshare-ipc --unshare-cgroup-try "
      "--json-status-fd 4 --block-fd 5 --cap-drop ALL",
      ' ');
  options.insert(options.end(), {"--uid", std::to_string(blueprint.user), "--gid", std::to_string(blueprint.group),
                                 "--hostname", blueprint.hostname, "--chdir", blueprint.directory});
  // A new session would lose the terminal.
  if (!blueprint.terminal) options.emplace_back("--new-session");
  // They reach no further than the files of the user who runs fauxlet.
  for (const char* capability : {"CAP_CHOWN", "CAP_DAC_OVERRIDE", "CAP_FOWNER"}) {
    if (blueprint.user == 0) options.insert(options.end(), {"--cap-add", capability});
  }
  if (blueprint.may_mount) options.insert(options.end(), {"--cap-add", "CAP_SYS_ADMIN", "--cap-add", "CAP_SYS_CHROOT"});
  for (const auto& [name, value] : blueprint.env) options.insert(options.end(), {"--setenv", name, value});
  return options;
}

Result<> check_no_nul(const std::vector<std::string>& words) {
  const auto found = std::ranges::find_if(words, [](const auto& word) { return word.find('\0') != word.npos; });
  if (found == words.end()) return {};
  return Error{"a variable, path or argument contains a nul byte"};
}

}  // namespace

Result<std::unique_ptr<ContainerSandbox>> ContainerSandbox::make(SandboxManager& sandboxes, const std::string& id,
                                                                 Blueprint blueprint,
                                                                 std::shared_ptr<RealNetwork> network,
                                                                 Handlers handlers) {
  const Result<std::string> folder = sandboxes.outside().folder();
  if (!folder) return folder.error();
  std::unique_ptr<ContainerSandbox> container_sandbox(
      new ContainerSandbox(sandboxes, fmt::format("{}/containers/{}", *folder, id), std::move(blueprint),
                           std::move(network), std::move(handlers)));
  if (const Result<> made = container_sandbox->make_files(); !made) return made.error();
  return container_sandbox;
}

ContainerSandbox::ContainerSandbox(SandboxManager& sandboxes, std::string folder, Blueprint blueprint,
                                   std::shared_ptr<RealNetwork> network, Handlers handlers)
    : sandboxes_(sandboxes),
      folder_(std::move(folder)),
      blueprint_(std::move(blueprint)),
      network_(std::move(network)),
      handlers_(std::move(handlers)),
      starting_(sandboxes.outside().keep_busy()) {}

ContainerSandbox::~ContainerSandbox() {
  sandboxes_.remove(*this);
  kill();
  console_.reset();
  bubblewrap_.reset();
  // What a program has made undeletable goes with the run's folder.
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Result<> ContainerSandbox::make_files() {
  if (!blueprint_.all_cpus.empty()) {
    if (const Result<> written = set_cpuset(blueprint_.cpuset); !written) return written;
    blueprint_.layout.binds.push_back({folder_ + "/cgroup", "/sys/fs/cgroup"});
  }
  auto mounts = lay_out(std::exchange(blueprint_.layout, {}), root());
  if (!mounts) return mounts.error();
  mounts_ = std::move(*mounts);
  return {};
}

Result<std::vector<std::string>> ContainerSandbox::mount_options(std::vector<wire::Descriptor>& sources) const {
  constexpr std::array<const char*, 5> kOptions{"--ro-bind", "--bind", "--dev-bind", "--proc", "--dev"};
  std::vector<std::string> options;
  for (const Bind& bind : mounts_) {
    options.emplace_back(kOptions.at(static_cast<std::size_t>(bind.access)));
    if (bind.on_node) {
      // Bubblewrap mounts the very file that is opened here, whatever a program puts at its path meanwhile.
      options.back() += "-fd";
      options.push_back(std::to_string(kFirstSourceDescriptor + sources.size()));
      if (!sources.emplace_back(host::open_without_links(bind.source, O_PATH)))
        return wire::system_error("error mounting a file of the node at " + quote(bind.target));
    } else if (!bind.source.empty()) {
      options.push_back(bind.source);
    }
    options.push_back(bind.target);
  }
  options.insert(options.end(), {"--dir", blueprint_.directory});
  if (blueprint_.read_only_root) options.insert(options.end(), {"--remount-ro", "/"});
  return options;
}

std::string ContainerSandbox::processes() const { return first_process() + "/root/proc"; }

std::string ContainerSandbox::first_process() const { return fmt::format("/proc/self/fd/{}", first_process_.get()); }

Result<> ContainerSandbox::set_cpuset(const std::string& cpus) const {
  const Result<> written = put_machine_file(folder_ + "/cgroup/cpuset.cpus", cpus + "\n");
  if (!written) return written;
  return put_machine_file(folder_ + "/cgroup/cpuset.cpus.effective",
                          (cpus.empty() ? blueprint_.all_cpus : cpus) + "\n");
}

Result<> ContainerSandbox::launch() {
  std::vector<wire::Descriptor> sources;
  auto options = mount_options(sources);
  if (!options) return options.error();
  std::ranges::copy(process_options(blueprint_), std::back_inserter(*options));
  std::vector<std::string> arguments{"bwrap", "--args", "3", "--"};
  arguments.insert(arguments.end(), blueprint_.command.begin(), blueprint_.command.end());
  if (const Result<> plain = check_no_nul(*options); !plain) return plain;
  if (const Result<> plain = check_no_nul(arguments); !plain) return plain;

  // Options go through a file, so that `ps` shows no Secret.
  const auto listed = wire::make_memory_file(join(*options, std::string(1, '\0')) + '\0');
  auto streams = blueprint_.terminal ? StandardStreams::of_terminal(wire::Descriptor(open("/dev/ptmx", kTerminalFlags)))
                                     : StandardStreams::of_pipes(StandardStreams::Errors::WithOutput);
  auto status = wire::make_pipe();
  auto gate = wire::make_socket_pair();
  if (!listed || !streams || !status || !gate || write(gate->first.get(), "!", 1) != 1)
    return wire::system_error("make a container's pipes");
  std::vector<int> descriptors;
  for (const wire::Descriptor& end : streams->theirs) descriptors.push_back(end.get());
  descriptors.insert(descriptors.end(), {listed->get(), status->writer.get(), gate->second.get()});
  for (const wire::Descriptor& source : sources) descriptors.push_back(source.get());
  const CallFilter filter(handlers_.calls);
  auto child = wire::spawn(sandboxes_.outside().reactor().supervisor(),
                           {.candidates = {sandboxes_.bubblewrap()},
                            .arguments = std::move(arguments),
                            .descriptors = std::move(descriptors),
                            .namespaces = {network_->users(), network_->space()},
                            .confinement = wire::Confinement::OwnProcesses,
                            .terminal = blueprint_.terminal,
                            .install_filter = [&filter] { return filter.install(); }});
  if (!child) return child.error();

  sandboxes_.add(*this);
  wire::Reactor& reactor = sandboxes_.outside().reactor();
  bubblewrap_ = std::make_shared<wire::ChildProcess>(reactor, child->pid, std::move(child->handle),
                                                     [this](wire::ChildExit exit) { on_bubblewrap_exit(exit.code); });
  bubblewrap_->read(std::move(status->reader), [this](std::string_view bytes) { status_ += bytes; });
  const auto on_output = [this](std::string_view bytes) {
    first_output_ += bytes.substr(0, kLongestStartError - first_output_.size());
    handlers_.on_output(bytes);
  };
  console_ = std::make_shared<Console>(reactor, bubblewrap_, std::move(*streams), on_output, nullptr);
  if (!blueprint_.keeps_input && !blueprint_.terminal) console_->close_input();
  intercept(std::move(child->listener));
  gate_ = std::move(gate->first);
  gate_closed_ = reactor.on_readable(gate_.get(), [this] { on_gate(); });
  return {};
}

void ContainerSandbox::intercept(wire::Descriptor listener) {
  if (!listener) return;
  interceptors_.remove_if([](const CallInterceptor& earlier) { return earlier.finished(); });
  interceptors_.emplace_back(sandboxes_.outside().reactor(), std::move(listener), handlers_.calls, [this] {
    // The program's first call may be heard of before the gate is.
    if (gate_) on_gate();
    return static_cast<bool>(first_process_);
  });
}

void ContainerSandbox::on_gate() {
  char nothing = 0;
  const bool passed = read(gate_.get(), &nothing, 1) == 0;
  if (!passed && errno == EAGAIN) return;
  gate_closed_.reset();
  gate_.close();
  // A socket that is closed with its byte unread resets its peer: bubblewrap has failed, and is about to say why.
  if (!passed) return;
  // Bubblewrap is the first process of a PID namespace with a /proc of its own, and the container's is the second.
  first_process_ = wire::Descriptor(
      open(fmt::format("/proc/{}/root/proc/2", bubblewrap_->pid()).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  starting_.cancel();
  sandboxes_.outside().note_activity();
  handlers_.on_entered();
}

void ContainerSandbox::on_bubblewrap_exit(int code) {
  if (gate_) on_gate();
  starting_.cancel();
  sandboxes_.outside().note_activity();
  // Bubblewrap reports an exit code only for a program that it could execute.
  if (contains(status_, "\"exit-code\"") || !first_output_.starts_with(kBubblewrapSays)) {
    std::exchange(handlers_.on_exit, nullptr)(code);
  } else {
    const std::string why(trim(std::string_view(first_output_).substr(kBubblewrapSays.size())));
    std::exchange(handlers_.on_start_error, nullptr)(why);
  }
}

bool ContainerSandbox::drain() {
  for (CallInterceptor& interceptor : interceptors_) interceptor.let_through();
  return bubblewrap_->drain();
}

void ContainerSandbox::terminate() {
  if (first_process_) syscall(SYS_pidfd_send_signal, first_process_.get(), SIGTERM, nullptr, 0);
}

bool ContainerSandbox::heeds_termination() const {
  std::ifstream status(fmt::format("/proc/self/fd/{}/status", first_process_.get()));
  for (std::string line; std::getline(status, line);) {
    if (!line.starts_with("SigCgt:") && !line.starts_with("SigBlk:")) continue;
    if ((std::stoull(line.substr(line.find(':') + 1), nullptr, 16) & (1U << (SIGTERM - 1U))) != 0) return true;
  }
  return false;
}

void ContainerSandbox::kill() {
  if (bubblewrap_) bubblewrap_->kill();
  for (const auto& each : std::exchange(guests_, {})) {
    const auto guest = each.lock();
    if (!guest) continue;
    guest->kill();
    guest->reap();
  }
}

Result<std::unique_ptr<ExecSession>> ContainerSandbox::exec(ExecRequest request) {
  if (request.command.empty()) return Error{"no command specified"};
  if (const Result<> plain = check_no_nul(request.command); !plain) return plain.error();
  const std::string& command = request.command.front();
  const CallFilter filter(handlers_.calls);
  wire::Launch launch{.candidates = places_of(command, blueprint_.env.at("PATH")),
                      .arguments = request.command,
                      .directory = blueprint_.directory,
                      .namespaces = {network_->users(), network_->space()},
                      .confinement = wire::Confinement::NoPrivileges,
                      .install_filter = [&filter] { return filter.install(); }};
  launch.candidates.push_back(join_path(kImageFolder, base_name(command)));
  for (const auto& [name, value] : blueprint_.env) launch.environment.push_back(fmt::format("{}={}", name, value));

  std::vector<wire::Descriptor> spaces;
  // The user namespace comes last, since joining it gives up the right to join the others.
  for (const std::string kind : {"uts", "ipc", "cgroup", "pid", "mnt", "user"}) {
    const wire::Descriptor& space =
        spaces.emplace_back(openat(first_process_.get(), ("ns/" + kind).c_str(), O_RDONLY | O_CLOEXEC));
    if (!space) return Error{"the container is not running"};
    const wire::Descriptor own(open(("/proc/self/ns/" + kind).c_str(), O_RDONLY | O_CLOEXEC));
    if (!is_same_file(space, own)) launch.namespaces.push_back(space.get());
  }
  // The terminal is one of the container's, so that the command can find its name.
  const wire::Descriptor top(openat(first_process_.get(), "root", O_PATH | O_CLOEXEC));
  auto streams = request.tty ? StandardStreams::of_terminal(host::open_beneath(top.get(), "/dev/ptmx", kTerminalFlags))
                             : StandardStreams::of_pipes(StandardStreams::Errors::Apart);
  if (!streams) return streams.error();
  for (const wire::Descriptor& end : streams->theirs) launch.descriptors.push_back(end.get());
  launch.terminal = request.tty;
  if (request.tty && !blueprint_.env.contains("TERM")) launch.environment.emplace_back("TERM=xterm");
  auto child = wire::spawn(sandboxes_.outside().reactor().supervisor(), launch);
  if (!child) return child.error();

  wire::Reactor& reactor = sandboxes_.outside().reactor();
  intercept(std::move(child->listener));
  const auto guest = std::make_shared<wire::ChildProcess>(reactor, child->pid, std::move(child->handle),
                                                          [tell = std::move(request.on_exit)](wire::ChildExit exit) {
                                                            if (tell) tell(exit.code);
                                                          });
  std::erase_if(guests_, [](const auto& earlier) { return earlier.expired(); });
  guests_.push_back(guest);
  auto console = std::make_unique<Console>(reactor, guest, std::move(*streams), std::move(request.on_output),
                                           std::move(request.on_error_output));
  console->on_input_taken(console->lifetime(), std::move(request.on_input_taken));
  if (!request.wants_input && !request.tty) console->close_input();
  return std::unique_ptr<ExecSession>(std::move(console));
}

}  // namespace fauxlet::fakes::runtime::sandbox
