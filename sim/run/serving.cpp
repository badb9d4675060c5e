#include "sim/run/serving.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>

#include "reports/safe_text.hpp"
#include "sim/live/event_expiry.hpp"
#include "sim/live/real_world.hpp"
#include "sim/live/user_command.hpp"
#include "sim/trace/secret_values.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::size_t kMostErrorsKept = 50;
constexpr std::size_t kMostEvents = 20'000;
/// timeout(1) sends its signal twice, which is not a user's second one.
constexpr Duration kEchoTime = 500ms;

/// Never throws: the cluster goes on when nobody reads this any more.
void say(const std::string& line) { static_cast<void>(std::fputs((reports::printable(line) + "\n").c_str(), stderr)); }

bool owns_terminal() { return ::isatty(STDIN_FILENO) != 0 && ::tcgetpgrp(STDIN_FILENO) == ::getpgrp(); }

/// As under nohup.
bool is_ignored(int signal) {
  struct sigaction action{};
  return ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

class Serving {
 public:
  Serving(Runner& runner, const ServingOptions& options)
      : runner_(runner), options_(options), real_world_(runner.real_world()) {}
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;
  ~Serving() {
    runner_.monitor().tell(nullptr);
    runner_.findings().tell(nullptr);
    if (published_) remove_kubeconfig(options_.kubeconfig, *published_);
  }

  ServingOutcome run() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      if (!is_ignored(number))
        signals_.push_back(real_world_.reactor().on_signal(number, [this, number] { hear(number); }));
    }
    if (options_.stop_asked()) throw reports::Failure{.code = std::string(kInterruptedCode)};
    runner_.findings().tell([this](const Finding& finding) { tell(finding); });
    runner_.monitor().tell([this](const std::string& breach) { tell_error(breach); });
    // An expectation may be about any call of the past.
    if (runner_.scenario().always.empty()) runner_.cluster().world().forget_the_past();
    runner_.cluster().world().executor().spawn(expire_events(runner_.cluster().world(), kMostEvents));

    publish();
    if (!options_.command.empty()) start_command();
    while (!done_) runner_.serve_turn();
    runner_.findings().on_end();
    options_.save();
    return outcome_;
  }

 private:
  void publish() {
    const Result<Access> access = real_world_.access();
    if (!access) throw InputError{{}, access.error().message};
    if (options_.kubeconfig.empty()) return;
    const Result<> written = write_kubeconfig(options_.kubeconfig, *access);
    if (!written) throw InputError{{options_.kubeconfig}, written.error().message};
    published_ = *access;
    if (!options_.command.empty()) return;
    const ClusterSpec& cluster = runner_.scenario().cluster;
    say(fmt::format("serving Kubernetes 1.{} with {} node{} at {}; its kubeconfig is {}",
                    cluster.features.minor_version(), cluster.nodes.size(), cluster.nodes.size() == 1 ? "" : "s",
                    access->server, options_.kubeconfig));
  }

  void start_command() {
    wire::ChildOptions child{.arguments = options_.command, .shares_terminal = shares_terminal_};
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) child.descriptors[stream] = stream;
    child.on_exit = [this](wire::ChildExit exit) {
      outcome_.command_code = exit.code;
      done_ = true;
    };
    Result<UserCommand> started = UserCommand::start(real_world_, std::move(child), options_.kubeconfig);
    if (!started) throw InputError{{}, started.error().message};
    command_ = *std::move(started);
  }

  /// A command keeps its cluster while it cleans up, until a second signal.
  void hear(int signal) {
    // A terminal tells the command of Ctrl-C by itself.
    if (command_ && shares_terminal_ && signal == SIGINT) return;
    if (!command_) {
      done_ = true;
    } else if (!signalled_) {
      signalled_ = std::chrono::steady_clock::now();
      command_->child().signal_group(signal);
    } else if (std::chrono::steady_clock::now() - *signalled_ > kEchoTime) {
      command_->child().signal_group(SIGKILL);
    }
  }

  void tell(const Finding& finding) {
    const reports::Failure failure = failure_for(finding, {});
    // A finding may quote a program's log.
    SecretValues secrets;
    for (const kube::Object& secret : runner_.cluster().objects().peek_all(kube::kSecrets)) secrets.add(secret.json());
    if (finding.kind->weight == fakes::FindingKind::Weight::Note && !options_.strict)
      return say("fauxlet: note: " + secrets.hidden_in(failure.message));
    tell_error(secrets.hidden_in(failure.message));
    for (const std::string& detail : failure.details) say("  " + secrets.hidden_in(detail));
  }

  void tell_error(const std::string& message) {
    if (outcome_.errors.size() < kMostErrorsKept) outcome_.errors.push_back(message);
    say("fauxlet: error: " + message);
  }

  Runner& runner_;
  const ServingOptions& options_;
  RealWorld& real_world_;
  bool shares_terminal_ = owns_terminal();
  std::vector<wire::Handle> signals_;
  std::optional<Access> published_;
  std::optional<UserCommand> command_;
  std::optional<std::chrono::steady_clock::time_point> signalled_;
  bool done_ = false;
  ServingOutcome outcome_;
};

}  // namespace

ServingOutcome serve(Runner& runner, const ServingOptions& options) { return Serving(runner, options).run(); }

}  // namespace fauxlet::sim
