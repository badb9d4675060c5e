#include "fakes/runtime/sandbox/debugger.hpp"

#include <gtest/gtest.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// Starts a process with a child, and judges it while both wait.
bool judged_as_debugged(bool traces_its_child) {
  std::array<int, 2> ends{};
  std::array<int, 2> ready{};
  EXPECT_EQ(::pipe(ends.data()) + ::pipe(ready.data()), 0);
  char byte = 0;
  const pid_t parent = ::fork();
  if (parent == 0) {
    ::close(ends[1]);
    if (::fork() != 0) ::_exit(::wait(nullptr) > 0 ? 0 : 1);
    if (traces_its_child) ::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    ::_exit(::write(ready[1], &byte, 1) == 1 && ::read(ends[0], &byte, 1) == 0 ? 0 : 1);
  }
  EXPECT_EQ(::read(ready[0], &byte, 1), 1);
  const bool debugged = is_under_debugger(parent);
  for (const int end : {ends[0], ends[1], ready[0], ready[1]}) ::close(end);
  ::waitpid(parent, nullptr, 0);
  return debugged;
}

TEST(Debugger, IsFoundOnAnyProcessOfATree) {
  EXPECT_TRUE(judged_as_debugged(true));
  EXPECT_FALSE(judged_as_debugged(false));
}

}  // namespace
}  // namespace fauxlet::fakes::runtime::sandbox
