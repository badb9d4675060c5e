#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/platform/container_streams.hpp"
#include "fauxlet/core/subscription.hpp"

namespace fauxlet::fakes::runtime {

/// What a container has printed. Beyond the size at which a kubelet rotates a log, the older half is dropped.
class ContainerLog {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{10} << 20U;
  /// A longer one is broken.
  static constexpr std::size_t kLongestLine = std::size_t{1} << 20U;

  /// A line counts once it is complete.
  void write(Time now, std::string_view bytes);
  /// Completes the last line.
  void end(Time now);
  bool ended() const { return ended_; }

  /// Each line with its newline.
  std::string text() const;
  /// As `Runtime::read_log`.
  Subscription read(bool following, LogReader reader);
  /// The same without the lines so far.
  Subscription follow(LogReader reader);

 private:
  struct Line {
    Time written;
    std::string text;
  };
  struct Follower {
    Subscription::Token token;
    LogReader reader;
  };

  void complete_line(Time now);

  std::vector<Line> lines_;
  std::size_t bytes_ = 0;
  std::string unfinished_;
  bool ended_ = false;
  std::vector<Follower> followers_;
};

}  // namespace fauxlet::fakes::runtime
