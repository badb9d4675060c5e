#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/host/disk.hpp"
#include "fakes/platform/platform.hpp"

namespace fauxlet::fakes::host {

/// Which way mounts beneath a path spread.
enum class Propagation : std::uint8_t { None, FromNode, BothWays };

struct Mount {
  std::string container_path;
  std::string host_path;
  bool read_only = false;
  Propagation propagation = Propagation::None;
};

/// The files that a process sees: the node's through its mounts, and private ones elsewhere. Write faults apply
/// to the node's.
class FileView final : public Files {
 public:
  /// Of two mounts on one path the later counts.
  FileView(Platform& platform, std::string node, Disk& disk, std::vector<Mount> mounts, Credentials credentials = {});

  FileType type(std::string_view path) const override;
  Result<std::string> read(std::string_view path) const override;
  Result<std::vector<std::string>> list(std::string_view directory) const override;
  Result<> write(std::string_view path, std::string content) override;
  Result<> make_directories(std::string_view path) override;
  Result<> rename(std::string_view from, std::string_view to) override;
  Result<> remove(std::string_view path) override;

  /// The canonical path on the node; none if the path is private.
  std::optional<std::string> host_path(std::string_view path) const;
  bool read_only(std::string_view path) const;
  /// Whether the node's owners and modes can deny it anything: it is not root, and has a writable hostPath.
  bool is_guarded() const;
  /// As `Permissions::admit` and `Permissions::give`.
  bool admits(Permissions::Change change, std::string_view path);
  void give(std::string_view path, std::optional<std::int64_t> user, std::optional<std::int64_t> group);
  /// Whether a mount at the path would reach the node.
  bool propagates_to_node(std::string_view path) const;
  /// What was written outside every mount, and so never reached the node.
  Disk& private_files() { return private_; }
  const Disk& private_files() const { return private_; }

 private:
  struct Place {
    /// Null if the path is private.
    const Mount* mount = nullptr;
    std::string path;
  };

  Place place_of(std::string_view path) const;
  Disk& disk_of(const Place& place) { return place.mount != nullptr ? disk_ : private_; }
  const Disk& disk_of(const Place& place) const { return place.mount != nullptr ? disk_ : private_; }
  Result<> check_writable(std::string_view operation, std::string_view path, const Place& place);

  Platform& platform_;
  std::string node_;
  Disk& disk_;
  std::vector<Mount> mounts_;
  Credentials credentials_;
  Disk private_;
};

}  // namespace fauxlet::fakes::host
