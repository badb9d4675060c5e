#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/files.hpp"

namespace fauxlet::wire {

/// This process's file system. Symbolic links are followed, except by `remove`. What `write` has written is on the
/// disk, so that a rename after it survives a loss of power with its content.
class RealFiles final : public Files {
 public:
  FileType type(std::string_view path) const override;
  Result<std::string> read(std::string_view path) const override;
  Result<std::vector<std::string>> list(std::string_view directory) const override;
  Result<> write(std::string_view path, std::string content) override;
  Result<> copy(std::string_view from, std::string_view to) override;
  Result<> make_directories(std::string_view path) override;
  Result<> rename(std::string_view from, std::string_view to) override;
  Result<> remove(std::string_view path) override;
};

}  // namespace fauxlet::wire
