#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::sim {

/// A new folder under $TMPDIR that only this user can enter. A small process of its own removes it when this object
/// or this process ends, so that not even SIGKILL leaves it behind.
class PrivateFolder {
 public:
  static Result<std::unique_ptr<PrivateFolder>> make();
  PrivateFolder(std::string path, pid_t janitor, wire::Descriptor lifeline)
      : path_(std::move(path)), janitor_(janitor), lifeline_(std::move(lifeline)) {}
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  /// Returns once the folder is gone.
  ~PrivateFolder();

  /// Absolute, and without links.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  pid_t janitor_;
  /// The janitor's input.
  wire::Descriptor lifeline_;
};

}  // namespace fauxlet::sim
