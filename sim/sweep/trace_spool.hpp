#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::sim {

/// The lines that one batch has traced, which wait on the disk for their turn in the trace.
struct TracePart {
  std::shared_ptr<wire::Descriptor> file;
  off_t begin = 0;
  off_t end = 0;

  /// Gives its whole lines, some at a time, and frees their room. A run that was killed may have left half a line.
  Result<> drain(const std::function<void(std::string_view lines)>& take) const;
};

/// A file without a name, to which one process adds lines as they come, and from which the sweep takes them. They
/// outlast a worker that crashes or is killed.
class TraceSpool {
 public:
  /// Throws InputError if no file can be made in the folder.
  explicit TraceSpool(const std::string& folder);

  Result<> add(std::string_view line) const;
  /// What was added since the last call.
  TracePart take();

 private:
  std::shared_ptr<wire::Descriptor> file_;
  off_t taken_ = 0;
};

}  // namespace fauxlet::sim
