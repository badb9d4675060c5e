#include "fakes/host/host.hpp"

#include <tuple>
#include <utility>

#include "fakes/host/addresses.hpp"
#include "fakes/host/network.hpp"
#include "fakes/host/process.hpp"
#include "fakes/host/real/bridge.hpp"
#include "fakes/host/socket_channel.hpp"
#include "fakes/host/sockets.hpp"
#include "fakes/host/storage.hpp"
#include "fakes/host/sysfs.hpp"

namespace fauxlet::fakes::host {

namespace {

void install_system(Disk& disk, const NodeSpec& spec) {
  for (const char* directory : {"/dev", "/etc", "/lib/modules", "/mnt", "/opt", "/proc", "/run", "/sys", "/tmp", "/usr",
                                "/var/lib", "/var/log"}) {
    std::ignore = disk.make_directories(directory);
  }
  std::ignore = disk.make_special("/dev/null", FileType::CharDevice);
  disk.fill_sys_lazily([&disk, &spec] { write_sysfs(disk, spec); });
}

Result<> install_file(Disk& disk, const NodeFile& file) {
  // The node keeps its own spelling of /run, and its own /lib where the folder has a link.
  if (!file.link_target.empty() && (file.path == "/var/run" || file.path == "/lib")) return {};
  // Git keeps no modes of folders, so those that a checkout has mean nothing.
  if (file.type == FileType::Directory) return disk.make_directories(file.path);
  Result<> done = disk.make_directories(parent_path(file.path));
  if (done) done = disk.remove(file.path);
  if (!done) return done;
  if (!file.link_target.empty()) return disk.make_link(file.path, file.link_target);
  done = file.type == FileType::Regular ? disk.write(file.path, file.content) : disk.make_special(file.path, file.type);
  return done ? disk.set_mode(file.path, file.mode) : done;
}

}  // namespace

Host::Host(Platform& platform, NodeSpec spec)
    : platform_(platform),
      spec_(std::move(spec)),
      address_(node_address(spec_.number)),
      boot_id_(platform.executor().random().uuid()),
      kernel_(spec_.kernel),
      next_kernel_(spec_.kernel),
      files_(std::make_unique<FileView>(platform, spec_.name, disk_,
                                        std::vector<Mount>{{"/", "/", false, Propagation::BothWays}})),
      sockets_(std::make_shared<Sockets>(disk_)),
      network_(std::make_shared<Network>(address_)) {
  install_system(disk_, spec_);
  for (const DiskSpec& disk : spec_.disks) attach_disk(*this, disk);
  const auto report = [&](const Result<>& written) {
    if (!written) platform.record(NotModelled{"A file of node " + name() + " is left out: " + written.error().message});
  };
  if (spec_.copied_files) {
    for (const NodeFile& file : *spec_.copied_files) report(install_file(disk_, file));
  }
  for (const auto& [path, text] : spec_.files) report(disk_.put_text(path, text));
}

Host::~Host() = default;

void Host::power_off() {
  if (!powered_) return;
  powered_ = false;
  announce_power();
  for (const auto& [type, state] : states_) state->on_power_off();
  disk_.mounts().clear();
  std::ignore = disk_.remove("/run");
  std::ignore = disk_.make_directories("/run");
}

void Host::power_on() {
  if (powered_) return;
  powered_ = true;
  boot_id_ = platform_.executor().random().uuid();
  kernel_ = next_kernel_;
  announce_power();
}

Result<std::string> Host::share(std::string_view path) {
  if (!bridge_) {
    auto opened = Bridge::open(*this);
    if (!opened) return Error{"cannot give node " + name() + " a real folder: " + opened.error().message};
    bridge_ = std::move(*opened);
  }
  return bridge_->share(disk_.mounts().resolve(Disk::canonical(path)));
}

Subscription Host::on_power(std::function<void(bool)> handler) {
  auto subscription = Subscription::open();
  std::erase_if(power_handlers_, [](const PowerHandler& old) { return !old.token.active(); });
  power_handlers_.push_back({subscription.token(), std::move(handler)});
  return subscription;
}

void Host::announce_power() {
  // A copy, since a handler may subscribe another.
  for (const PowerHandler& handler : std::vector(power_handlers_)) {
    if (handler.token.active()) handler.handle(powered_);
  }
}

std::unique_ptr<RunningProgram> Host::run(ComponentSpec component, Program program) {
  ProcessSpec process;
  process.component = std::move(component);
  process.program = std::move(program);
  process.hostname = name();
  process.files = files_.get();
  process.network = network_;
  process.removes_socket_files = true;
  return start_process(*this, std::move(process));
}

Subscription Host::watch_sockets(Executor& executor, std::string_view directory, SocketHandler handler) {
  return sockets_->watch_files(executor, directory, std::move(handler));
}

Result<Subscription> Host::serve(Executor& executor, std::string_view path, plugin::Services services) {
  auto serving = Subscription::open();
  const auto bound = sockets_->listen(
      path, {.peer = std::make_shared<Peer>(executor, serving.token()), .services = services, .of_node = true});
  if (!bound) return bound.error();
  return serving;
}

std::unique_ptr<Channel> Host::dial(Executor& caller, DialOptions options) {
  Route route{&platform_, sockets_, name(), std::move(options.path), std::move(options.plugin)};
  return open_channel(caller, std::move(route), options.deadline);
}

}  // namespace fauxlet::fakes::host
