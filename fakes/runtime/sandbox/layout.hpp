#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// Where a container has the executables of its image.
inline constexpr std::string_view kImageFolder = "/.fauxlet/bin";

struct Bind {
  enum class Access : std::uint8_t { Read, Write, Device };

  /// On this machine.
  std::string source;
  /// In the container.
  std::string target;
  Access access = Access::Read;
};

/// What a container's file system holds beside this machine's system folders.
struct Layout {
  /// Of two with one target the later counts.
  std::vector<Bind> binds;
  /// Files and links of its own, by path: the text, and the target.
  std::map<std::string, std::string> files;
  std::map<std::string, std::string> links;
};

/// True for a clean path that means the same in a container as on this machine, such as /bin/sh.
bool is_system_path(std::string_view path);

/// Makes the container's root in the new folder `root`, and gives the options with which bubblewrap mounts the rest.
Result<std::vector<std::string>> lay_out(const Layout& layout, const std::string& root);

/// Replaces a file of this machine in one step, making its folder if need be.
Result<> put_machine_file(const std::string& path, std::string_view text);

}  // namespace fauxlet::fakes::runtime::sandbox
