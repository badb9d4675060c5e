#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fauxlet::fakes::runtime {

/// A file or folder of this machine that a program is given to see.
struct MachineMount {
  std::string container_path;
  std::string machine_path;
  bool read_only = true;
};

/// Executables of this machine that stand in for an image.
struct OutsideProgram {
  /// `*` is a wildcard.
  std::string image;
  /// For `crash` steps and faults; may be empty.
  std::string name;
  /// From the name of each executable to its absolute path on this machine. Empty where the image holds only what
  /// the system folders do.
  std::map<std::string, std::string> executables;
  /// A folder of this machine that holds the image's files at their paths; may be empty.
  std::string root;
  /// The image is one file, which answers to any command that is found nowhere else.
  bool stands_in = false;
  /// What runs a container's args when it has no command. Unset: it is guessed.
  std::optional<std::vector<std::string>> entrypoint;
  /// As the image's own: the container's variables win.
  std::map<std::string, std::string> env;
  std::vector<MachineMount> mounts;
};

}  // namespace fauxlet::fakes::runtime
