#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/files.hpp"

namespace fauxlet::drivers::cpu {

/// Reads /sys/devices, to which its paths are relative.
class Sysfs {
 public:
  /// `overlay` is empty, or a YAML file that maps paths in /sys to the text that they are to have.
  static Result<Sysfs> open(const Files& files, const std::string& overlay);

  /// Without surrounding space.
  Result<std::string> text(const std::string& path) const;
  /// None if it is missing, negative or no number.
  std::optional<int> number(const std::string& path) const;
  Result<CpuSet> cpus(const std::string& path) const;
  /// None if the directory is missing.
  std::optional<std::set<std::string>> entries(const std::string& directory) const;

 private:
  explicit Sysfs(const Files& files) : files_(&files) {}

  const Files* files_;
  std::map<std::string, std::string> overlay_;
};

}  // namespace fauxlet::drivers::cpu
