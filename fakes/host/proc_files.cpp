#include "fakes/host/proc_files.hpp"

#include <fmt/format.h>

#include <map>
#include <string>
#include <tuple>

#include "fakes/host/host.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::host {
namespace {

/// The text that each file was last given here.
struct WrittenProcFiles final : HostState {
  std::map<std::string, std::string> texts;
};

std::string cpu_info(const Topology& topology) {
  std::string text;
  for (int cpu = 0; cpu < topology.cpus(); ++cpu) {
    const int core = cpu % (topology.sockets * topology.cores);
    text += fmt::format(
        "processor\t: {}\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 85\nmodel name\t: Fauxlet CPU\n"
        "cpu MHz\t\t: 2000.000\nphysical id\t: {}\nsiblings\t: {}\ncore id\t\t: {}\ncpu cores\t: {}\n"
        "flags\t\t: fpu sse sse2\n\n",
        cpu, core / topology.cores, topology.cores * topology.threads, core % topology.cores, topology.cores);
  }
  return text;
}

std::string memory_info(std::int64_t kibibytes) {
  std::string text;
  for (const char* name : {"MemTotal:", "MemFree:", "MemAvailable:"})
    text += fmt::format("{:<15} {:>8} kB\n", name, kibibytes);
  for (const char* name : {"Buffers:", "Cached:", "SwapTotal:", "SwapFree:"})
    text += fmt::format("{:<15} {:>8} kB\n", name, 0);
  return text + "HugePages_Total:       0\nHugePages_Free:        0\nHugepagesize:       2048 kB\n";
}

}  // namespace

void write_proc_files(Host& host) {
  const NodeSpec& spec = host.spec();
  const std::map<std::string, std::string> files{
      {"/proc/cpuinfo", cpu_info(spec.topology.value_or(Topology{.cores = spec.cpus}))},
      {"/proc/meminfo", memory_info(kube::Quantity::of(spec.memory).value() / 1024)},
      {"/proc/modules", ""},
      {"/proc/sys/kernel/osrelease", host.kernel() + "\n"},
      {"/proc/sys/kernel/random/boot_id", host.boot_id() + "\n"},
      {"/proc/version", fmt::format("Linux version {} (fauxlet) {}\n", host.kernel(), kKernelBuild)}};
  auto& written = host.state<WrittenProcFiles>().texts;
  for (const auto& [path, text] : files) {
    const Result<std::string> present = host.disk().read(path);
    if (present && (*present == text || !written.contains(path) || *present != written[path])) continue;
    std::ignore = host.disk().put(path, written[path] = text);
  }
}

}  // namespace fauxlet::fakes::host
