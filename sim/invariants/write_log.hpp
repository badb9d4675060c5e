#pragma once

#include <string>
#include <vector>

#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// Keeps the latest writes, to tell who writes what.
class WriteLog {
 public:
  struct Totals {
    std::size_t writes = 0;
    /// This counts the whole seconds in which there was any.
    std::size_t seconds = 0;
  };

  /// The entry must be a write.
  void add(const TraceEntry& entry);
  Totals totals(Duration since) const;
  /// Names the busiest writers, with what they write and how often.
  std::string summary(Duration since) const;

 private:
  struct Write {
    Duration time{};
    std::string writer;
    std::string_view verb;
    kube::Object object;
  };

  std::vector<Write> ring_;
  std::size_t added_ = 0;
};

}  // namespace fauxlet::sim
