#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/cdi/spec.hpp"

namespace fauxlet::cdi {

/// Whether an ID resolves, and if not, why.
struct Resolution {
  enum class Outcome : std::uint8_t { Resolved, Missing, Invalid, Conflict };

  Outcome outcome = Outcome::Missing;
  /// The file that defines the device, those that would if they were valid, or those that conflict.
  std::vector<std::string> files;
  /// The rule that the first invalid file breaks; for a missing device, what is wrong with the ID, if anything.
  std::string rule;
};

/// The part of a container that edits are applied to.
struct Container {
  std::map<std::string, std::string> env;
  std::vector<Mount> mounts;
  /// Paths in the container.
  std::vector<std::string> device_nodes;
  /// The kinds of edit that were asked for and have no effect here, such as "intelRdt".
  std::set<std::string> passed_over;
  /// As a spec has them.
  std::vector<Json> hooks;
};

/// The devices that a node's spec files define. It changes only when told to read.
class Registry {
 public:
  /// Over the static and the dynamic directory.
  Registry();
  /// The directories are in rising priority. A spec that is newer than `newest_version` is invalid.
  explicit Registry(std::vector<std::string> directories, std::string_view newest_version = kLatestVersion);

  void read_all(const Files& files);
  /// Takes in that one file has come, changed or gone. A path outside the directories is ignored.
  void read_file(const Files& files, const std::string& path);

  Resolution resolve(std::string_view id) const;
  /// Applies the devices' edits in order; an edit replaces the container's own variable, mount or device node.
  /// Fails with "unresolvable CDI devices ID, ID", or if a device node needs a file that `node` lacks.
  Result<Container> inject(Container container, const std::vector<std::string>& ids, const Files& node) const;

 private:
  struct File {
    std::size_t priority = 0;
    Result<Spec> spec;
    /// Kept only for a file that does not count, to tell which devices it was meant to define.
    std::string text;
  };

  void forget(const std::string& path);
  Resolution choose(const std::set<std::string>& paths) const;
  Resolution diagnose(std::string_view id) const;

  std::vector<std::string> directories_;
  std::string newest_version_;
  std::map<std::string, File, std::less<>> files_;
  /// From ID to the valid files that define it.
  std::map<std::string, std::set<std::string>, std::less<>> definitions_;
};

}  // namespace fauxlet::cdi
