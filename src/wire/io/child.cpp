#include "src/wire/io/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "fauxlet/core/text.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/stream.hpp"

namespace fauxlet::wire {

namespace {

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

  Result<> launch() {
    const Environment environment = options_.environment ? *options_.environment : current_environment();
    auto path = locate(options_.arguments.front(), environment);
    if (!path) return path.error();
    Launch launch{.candidates = {std::move(*path)},
                  .arguments = options_.arguments,
                  .directory = options_.directory,
                  .install_filter = options_.install_filter,
                  .leads_session = !options_.shares_terminal};
    for (const auto& [name, value] : environment) launch.environment.push_back(fmt::format("{}={}", name, value));

    std::vector<Descriptor> childs_ends;
    Outlets outlets;
    const auto descriptors = open_standard_streams(childs_ends, outlets);
    if (!descriptors) return descriptors.error();
    launch.descriptors.resize(static_cast<std::size_t>(descriptors->rbegin()->first) + 1, -1);
    for (const auto& [number, ours] : *descriptors) launch.descriptors[static_cast<std::size_t>(number)] = ours;

    auto child = spawn(reactor_.supervisor(), launch);
    if (!child) return child.error();
    listener_ = std::move(child->listener);
    process_.emplace(reactor_, child->pid, std::move(child->handle), [this](ChildExit exit) {
      input_.reset();
      if (options_.on_exit) std::exchange(options_.on_exit, nullptr)(exit);
    });
    process_->kill_group_on_exit();
    for (auto& [reader, sink] : outlets) process_->read(std::move(reader), std::move(sink));
    return {};
  }

  int pid() const override { return process_->pid(); }
  bool running() const override { return process_->running(); }
  Descriptor take_listener() override { return std::move(listener_); }
  void signal(int number) override {
    if (running()) ::kill(pid(), number);
  }
  void signal_group(int number) override { process_->kill(number); }
  void write(std::string_view bytes) override {
    if (input_) input_->write(bytes);
  }
  void end_input() override {
    if (input_) input_->end();
  }

 private:
  using Outlets = std::vector<std::pair<Descriptor, ChildProcess::Sink>>;

  Result<std::map<int, int>> open_standard_streams(std::vector<Descriptor>& childs_ends, Outlets& outlets) {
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
      ChildProcess::Sink& sink = number == STDOUT_FILENO ? options_.on_output : options_.on_errors;
      if (!sink) continue;
      auto pipe = make_pipe();
      if (!pipe) return pipe.error();
      descriptors.emplace(number, childs_ends.emplace_back(std::move(pipe->writer)).get());
      outlets.emplace_back(std::move(pipe->reader), std::move(sink));
    }
    descriptors.emplace(STDIN_FILENO, null);
    descriptors.emplace(STDOUT_FILENO, null);
    descriptors.emplace(STDERR_FILENO, descriptors.at(STDOUT_FILENO));
    return descriptors;
  }

  Reactor& reactor_;
  ChildOptions options_;
  std::optional<Stream> input_;
  Descriptor listener_;
  std::optional<ChildProcess> process_;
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
