#include "src/drivers/cpu/picker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace fauxlet::drivers::cpu {

namespace {

class Picker {
 public:
  Picker(const Topology& topology, CpuSet free, std::size_t count)
      : topology_(topology), free_(std::move(free)), needed_(count) {}

  CpuSet pick() {
    const bool sockets_are_larger = topology_.sockets.size() < topology_.numa_nodes.size();
    take_whole(sockets_are_larger ? topology_.sockets : topology_.numa_nodes);
    take_whole(sockets_are_larger ? topology_.numa_nodes : topology_.sockets);
    take_whole(topology_.l3_caches);
    for (const CpuSet& cache : candidates(topology_.l3_caches)) take_first_cores_if_exact(cache);
    take_whole(topology_.cores);
    for (const CpuSet& core : candidates(topology_.cores)) {
      for (const int cpu : core& free_) take_if_it_fits(CpuSet::range(cpu, cpu));
    }
    return picked_;
  }

 private:
  /// The units that have a free CPU: those with the fewest first, then by ID.
  template <class Id>
  std::vector<CpuSet> candidates(const std::map<Id, CpuSet>& units) const {
    std::multimap<std::size_t, CpuSet> by_free_count;
    for (const auto& [id, cpus] : units) {
      const auto count = std::ranges::count_if(cpus, [this](int cpu) { return free_.contains(cpu); });
      if (count > 0) by_free_count.emplace(count, cpus);
    }
    std::vector<CpuSet> sorted;
    for (auto& [count, cpus] : by_free_count) sorted.push_back(std::move(cpus));
    return sorted;
  }

  template <class Id>
  void take_whole(const std::map<Id, CpuSet>& units) {
    for (const CpuSet& unit : candidates(units)) take_if_it_fits(unit);
  }

  void take_first_cores_if_exact(const CpuSet& cache) {
    const std::size_t threads = topology_.cpus.size() / topology_.cores.size();
    std::size_t cores_left = (needed_ + threads - 1) / threads;
    CpuSet cpus;
    for (const auto& [id, core] : topology_.cores) {
      if (cores_left == 0) break;
      const CpuSet usable = core & cache & free_;
      if (usable.empty()) continue;
      cpus = cpus | usable;
      --cores_left;
    }
    if (threads > 1 && needed_ % 2 == 1 && !cpus.empty()) cpus = CpuSet({cpus.begin(), cpus.end() - 1});
    if (cpus.size() == needed_) take_if_it_fits(cpus);
  }

  void take_if_it_fits(const CpuSet& cpus) {
    if (cpus.size() > needed_ || !free_.includes(cpus)) return;
    picked_ = picked_ | cpus;
    free_ = free_ - cpus;
    needed_ -= cpus.size();
  }

  const Topology& topology_;
  CpuSet free_;
  std::size_t needed_;
  CpuSet picked_;
};

}  // namespace

Result<CpuSet> pick_cpus(const Topology& topology, const CpuSet& free, std::size_t count) {
  if (count > free.size()) {
    return Error{
        fmt::format("not enough cpus available to satisfy request: requested={}, available={}", count, free.size())};
  }
  return Picker(topology, free, count).pick();
}

}  // namespace fauxlet::drivers::cpu
