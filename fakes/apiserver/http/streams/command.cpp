#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "fakes/apiserver/http/containers.hpp"
#include "fakes/apiserver/http/streams/upgrade.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/http/spdy.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

namespace spdy = wire::http::spdy;

/// Over a WebSocket it is the first byte of each message. Over SPDY each has a stream, of the type at its index below.
enum class Channel : std::uint8_t { Input, Output, ErrorOutput, Status, Resize, Close = 255 };
constexpr std::array<std::string_view, 5> kStreamTypes{"stdin", "stdout", "stderr", "error", "resize"};

Json exit_status(int code) {
  if (code == 0) return Json::map({{"metadata", Json::map()}, {"status", "Success"}});
  const Json cause = Json::map({{"reason", "ExitCode"}, {"message", std::to_string(code)}});
  return Json::map({{"metadata", Json::map()},
                    {"status", "Failure"},
                    {"reason", "NonZeroExitCode"},
                    {"message", fmt::format("command terminated with non-zero exit code: {}", code)},
                    {"details", Json::map({{"causes", Json::list({cause})}})}});
}

std::set<Channel> channels_asked_for(const Visit& visit) {
  std::set<Channel> channels{Channel::Status};
  if (visit.flag("stdin")) channels.insert(Channel::Input);
  if (visit.flag("stdout")) channels.insert(Channel::Output);
  if (visit.flag("stderr") && !visit.flag("tty")) channels.insert(Channel::ErrorOutput);
  if (visit.flag("tty")) channels.insert(Channel::Resize);
  return channels;
}

/// Joins a client's connection to a command. The connection's handlers own it.
class CommandStreams {
 public:
  using Start = std::function<Result<std::unique_ptr<ExecSession>>(ExecRequest)>;

  static void serve(const Visit& visit, const Upgrade& upgrade, Start start) {
    const auto self = std::make_shared<CommandStreams>(visit, std::move(start));
    if (!upgrade.websocket) self->speak_spdy();
    upgrade.accept(*visit.exchange, {[self](std::string_view bytes) { self->receive(bytes); }});
    visit.exchange->on_drained([self] {
      if (self->session_) self->session_->hold_output(false);
    });
    if (!upgrade.websocket) return;
    // An empty message tells the client that the streams are ready.
    self->send(*self->wanted_.upper_bound(Channel::Input), "");
    self->begin();
  }

  CommandStreams(const Visit& visit, Start start)
      : exchange_(visit.exchange),
        command_(visit.query().all("command")),
        wanted_(channels_asked_for(visit)),
        start_(std::move(start)) {}

 private:
  void speak_spdy() {
    const auto on_stream = [this](spdy::StreamId stream, const wire::http::Headers& headers) {
      const auto channel =
          static_cast<Channel>(std::ranges::find(kStreamTypes, headers.get("streamType")) - kStreamTypes.begin());
      if (wanted_.contains(channel) && streams_.emplace(channel, stream).second && streams_.size() == wanted_.size())
        begin();
    };
    const auto on_data = [this](spdy::StreamId stream, std::string_view bytes) {
      for (const auto& [channel, id] : streams_) {
        if (id == stream) take(channel, bytes);
      }
    };
    const auto on_end = [this](spdy::StreamId stream, bool /*reset*/) {
      const auto input = streams_.find(Channel::Input);
      if (session_ && input != streams_.end() && input->second == stream) session_->close_input();
    };
    spdy_.emplace(spdy::Session::Handlers{[this](std::string_view bytes) { exchange_->write(bytes); }, on_stream,
                                          on_data, on_end});
  }

  void begin() {
    auto started = start_({.command = command_,
                           .wants_input = wanted_.contains(Channel::Input),
                           .tty = wanted_.contains(Channel::Resize),
                           .on_output = [this](std::string_view bytes) { send(Channel::Output, bytes); },
                           .on_error_output = [this](std::string_view bytes) { send(Channel::ErrorOutput, bytes); },
                           .on_exit = [this](int code) { finish(exit_status(code)); },
                           .on_input_taken = [this] { exchange_->hold_input(false); }});
    // The failure goes into the stream, since a refused upgrade makes kubectl try SPDY and report that instead.
    if (!started) return finish(refusal::internal(started.error().message).to_status());
    session_ = *std::move(started);
  }

  void receive(std::string_view bytes) {
    if (spdy_) {
      if (!spdy_->receive(bytes)) exchange_->abort();
    } else if (!bytes.empty()) {
      take(static_cast<Channel>(bytes.front()), bytes.substr(1));
    }
  }

  void take(Channel channel, std::string_view bytes) {
    if (!session_) return;
    if (channel == Channel::Input && wanted_.contains(channel)) {
      if (session_->write_input(bytes) > kMostWaitingBytes) exchange_->hold_input(true);
    } else if (channel == Channel::Close && bytes.starts_with(static_cast<char>(Channel::Input))) {
      session_->close_input();
    } else if (channel == Channel::Resize) {
      for (const std::string& line : split(bytes, '\n')) {
        if (const Result<Json> size = parse_json(line))
          session_->resize(static_cast<int>((*size)["Width"].integer()), static_cast<int>((*size)["Height"].integer()));
      }
    }
  }

  void send(Channel channel, std::string_view bytes) {
    if (!wanted_.contains(channel)) return;
    if (spdy_) {
      spdy_->write(streams_.at(channel), bytes);
    } else {
      exchange_->write(std::string(1, static_cast<char>(channel)).append(bytes));
    }
    if (session_ && exchange_->unsent() > kMostWaitingBytes) session_->hold_output(true);
  }

  void finish(const Json& status) {
    send(Channel::Status, status.dump());
    for (const auto& [channel, stream] : streams_) {
      if (spdy_) spdy_->finish(stream);
    }
    exchange_->end();
  }

  std::shared_ptr<wire::http::Exchange> exchange_;
  std::vector<std::string> command_;
  std::set<Channel> wanted_;
  Start start_;
  std::optional<spdy::Session> spdy_;
  std::map<Channel, spdy::StreamId> streams_;
  std::unique_ptr<ExecSession> session_;
};

kube::ApiResult<> serve_command(Visit& visit, const ChosenContainer& container, const Nodes::Command& run) {
  if (auto assigned = check_assigned(container.pod); !assigned) return assigned;
  const auto upgrade = Upgrade::negotiate(visit, {"v5.channel.k8s.io", "v4.channel.k8s.io"}, {"v4.channel.k8s.io"});
  if (!upgrade) return upgrade.error();
  if (!visit.flag("stdin") && !visit.flag("stdout") && !visit.flag("stderr"))
    return refusal::bad_request("you must specify at least 1 of stdin, stdout, stderr");
  if (!run) return refusal::not_modelled(visit.front.backend.platform, "pods/exec and pods/attach");
  CommandStreams::serve(visit, *upgrade, [container, run](ExecRequest request) -> Result<std::unique_ptr<ExecSession>> {
    const Json& status = container.status();
    if (!status["state"].has("running")) return Error{fmt::format("container not found ({})", quote(container.name))};
    return run(container.address(status["containerID"]), std::move(request));
  });
  return {};
}

}  // namespace

kube::ApiResult<> serve_exec(Visit& visit, const ChosenContainer& container) {
  if (!visit.query().has("command")) return refusal::bad_request("you must specify at least 1 command");
  return serve_command(visit, container, visit.front.nodes.exec);
}

kube::ApiResult<> serve_attach(Visit& visit, const ChosenContainer& container) {
  return serve_command(visit, container, visit.front.nodes.attach);
}

}  // namespace fauxlet::fakes::apiserver::http
