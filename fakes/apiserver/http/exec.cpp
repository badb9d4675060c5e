#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/containers.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

/// The first byte of each message.
enum class ExecChannel : std::uint8_t { Input = 0, Output = 1, ErrorOutput = 2, Status = 3, Close = 255 };

void send_on(wire::http::Exchange& exchange, ExecChannel channel, std::string_view bytes) {
  exchange.write(std::string(1, static_cast<char>(channel)).append(bytes));
}

Json exit_status(int code) {
  if (code == 0) return Json::map({{"metadata", Json::map()}, {"status", "Success"}});
  const Json cause = Json::map({{"reason", "ExitCode"}, {"message", std::to_string(code)}});
  return Json::map({{"metadata", Json::map()},
                    {"status", "Failure"},
                    {"reason", "NonZeroExitCode"},
                    {"message", fmt::format("command terminated with non-zero exit code: {}", code)},
                    {"details", Json::map({{"causes", Json::list({cause})}})}});
}

void take_exec_message(ExecSession& session, std::string_view message) {
  if (message.empty()) return;
  const auto channel = static_cast<ExecChannel>(message.front());
  message.remove_prefix(1);
  if (channel == ExecChannel::Input) session.write_input(message);
  if (channel == ExecChannel::Close && message.starts_with(static_cast<char>(ExecChannel::Input)))
    session.close_input();
}

ExecRequest exec_request(const Visit& visit) {
  const auto sink = [&](std::string_view option, ExecChannel channel) {
    return [exchange = visit.exchange, channel, wanted = visit.flag(option)](std::string_view bytes) {
      if (wanted) send_on(*exchange, channel, bytes);
    };
  };
  const bool tty = visit.flag("tty");
  return {.command = visit.query().all("command"),
          .wants_input = visit.flag("stdin"),
          .tty = tty,
          .on_output = sink("stdout", ExecChannel::Output),
          .on_error_output = tty ? sink("stdout", ExecChannel::Output) : sink("stderr", ExecChannel::ErrorOutput),
          .on_exit = [exchange = visit.exchange](int code) {
            send_on(*exchange, ExecChannel::Status, exit_status(code).dump());
            exchange->end();
          }};
}

}  // namespace

kube::ApiResult<> serve_exec(Visit& visit, const ChosenContainer& container) {
  Platform& platform = visit.front.backend.platform;
  if (container.pod.node_name().empty()) {
    return refusal::bad_request(fmt::format("pod {} does not have a host assigned", container.pod.name()));
  }
  if (!visit.query().has("command")) return refusal::bad_request("you must specify at least 1 command");
  if (visit.header("Upgrade").empty()) return refusal::bad_request("Upgrade request required");
  const std::vector<std::string> offered = visit.http().headers.items("Sec-WebSocket-Protocol");
  const auto protocol = std::ranges::find_if(
      offered, [](const std::string& name) { return name == "v5.channel.k8s.io" || name == "v4.channel.k8s.io"; });
  if (!visit.exchange->wants_websocket() || protocol == offered.end()) {
    return refusal::not_modelled(platform, "pods/exec other than over a WebSocket with v4 or v5.channel.k8s.io");
  }
  if (!visit.front.nodes.exec) return refusal::not_modelled(platform, "pods/exec");

  const Json& status = container.status();
  Result<std::unique_ptr<ExecSession>> started = Error{fmt::format("container not found ({})", quote(container.name))};
  if (status["state"].has("running")) {
    started = visit.front.nodes.exec(container.address(status["containerID"]), exec_request(visit));
  }
  // Told inside the stream, since a refused upgrade makes kubectl try SPDY and report that instead.
  if (!started) {
    visit.exchange->accept_websocket(*protocol, {});
    send_on(*visit.exchange, ExecChannel::Status, refusal::internal(started.error().message).to_status().dump());
    visit.exchange->end();
    return {};
  }
  const std::shared_ptr<ExecSession> session = *std::move(started);
  visit.exchange->accept_websocket(*protocol,
                                   {[session](std::string_view message) { take_exec_message(*session, message); }});
  // An empty message tells the client that the streams are ready.
  send_on(*visit.exchange, ExecChannel::Output, "");
  return {};
}

}  // namespace fauxlet::fakes::apiserver::http
