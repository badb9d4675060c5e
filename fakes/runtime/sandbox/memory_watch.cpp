#include "fakes/runtime/sandbox/memory_watch.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "fakes/runtime/sandbox/system_calls.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

constexpr std::int64_t kToleratedFactor = 2;
constexpr Duration kFirstLook = 50ms;
constexpr Duration kLongestPause = 4s;

/// Pages of files do not count, since the kernel would drop them before it killed anything.
std::int64_t bytes_used(const std::string& processes) {
  std::int64_t sum = 0;
  std::int64_t peak = 0;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(processes, gone); entry != end(entry); entry.increment(gone)) {
    if (!parse_integer(entry->path().filename().string())) continue;
    const ProcFields status(entry->path() / "status");
    const std::int64_t anonymous = status.number("RssAnon");
    sum += anonymous;
    peak = std::max(peak, status.number("VmHWM") - status.number("VmRSS") + anonymous);
  }
  return std::max(sum, peak) * 1024;
}

}  // namespace

MemoryWatch::MemoryWatch(wire::Reactor& reactor, std::string processes, std::int64_t limit_bytes,
                         std::function<void(std::int64_t)> on_excess)
    : reactor_(reactor), processes_(std::move(processes)), limit_bytes_(limit_bytes), on_excess_(std::move(on_excess)) {
  look_later(kFirstLook);
}

void MemoryWatch::look_later(Duration delay) {
  timer_ = reactor_.after_idling(delay, [this, delay] {
    look_later(std::min(delay * 3 / 2, kLongestPause));
    look();
  });
}

void MemoryWatch::look() {
  const std::int64_t used = on_excess_ ? bytes_used(processes_) : 0;
  if (used / kToleratedFactor <= limit_bytes_) return;
  timer_.reset();
  std::exchange(on_excess_, nullptr)(used);
}

}  // namespace fauxlet::fakes::runtime::sandbox
