#include "sim/cli/kept_cluster.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <optional>

#include "reports/console.hpp"
#include "reports/safe_text.hpp"
#include "sim/cli/progress.hpp"
#include "sim/live/real_world.hpp"
#include "sim/run/runner.hpp"

namespace fauxlet::sim {
namespace {

namespace fs = std::filesystem;

/// A signal handler's flag can change without waking the reactor.
constexpr Duration kLongestIdling = 20ms;

template <class T>
T needed(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

void save_file(const fs::path& path, const std::string& text) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

void show_disk(fakes::host::Host& host, const fs::path& folder) {
  fs::create_directories(folder.parent_path());
  if (host.disk().real()) return fs::create_directory_symlink(needed(host.share("/")), folder);
  for (const std::string& path : host.disk().find("/", FileType::Regular))
    save_file(folder.string() + path, host.disk().read(path).value_or(""));
}

void show_logs(const fakes::runtime::Runtime& runtime, const fs::path& folder) {
  for (const fakes::runtime::PodState* pod : runtime.pods()) {
    for (const fakes::runtime::ContainerStatus& container : pod->containers) {
      if (container.inert) continue;
      save_file(folder / pod->key.ns / pod->key.name / fmt::format("{}.{}.log", container.name, container.attempt),
                runtime.log(container.id));
    }
  }
}

void serve_frozen(Cluster& cluster, RealWorld& real_world) {
  const std::string kubeconfig = needed(real_world.kubeconfig());
  const fs::path folder = fs::path(needed(real_world.folder())) / "kept";
  for (auto& [name, machine] : cluster.machines()) {
    show_disk(machine.host(), folder / "nodes" / name);
    show_logs(machine.runtime(), folder / "logs");
  }
  fmt::print(stderr,
             "the cluster is kept as it stood at the failure, until Ctrl-C\n"
             "  export KUBECONFIG={0}\n  the nodes' files: {1}/nodes\n  the programs' logs: {1}/logs\n",
             kubeconfig, folder.string());

  Loop& loop = cluster.world().loop();
  const Time frozen = loop.now();
  while (!Interruption::asked()) {
    const bool busy = loop.take_turn_by(frozen) || loop.step(frozen);
    real_world.reactor().poll(busy ? 0s : kLongestIdling);
    loop.tidy_up();
  }
  Interruption::forget_ctrl_c();
}

}  // namespace

void keep_cluster(Runner& runner, const reports::RunRecord& record) {
  fmt::print(stderr, "{}", reports::to_text(record, reports::Colour::Off));
  Cluster& cluster = runner.cluster();
  // A simulation is given its way outside only now, so that it has played exactly as it does without --keep.
  std::optional<RealWorld> late;
  if (!runner.scenario().cluster.live.on())
    late.emplace(LiveSpec{.serves_api = true, .clock = Clock::Wall}).attach(cluster);
  try {
    serve_frozen(cluster, late ? *late : runner.real_world());
  } catch (const std::exception& error) {
    fmt::print(stderr, "fauxlet: cannot keep the cluster: {}\n", reports::printable(error.what()));
  }
  if (!late) return;
  cluster.world().shut_down();
  late->withdraw();
}

}  // namespace fauxlet::sim
