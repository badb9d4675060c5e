#include "src/wire/io/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "fauxlet/core/text.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/stream.hpp"

namespace fauxlet::wire {

namespace {

/// All that the forked child needs, made beforehand: with other threads about, it may not allocate.
struct Launch {
  std::string path;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  /// Its number, and ours.
  std::vector<std::pair<int, int>> descriptors;
  const Supervisor* supervisor = nullptr;
  pid_t parent = ::getpid();
};

enum class LaunchStage : std::uint8_t { Prepare, Directory, Execute };

struct LaunchFailure {
  LaunchStage stage;
  int number;
};

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Moves everything out of the way first, since a source may have the number of another's target.
bool arrange_descriptors(Launch& launch, int& report) {
  const int above = launch.descriptors.back().first + 1;
  report = ::fcntl(report, F_DUPFD_CLOEXEC, above);
  for (auto& [target, source] : launch.descriptors) source = ::fcntl(source, F_DUPFD_CLOEXEC, above);
  if (::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC) != 0) {
    for (int number = 3; number < 4096; ++number) ::fcntl(number, F_SETFD, FD_CLOEXEC);
  }
  return std::ranges::all_of(launch.descriptors, [](const auto& pair) { return ::dup2(pair.second, pair.first) >= 0; });
}

LaunchFailure become(Launch& launch, const ChildOptions& options, int& report) {
  for (int number = 1; number < NSIG; ++number) static_cast<void>(std::signal(number, SIG_DFL));
  if (!options.shares_terminal) ::setsid();
  sigset_t none;
  sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  if (const int failure = options.before_exec ? options.before_exec() : 0; failure != 0) {
    return {LaunchStage::Prepare, failure};
  }
  // After the hook, because joining a user namespace clears it.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != launch.parent) return {LaunchStage::Prepare, ESRCH};
  if (!arrange_descriptors(launch, report)) return {LaunchStage::Prepare, errno};
  if (!options.directory.empty() && ::chdir(options.directory.c_str()) != 0) return {LaunchStage::Directory, errno};
  if (const int failure = launch.supervisor->enrol(); failure != 0) return {LaunchStage::Prepare, failure};
  ::execve(launch.path.c_str(), launch.arguments.data(), launch.environment.data());
  return {LaunchStage::Execute, errno};
}

ChildExit reap(Supervisor& supervisor, pid_t pid) {
  const int status = supervisor.reap(pid);
  if (WIFSIGNALED(status)) return {.code = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
  return {.code = WEXITSTATUS(status)};
}

Result<pid_t> fork_and_exec(Launch& launch, const ChildOptions& options) {
  auto report = make_pipe();
  if (!report) return report.error();
  // Until the child has reset them, our handlers would report its signals as ours.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = ::fork();
  if (pid == 0) {
    int writer = report->writer.get();
    const LaunchFailure failure = become(launch, options, writer);
    ::_exit(::write(writer, &failure, sizeof(failure)) < 0 ? 126 : 127);
  }
  const int fork_failure = errno;
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (pid < 0) return system_error("fork", fork_failure);

  report->writer.close();
  LaunchFailure failure{};
  if (TEMP_FAILURE_RETRY(::read(report->reader.get(), &failure, sizeof(failure))) <= 0) return pid;
  Supervisor().reap(pid);
  if (failure.stage == LaunchStage::Directory) return system_error("chdir " + options.directory, failure.number);
  return system_error((failure.stage == LaunchStage::Execute ? "fork/exec " : "prepare ") + launch.path,
                      failure.number);
}

Result<std::string> locate(const std::string& name, const Environment& environment) {
  if (contains(name, "/")) return name;
  for (const Environment& searched : {environment, current_environment()}) {
    const auto search_path = searched.find("PATH");
    if (search_path == searched.end()) continue;
    if (auto found = find_executable(name, search_path->second)) return std::move(*found);
  }
  return Error{fmt::format("exec: {}: executable file not found in $PATH", quote(name))};
}

class RunningChild final : public Child {
 public:
  RunningChild(Reactor& reactor, ChildOptions options) : reactor_(reactor), options_(std::move(options)) {}
  RunningChild(const RunningChild&) = delete;
  RunningChild& operator=(const RunningChild&) = delete;
  ~RunningChild() override {
    *alive_ = false;
    if (running_) finish();
  }

  Result<> launch() {
    const Environment environment = options_.environment ? *options_.environment : current_environment();
    auto path = locate(options_.arguments.front(), environment);
    if (!path) return path.error();
    std::vector<std::string> variables;
    for (const auto& [name, value] : environment) variables.push_back(fmt::format("{}={}", name, value));

    std::vector<Descriptor> childs_ends;
    const auto descriptors = open_standard_streams(childs_ends);
    if (!descriptors) return descriptors.error();
    Launch launch{.path = std::move(*path),
                  .arguments = null_terminated(options_.arguments),
                  .environment = null_terminated(variables),
                  .descriptors = {descriptors->begin(), descriptors->end()},
                  .supervisor = &reactor_.supervisor()};
    const auto pid = fork_and_exec(launch, options_);
    if (!pid) return pid.error();
    pid_ = *pid;
    running_ = true;

    exit_ = Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0)));
    if (!exit_) return system_error("pidfd_open");
    exit_wait_ = reactor_.on_readable(exit_.get(), [this] { report_exit(); });
    return reactor_.supervisor().adopt(pid_);
  }

  int pid() const override { return pid_; }
  bool running() const override { return running_; }
  void signal(int number) override {
    if (running_) ::kill(pid_, number);
  }
  void signal_group(int number) override {
    if (running_) ::kill(options_.shares_terminal ? pid_ : -pid_, number);
  }
  void write(std::string_view bytes) override {
    if (input_) input_->write(bytes);
  }
  void end_input() override {
    if (input_) input_->end();
  }

 private:
  using Listener = std::function<void(std::string_view)>;

  struct Outlet {
    Descriptor reader;
    /// Shared with a call under way, which may destroy the child.
    std::shared_ptr<Listener> listener;
    Handle wait;
  };

  Result<std::map<int, int>> open_standard_streams(std::vector<Descriptor>& childs_ends) {
    std::map<int, int> descriptors = options_.descriptors;
    const int null = childs_ends.emplace_back(::open("/dev/null", O_RDWR | O_CLOEXEC)).get();
    if (null < 0) return system_error("open /dev/null");
    if (options_.piped_input) {
      auto pipe = make_pipe();
      if (!pipe) return pipe.error();
      descriptors.emplace(STDIN_FILENO, childs_ends.emplace_back(std::move(pipe->reader)).get());
      input_.emplace(reactor_, std::move(pipe->writer), Stream::Handlers{});
    }
    for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
      Listener& listener = number == STDOUT_FILENO ? options_.on_output : options_.on_errors;
      if (!listener) continue;
      auto pipe = make_pipe();
      if (!pipe) return pipe.error();
      descriptors.emplace(number, childs_ends.emplace_back(std::move(pipe->writer)).get());
      Outlet& outlet = number == STDOUT_FILENO ? output_ : errors_;
      outlet.reader = std::move(pipe->reader);
      outlet.listener = std::make_shared<Listener>(std::move(listener));
      outlet.wait = reactor_.on_readable(outlet.reader.get(), [&outlet] { pass_on(outlet); });
    }
    descriptors.emplace(STDIN_FILENO, null);
    descriptors.emplace(STDOUT_FILENO, null);
    descriptors.emplace(STDERR_FILENO, descriptors.at(STDOUT_FILENO));
    return descriptors;
  }

  /// All that the pipe holds now.
  static void pass_on(Outlet& outlet) {
    if (!outlet.wait) return;
    int waiting = 0;
    ::ioctl(outlet.reader.get(), FIONREAD, &waiting);
    std::string bytes(static_cast<std::size_t>(std::max(waiting, 1)), '\0');
    const ssize_t count = ::read(outlet.reader.get(), bytes.data(), bytes.size());
    if (count == 0) outlet.wait.reset();
    if (count <= 0) return;
    bytes.resize(static_cast<std::size_t>(count));
    const auto listener = outlet.listener;
    (*listener)(bytes);
  }

  /// Until it is reaped its number is ours, so the kill cannot hit a stranger.
  ChildExit finish() {
    signal_group(SIGKILL);
    running_ = false;
    return reap(reactor_.supervisor(), pid_);
  }

  void report_exit() {
    exit_wait_.reset();
    input_.reset();
    const ChildExit exit = finish();
    const auto alive = alive_;
    for (Outlet* outlet : {&output_, &errors_}) {
      pass_on(*outlet);
      if (!*alive) return;
      outlet->wait.reset();
      outlet->reader.close();
    }
    if (options_.on_exit) std::exchange(options_.on_exit, nullptr)(exit);
  }

  Reactor& reactor_;
  ChildOptions options_;
  pid_t pid_ = 0;
  bool running_ = false;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
  std::optional<Stream> input_;
  Outlet output_;
  Outlet errors_;
  Descriptor exit_;
  Handle exit_wait_;
};

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    if (equals != std::string_view::npos) environment.emplace(variable.substr(0, equals), variable.substr(equals + 1));
  }
  return environment;
}

std::optional<std::string> find_executable(std::string_view name, std::string_view search_path) {
  const auto executable = [](const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && ::access(path.c_str(), X_OK) == 0;
  };
  if (contains(name, "/")) return executable(std::string(name)) ? std::optional<std::string>(name) : std::nullopt;
  for (const std::string& directory : split(search_path, ':')) {
    std::string path = fmt::format("{}/{}", directory, name);
    if (!directory.empty() && executable(path)) return path;
  }
  return std::nullopt;
}

Result<std::unique_ptr<Child>> Child::start(Reactor& reactor, ChildOptions options) {
  if (options.arguments.empty()) return Error{"exec: no command"};
  auto child = std::make_unique<RunningChild>(reactor, std::move(options));
  if (const auto launched = child->launch(); !launched) return launched.error();
  return std::unique_ptr<Child>(std::move(child));
}

}  // namespace fauxlet::wire
