#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// Where a container has the executables of its image, and the commands that act on its node.
inline constexpr std::string_view kImageFolder = "/.fauxlet/bin";
inline constexpr std::string_view kNodeCommandFolder = "/.fauxlet/node";

struct Bind {
  /// The last two make a new /proc or /dev, and have no source.
  enum class Access : std::uint8_t { Read, Write, Device, NewProc, NewDev };

  /// On this machine.
  std::string source;
  /// In the container.
  std::string target;
  Access access = Access::Read;
  /// The source is free of links, and lies where a program could put one in its place.
  bool on_node = false;
};

/// What a container's file system holds beside the system folders.
struct Layout {
  /// A folder of this machine whose files the container has at the same paths; may be empty.
  std::string image_root;
  /// Of two with one target the later counts.
  std::vector<Bind> binds;
  /// Files and links of its own, by path: the text, and the target. A link is left out where there is anything else.
  std::map<std::string, std::string> files;
  std::map<std::string, std::string> links;
  /// These follow all others, as they are.
  std::vector<Bind> mounted_last;
};

/// The system folders of a container: /usr, /lib and the like. They are its image's if that has a /bin/sh, and
/// otherwise this machine's.
class SystemFolders {
 public:
  explicit SystemFolders(const std::string& image_root);

  /// True for a clean path in them.
  static bool cover(std::string_view path);
  static std::vector<std::string> all();

  bool of_image() const { return !root_.empty(); }
  /// Where a path in them is on this machine, once its links are followed.
  std::string source_of(const std::string& path) const { return root_ + path; }
  /// Where a path in them leads in the container; none if nothing is there, or it leads out of them.
  std::optional<std::string> resolve(const std::string& path) const;

 private:
  std::string root_;
};

/// The path beneath `root` to which `path` leads if that folder stands for "/"; none if nothing is there.
std::optional<std::string> resolve_beneath(const std::string& root, const std::string& path);

/// Makes the container's root in the new folder `root`, and gives what is to be mounted, in order.
Result<std::vector<Bind>> lay_out(const Layout& layout, const std::string& root);

/// Replaces a file of this machine in one step, making its folder if need be.
Result<> put_machine_file(const std::string& path, std::string_view text);

}  // namespace fauxlet::fakes::runtime::sandbox
