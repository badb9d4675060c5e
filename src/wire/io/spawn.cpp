#include "src/wire/io/spawn.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <memory>

#include "fauxlet/core/text.hpp"

namespace fauxlet::wire {
namespace {

// These two failures are worded with a name, and are known by their addresses.
constexpr const char* kEnterDirectory = "chdir";
constexpr const char* kExecute = "exec";

struct HelperStack {
  static constexpr std::size_t kBytes = std::size_t{128} << 10U;

  void* top() { return bytes.data() + kBytes; }

  alignas(16) std::array<char, kBytes> bytes;
};

struct HelperJob {
  const std::vector<int>* namespaces;
  const std::function<CallFailure()>* work;
  CallFailure failure;
};

int run_helper_job(void* argument) {
  HelperJob& job = *static_cast<HelperJob*>(argument);
  for (const int space : *job.namespaces) {
    if (setns(space, 0) == 0) continue;
    job.failure = CallFailure::of("join a namespace");
    return 1;
  }
  job.failure = (*job.work)();
  return 0;
}

/// All that the child needs, made beforehand.
struct ChildSetup {
  const Launch* launch;
  const Supervisor* supervisor;
  /// Readable once the process that started it has ended.
  Descriptor parent;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::vector<int> moved;
  CallFailure failure;
};

std::vector<char*> as_pointers(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

CallFailure arrange_descriptors(const std::vector<int>& wanted, std::vector<int>& moved) {
  const int count = static_cast<int>(wanted.size());
  for (std::size_t index = 0; index < wanted.size(); ++index) moved[index] = fcntl(wanted[index], F_DUPFD, count);
  for (int number = 0; number < count; ++number) {
    const auto index = static_cast<std::size_t>(number);
    if (wanted[index] < 0) {
      close(number);
    } else if (dup2(moved[index], number) < 0) {
      return CallFailure::of("pass a descriptor");
    }
  }
  return syscall(SYS_close_range, count, ~0U, 0) == 0 ? CallFailure() : CallFailure::of("close descriptors");
}

CallFailure drop_privileges() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> none{};
  const bool dropped = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none.data()) == 0;
  return dropped ? CallFailure() : CallFailure::of("drop privileges");
}

void restore_signals() {
  struct sigaction standard{};
  standard.sa_handler = SIG_DFL;
  // Past the library, since a sanitizer keeps a table of handlers in the memory that is shared.
  for (int number = 1; number < NSIG; ++number) syscall(SYS_rt_sigaction, number, &standard, nullptr, NSIG / 8);
  const sigset_t none{};
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

CallFailure prepare_child(ChildSetup& setup) {
  const Launch& launch = *setup.launch;
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || (launch.leads_session && setsid() < 0))
    return CallFailure::of("start a session");
  // If the parent is dead already, that signal never comes.
  if (pollfd parent{setup.parent.get(), POLLIN, 0}; poll(&parent, 1, 0) != 0) return {"outlive fauxlet", ESRCH};
  if (const CallFailure failure = arrange_descriptors(launch.descriptors, setup.moved); failure.action != nullptr)
    return failure;
  if (launch.terminal && ioctl(0, TIOCSCTTY, 0) != 0) return CallFailure::of("take the terminal");
  if (!launch.directory.empty() && chdir(launch.directory.c_str()) != 0) return CallFailure::of(kEnterDirectory);
  restore_signals();
  if (launch.confinement == Confinement::None) return {};
  umask(022);
  if (launch.confinement == Confinement::NoPrivileges) return drop_privileges();
  // Nobody can answer a held call yet, and filters let a mount without a source pass.
  const bool mounted = mount(nullptr, "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0;
  return mounted ? CallFailure() : CallFailure::of("mount /proc");
}

// Its frame is never left, so it must leave no marks for AddressSanitizer.
[[gnu::no_sanitize_address]] int become_child(void* argument) {
  ChildSetup& setup = *static_cast<ChildSetup*>(argument);
  setup.failure = prepare_child(setup);
  if (setup.failure.action != nullptr) return 1;
  setup.failure.number = setup.supervisor->enrol();
  if (setup.failure.number != 0) {
    setup.failure.action = "trace a process";
    return 1;
  }
  int number = ENOENT;
  for (std::size_t index = 0; index < setup.launch->candidates.size(); ++index) {
    execve(setup.launch->candidates[index].c_str(), setup.arguments.data(), setup.environment.data());
    if (errno != ENOENT && errno != ENOTDIR) number = errno;
  }
  setup.failure.action = kExecute;
  setup.failure.number = number;
  return 1;
}

}  // namespace

CallFailure CallFailure::of(const char* action) { return {action, errno}; }

Result<> run_helper(const std::vector<int>& namespaces, const std::function<CallFailure()>& work) {
  HelperJob job{&namespaces, &work, {"run a helper process", ECANCELED}};
  const auto stack = std::make_unique_for_overwrite<HelperStack>();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int pid = clone(run_helper_job, stack->top(), CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, &job);
  if (pid < 0) job.failure = CallFailure::of("start a helper process");
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (pid > 0) Supervisor().reap(pid);
  if (job.failure.action != nullptr) return system_error(job.failure.action, job.failure.number);
  return {};
}

Result<Spawned> spawn(Supervisor& supervisor, const Launch& launch) {
  Descriptor self(static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0)));
  ChildSetup setup{&launch,
                   &supervisor,
                   std::move(self),
                   as_pointers(launch.arguments),
                   as_pointers(launch.environment),
                   launch.descriptors,
                   {}};
  const auto stack = std::make_unique_for_overwrite<HelperStack>();
  Spawned child;
  // A PID namespace that is joined only holds children, so the helper makes one, as its own sibling.
  const Result<> helped = run_helper(launch.namespaces, [&] {
    if (launch.install_filter) child.listener = Descriptor(launch.install_filter());
    const int flags = CLONE_VM | CLONE_VFORK | CLONE_PARENT | CLONE_PIDFD;
    int handle = -1;
    child.pid = clone(become_child, stack->top(),
                      launch.confinement == Confinement::OwnProcesses ? flags | CLONE_NEWPID | CLONE_NEWNS : flags,
                      &setup, &handle);
    if (child.pid < 0) return CallFailure::of("start a process");
    child.handle = Descriptor(handle);
    return CallFailure();
  });
  if (!helped) return helped.error();
  if (setup.failure.action == nullptr) {
    const Result<> adopted = supervisor.adopt(child.pid);
    if (adopted) return child;
    kill(child.pid, SIGKILL);
    Supervisor().reap(child.pid);
    return adopted.error();
  }
  Supervisor().reap(child.pid);
  if (setup.failure.action == kEnterDirectory) return system_error("chdir " + launch.directory, setup.failure.number);
  if (setup.failure.action != kExecute) return system_error(setup.failure.action, setup.failure.number);
  const std::string action = "exec: " + quote(launch.arguments.front());
  if (setup.failure.number == ENOENT && !contains(launch.arguments.front(), "/"))
    return Error{action + ": executable file not found in $PATH"};
  return system_error(action, setup.failure.number);
}

}  // namespace fauxlet::wire
