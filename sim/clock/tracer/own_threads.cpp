#include "sim/clock/tracer/own_threads.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::tracer {

OwnThreads::OwnThreads() : folder_(::open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

bool OwnThreads::asleep() {
  Call call;
  for (SleepProbe& probe : probes_) {
    const SleepProbe::Answer answer = probe.ask(call);
    if (answer == SleepProbe::Answer::Sleeps || answer == SleepProbe::Answer::Hidden) continue;
    // It may have ended, and another may have taken its place.
    if (probe.gone()) list();
    return false;
  }
  return true;
}

bool OwnThreads::have_run() {
  struct stat folder{};
  ::fstat(folder_.get(), &folder);
  // The folder has a link for each thread.
  const bool changed = std::exchange(links_, folder.st_nlink) != folder.st_nlink;
  if (changed) list();
  if (probes_.empty()) return changed;

  rusage all{};
  rusage own{};
  ::getrusage(RUSAGE_SELF, &all);
  ::getrusage(RUSAGE_THREAD, &own);
  const long switches = all.ru_nvcsw - own.ru_nvcsw;
  return std::exchange(switches_, switches) != switches || changed;
}

void OwnThreads::list() {
  probes_.clear();
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", unreadable)) {
    const auto thread = static_cast<pid_t>(parse_integer(entry.path().filename().string()).value_or(0));
    if (thread != ::gettid()) probes_.emplace_back(thread);
  }
  // The count is taken anew, in case a thread came or went while they were listed.
  links_ = probes_.size() + 3;
}

}  // namespace fauxlet::sim::tracer
