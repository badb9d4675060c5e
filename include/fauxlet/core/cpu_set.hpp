#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"

namespace fauxlet {

/// A set of CPU numbers, written as Linux does: "0-3,8".
class CpuSet {
 public:
  static constexpr int kHighestCpu = 65535;

  CpuSet() = default;
  explicit CpuSet(std::vector<int> cpus);
  /// Both ends included.
  static CpuSet range(int first, int last);
  /// An empty text is the empty set.
  static Result<CpuSet> parse(std::string_view text);

  std::string str() const;
  bool empty() const { return cpus_.empty(); }
  std::size_t size() const { return cpus_.size(); }
  bool contains(int cpu) const;
  bool includes(const CpuSet& other) const;
  /// In rising order.
  auto begin() const { return cpus_.begin(); }
  auto end() const { return cpus_.end(); }

  void add(int cpu);
  friend CpuSet operator|(const CpuSet& left, const CpuSet& right);
  friend CpuSet operator&(const CpuSet& left, const CpuSet& right);
  friend CpuSet operator-(const CpuSet& left, const CpuSet& right);
  bool operator==(const CpuSet&) const = default;

 private:
  std::vector<int> cpus_;
};

}  // namespace fauxlet
