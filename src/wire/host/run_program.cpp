#include "src/wire/host/run_program.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <utility>

#include "src/wire/host/real_commands.hpp"
#include "src/wire/io/real_files.hpp"
#include "src/wire/io/wall_executor.hpp"
#include "src/wire/kube/api_client.hpp"

namespace fauxlet::wire {

namespace {

constexpr int kInterrupted = 128 + SIGINT;

class NoLinks final : public plugin::Links {
 public:
  Result<Subscription> serve(std::string_view /*socket*/, plugin::Services /*services*/) override { return refusal(); }
  Task<plugin::RpcResult<>> register_device_plugin(std::string /*socket*/,
                                                   plugin::RegisterRequest /*request*/) override {
    co_return plugin::RpcError{plugin::RpcCode::Unimplemented, refusal().message};
  }
  Task<Error> run_nri(std::string /*socket*/, plugin::NriIdentity /*identity*/,
                      plugin::NriPlugin& /*plugin*/) override {
    co_return refusal();
  }

 private:
  static Error refusal() { return Error{"this program was started without plugin links"}; }
};

class NoApi final : public kube::Client {
 public:
  explicit NoApi(Executor& executor) : executor_(executor) {}

  Task<kube::ApiResult<kube::Response>> send(kube::Request /*request*/) override { co_return refusal(); }
  Task<kube::ApiResult<kube::Discovery>> discover() override { co_return refusal(); }
  Subscription watch(kube::Request /*request*/, kube::WatchHandler handler) override {
    return executor_.after(0s, Wait::Transit, [handler = std::move(handler)] {
      handler({kube::WatchEvent::Type::Error, kube::Object(refusal().to_status())});
    });
  }

 private:
  static kube::ApiError refusal() { return {.message = "this program was started without an API server"}; }

  Executor& executor_;
};

void write_to_standard_error(const std::string& line) { static_cast<void>(std::fputs((line + "\n").c_str(), stderr)); }

void write_log_line(const std::string& line) {
  write_to_standard_error(format_micro_time(std::chrono::system_clock::now()) + " " + line);
}

std::string own_hostname() {
  utsname names{};
  ::uname(&names);
  return static_cast<const char*>(names.nodename);
}

Result<std::unique_ptr<kube::Client>> open_api(Reactor& reactor, Executor& executor, RealProgram& real) {
  if (!real.uses_api) return std::make_unique<NoApi>(executor);
  const auto kubeconfig = take_option(real.args, "--kubeconfig", "");
  if (!kubeconfig) return kubeconfig.error();
  const auto context = take_option(real.args, "--context", "");
  if (!context) return context.error();
  auto access = find_api_access(RealFiles(), current_environment(), *kubeconfig, *context);
  if (!access) return access.error();
  return make_api_client(reactor, executor, std::move(*access), real.name);
}

}  // namespace

int run_program(RealProgram real) {
  Reactor reactor;
  WallExecutor executor(reactor, write_log_line);
  Latch stopping(executor);
  const Handle terminated = reactor.on_signal(SIGTERM, [&] { stopping.open(); });
  const Handle interrupted = reactor.on_signal(SIGINT, [&] {
    if (stopping.is_open()) executor.stop();
    stopping.open();
  });

  const auto api = open_api(reactor, executor, real);
  if (!api) return refuse_usage(api.error());
  const std::unique_ptr<plugin::Links> links = real.links ? real.links(reactor, executor) : std::make_unique<NoLinks>();
  RealFiles files;
  RealPorts ports(reactor, executor, std::move(real.ports));
  RealCommands commands(reactor, executor);
  Process process{.executor = executor,
                  .api = **api,
                  .links = *links,
                  .files = files,
                  .ports = ports,
                  .commands = commands,
                  .stopping = stopping,
                  .command = std::move(real.command),
                  .args = std::move(real.args),
                  .env = current_environment(),
                  .hostname = own_hostname()};
  try {
    return executor.run_to_end(real.program(process)).value_or(kInterrupted);
  } catch (const std::exception& error) {
    write_log_line(fmt::format("crashed: {}", error.what()));
    return 1;
  }
}

Result<std::string> take_option(std::vector<std::string>& args, std::string_view name, std::string_view fallback) {
  std::string value(fallback);
  const std::string joined = fmt::format("{}=", name);
  for (auto at = args.begin(); at != args.end();) {
    if (at->starts_with(joined)) {
      value = at->substr(joined.size());
      at = args.erase(at);
    } else if (*at == name) {
      if (at + 1 == args.end() || at[1].starts_with("--")) return Error{fmt::format("{} needs a value", name)};
      value = at[1];
      at = args.erase(at, at + 2);
    } else {
      ++at;
    }
  }
  return value;
}

int print_text(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  return written ? 0 : refuse_usage(system_error("write to standard output"));
}

int refuse_usage(const Error& error) {
  write_to_standard_error("error: " + error.message);
  return kUsageError;
}

}  // namespace fauxlet::wire
