#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::cdi {

inline constexpr std::string_view kStaticDirectory = "/etc/cdi";
/// Its devices hide their namesakes in the static directory.
inline constexpr std::string_view kDynamicDirectory = "/var/run/cdi";
inline constexpr std::string_view kLatestVersion = "1.1.0";

/// "vendor.com/class=name".
struct DeviceId {
  /// "vendor.com/class".
  std::string kind;
  std::string name;

  static Result<DeviceId> parse(std::string_view text);
  std::string str() const { return kind + "=" + name; }
};

/// The IDs that a container's annotations under cdi.k8s.io/ list, which is how older device plugins name them.
Result<std::vector<std::string>> annotated_devices(const std::map<std::string, std::string>& annotations);

struct DeviceNode {
  std::string path;
  /// Empty if it is `path`.
  std::string host_path;
  /// "b", "c", "u" or "p". Without a type and a major number, the node must have the device.
  std::string type;
  std::int64_t major = 0;
  std::int64_t minor = 0;

  bool operator==(const DeviceNode&) const = default;
};

struct Mount {
  std::string host_path;
  std::string container_path;
  std::vector<std::string> options;
  /// Such as "tmpfs"; may be empty if an option says `bind`.
  std::string type;

  /// Whether `host_path` is a file of the node, and not the name of a file system.
  bool binds() const;
  bool read_only() const;
  bool operator==(const Mount&) const = default;
};

/// What a device does to a container.
struct Edits {
  /// "NAME=value".
  std::vector<std::string> env;
  std::vector<DeviceNode> device_nodes;
  std::vector<Mount> mounts;
  /// `hooks`, `netDevices`, `intelRdt` and `additionalGids`, as a spec has them.
  Json others;

  bool operator==(const Edits&) const = default;
};

struct Device {
  std::string name;
  Edits edits;

  bool operator==(const Device&) const = default;
};

struct Spec {
  std::string version = "0.8.0";
  std::string kind;
  std::vector<Device> devices;
  /// Applied once, with any of the devices.
  Edits edits;

  bool operator==(const Spec&) const = default;
};

/// The versions of the spec that a runtime can know as its newest, oldest first.
std::vector<std::string> spec_versions();

/// The oldest version that has all that this spec's document uses, and so the one that most runtimes take.
std::string required_version(const Json& spec);

/// Reads JSON or YAML and validates it as the CDI library 1.1.2 does. The error names the field and the rule. An older
/// runtime refuses a spec whose version is newer than `newest_version`.
Result<Spec> parse_spec(std::string_view text, std::string_view newest_version = kLatestVersion);
Json to_json(const Spec& spec);

/// "vendor.com-class_ID.json": the file for a spec that lives as long as something with this ID.
std::string transient_file_name(std::string_view kind, std::string_view id);
/// Refuses an invalid spec, which a runtime would pass over in silence. No reader sees half a file.
Result<> write_spec(Files& files, std::string_view path, const Spec& spec);

}  // namespace fauxlet::cdi
