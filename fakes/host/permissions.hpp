#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace fauxlet::fakes::host {

class Disk;

/// Whom a process runs as.
struct Credentials {
  std::int64_t user = 0;
  /// The first group and the supplementary ones.
  std::set<std::int64_t> groups;
};

/// Who owns the files of a node, and so who may change them. An entry belongs to root unless it, or a directory above
/// it, has been given to another. Paths are canonical.
class Permissions {
 public:
  enum class Change : std::uint8_t { Write, Create, Remove, SetMode };

  explicit Permissions(const Disk& disk) : disk_(disk) {}

  /// What is not set stays.
  void give(const std::string& path, std::optional<std::int64_t> user, std::optional<std::int64_t> group);
  void forget(const std::string& path) { owners_.erase(path); }
  /// False if the change is denied. One that must fail anyway, such as removing what is missing, is not. What is
  /// created belongs to the process from then on.
  bool admit(const Credentials& process, Change change, const std::string& path);

 private:
  struct Owner {
    std::int64_t user = 0;
    std::int64_t group = 0;
  };

  Owner owner_of(std::string path) const;
  bool may_write(const Credentials& process, const std::string& path) const;

  const Disk& disk_;
  std::map<std::string, Owner> owners_;
};

}  // namespace fauxlet::fakes::host
