// Preloaded, this stalls fauxlet at random between its questions to the kernel, as a very busy machine would, so that
// a race between two of them shows far more often.

#include <dlfcn.h>
#include <sys/types.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <random>
#include <string_view>
#include <thread>

namespace {

constexpr unsigned kCallsToAStall = 8;

/// The scripts that start fauxlet only hand this library on, and the programs that fauxlet starts never get it.
const bool kActive = []() noexcept {
  const std::string_view name = program_invocation_short_name;
  return (name == "fauxlet" || name == "test_sim") && ::unsetenv("LD_PRELOAD") == 0;  // NOLINT(concurrency-mt-unsafe)
}();

template <class Result, class... Arguments>
Result stall_and_call(const char* name, Arguments... arguments) {
  thread_local std::minstd_rand random(std::random_device{}());
  if (kActive && random() % kCallsToAStall == 0)
    std::this_thread::sleep_for(std::chrono::microseconds(10U << (random() % 9)));
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t pread(int file, void* into, size_t size, off_t offset) {
  return stall_and_call<ssize_t>("pread", file, into, size, offset);
}

extern "C" pid_t waitpid(pid_t child, int* status, int options) {
  return stall_and_call<pid_t>("waitpid", child, status, options);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
