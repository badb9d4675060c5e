#include "fakes/runtime/sandbox/calls/kernel.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "fakes/host/node_spec.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

class Affinities {
 public:
  Affinities(int node_cpus, std::function<CpuSet()> cpuset)
      : mask_bytes_((static_cast<std::size_t>(node_cpus) + kWordBits - 1) / kWordBits * sizeof(long)),
        read_cpuset_(std::move(cpuset)) {}

  Answer get(const SystemCall& call) {
    const auto room = static_cast<std::size_t>(call.integer(1));
    if (room < mask_bytes_ || room % sizeof(long) != 0) return -EINVAL;
    follow_cpuset();
    std::vector<unsigned char> mask(mask_bytes_);
    for (const int cpu : affinity_of(call)) {
      if (const auto bit = static_cast<std::size_t>(cpu); bit / CHAR_BIT < mask.size())
        mask[bit / CHAR_BIT] |= static_cast<unsigned char>(1U << (bit % CHAR_BIT));
    }
    return call.write(2, mask.data(), mask.size()) ? std::ssize(mask) : -EFAULT;
  }

  Answer set(const SystemCall& call) {
    std::vector<unsigned char> mask(std::min(mask_bytes_, static_cast<std::size_t>(call.integer(1))));
    if (!call.read(2, mask.data(), mask.size())) return -EFAULT;
    follow_cpuset();
    CpuSet chosen;
    for (const int cpu : cpuset_) {
      const auto bit = static_cast<std::size_t>(cpu);
      if (bit / CHAR_BIT < mask.size() && (mask[bit / CHAR_BIT] & (1U << (bit % CHAR_BIT))) != 0) chosen.add(cpu);
    }
    if (chosen.empty()) return -EINVAL;
    chosen_[call.integer(0) != 0 ? call.integer(0) : ProcFields(call.proc_file("status")).number("NSpid")] = chosen;
    return 0;
  }

 private:
  static constexpr std::size_t kWordBits = sizeof(long) * CHAR_BIT;

  /// A new cpuset becomes the affinity of every thread.
  void follow_cpuset() {
    if (const CpuSet before = std::exchange(cpuset_, read_cpuset_()); before != cpuset_) chosen_.clear();
  }

  /// A thread that has chosen none has that of its process, or else of the nearest ancestor that has.
  const CpuSet& affinity_of(const SystemCall& call) const {
    if (const auto named = chosen_.find(call.integer(0)); named != chosen_.end()) return named->second;
    const ProcFields caller(chosen_.empty() ? "" : call.proc_file("status"));
    if (call.integer(0) != 0 && call.integer(0) != caller.number("NSpid") && call.integer(0) != caller.number("NStgid"))
      return cpuset_;
    for (ProcFields status = caller; status.count("NSpid") > 0 && status.count("NSpid") == caller.count("NSpid");
         status = ProcFields(fmt::format("/proc/{}/status", status.number("PPid")))) {
      for (const char* id : {"NSpid", "NStgid"}) {
        if (const auto found = chosen_.find(status.number(id)); found != chosen_.end()) return found->second;
      }
    }
    return cpuset_;
  }

  std::size_t mask_bytes_;
  std::function<CpuSet()> read_cpuset_;
  CpuSet cpuset_;
  /// By a thread's ID in the container.
  std::map<std::int64_t, CpuSet> chosen_;
};

}  // namespace

CallHandler answer_uname(const std::string& release, const std::string& hostname) {
  utsname names{};
  uname(&names);
  const auto set = [](auto& field, const std::string& text) { std::strncpy(field, text.c_str(), sizeof field - 1); };
  set(names.release, release);
  set(names.nodename, hostname);
  set(names.version, host::kKernelBuild);
  return {SYS_uname,
          [names](const SystemCall& call) -> Answer { return call.write(0, &names, sizeof names) ? 0 : -EFAULT; }};
}

CallHandlers answer_affinity(int node_cpus, std::function<CpuSet()> cpuset) {
  const auto affinities = std::make_shared<Affinities>(node_cpus, std::move(cpuset));
  return {{SYS_sched_getaffinity, std::bind_front(&Affinities::get, affinities)},
          {SYS_sched_setaffinity, std::bind_front(&Affinities::set, affinities)}};
}

}  // namespace fauxlet::fakes::runtime::sandbox
