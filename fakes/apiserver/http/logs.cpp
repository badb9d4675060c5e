#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "fakes/apiserver/field_errors.hpp"
#include "fakes/apiserver/http/containers.hpp"
#include "fakes/apiserver/http/options.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

struct LogOptions {
  Time since = Time::min();
  std::size_t tail_lines = SIZE_MAX;
  std::size_t limit_bytes = SIZE_MAX;
  bool timestamps = false;
};

kube::ApiResult<LogOptions> read_log_options(const Visit& visit, const std::string& pod) {
  LogOptions options{.timestamps = visit.flag("timestamps")};
  FieldErrors errors;
  for (const auto& [name, least] :
       {std::pair<std::string_view, int>("tailLines", 0), {"limitBytes", 1}, {"sinceSeconds", 1}}) {
    const auto given = integer_option(visit, name);
    if (!given) return given.error();
    const std::optional<std::int64_t> number = *given;
    if (!number) continue;
    if (*number < least) {
      errors.invalid(FieldPath(name), *number,
                     least == 0 ? "must be greater than or equal to 0" : "must be greater than 0");
    } else if (name == "sinceSeconds") {
      options.since = visit.front.executor().now() - from_seconds(*number);
    } else {
      (name == "tailLines" ? options.tail_lines : options.limit_bytes) = static_cast<std::size_t>(*number);
    }
  }
  if (const std::string_view text = visit.query().get("sinceTime"); !text.empty()) {
    const std::optional<Time> since = parse_time(text);
    if (!since) return refusal::bad_request("the parameter sinceTime must be an RFC 3339 time, not " + quote(text));
    options.since = *since;
    if (visit.query().has("sinceSeconds")) {
      errors.forbidden(FieldPath("[]"), "at most one of `sinceTime` or `sinceSeconds` may be specified");
    }
  }
  if (!errors.empty()) return errors.to_api_error("", "PodLogOptions", pod);
  return options;
}

/// The `containerID` of the run whose log is meant.
kube::ApiResult<Json> logged_run(const ChosenContainer& container, bool previous) {
  const Json& status = container.status();
  const Json& earlier = status["lastState"]["terminated"]["containerID"];
  const std::string subject = fmt::format("container {} in pod {}", quote(container.name), quote(container.pod.name()));
  if (status.is_null()) return refusal::bad_request(subject + " is not available");
  if (previous && earlier.empty())
    return refusal::bad_request(fmt::format("previous terminated {} not found", subject));
  const Json& waiting = status["state"]["waiting"];
  if (!previous && waiting.is_null()) return status["containerID"];
  if (!earlier.empty()) return earlier;
  const std::string& reason = waiting["reason"].str();
  return refusal::bad_request(fmt::format("{} is waiting to start: {}", subject,
                                          reason == "ErrImagePull"       ? "image can't be pulled"
                                          : reason == "ImagePullBackOff" ? "trying and failing to pull image"
                                                                         : reason));
}

/// Holds back the lines so far, of which only the last may be wanted, and then passes lines on as they come.
class LogStream {
 public:
  LogStream(std::shared_ptr<wire::http::Exchange> exchange, LogOptions options)
      : exchange_(std::move(exchange)), options_(options) {}

  void add(Time written, std::string_view line) {
    if (written < options_.since) return;
    std::string text = options_.timestamps ? replace_all(format_micro_time(written), "Z", "000Z ") : "";
    text.append(line).append("\n");
    if (begun_) return write(text);
    backlog_.push_back(std::move(text));
    if (backlog_.size() > options_.tail_lines) backlog_.pop_front();
  }

  void begin(Subscription following) {
    begun_ = true;
    following_ = std::move(following);
    write(join(std::exchange(backlog_, {}), ""));
    if (!following_.active()) end();
  }

  void end() {
    following_.cancel();
    if (begun_) exchange_->end();
  }

 private:
  void write(std::string_view text) {
    text = text.substr(0, options_.limit_bytes);
    exchange_->write(text);
    options_.limit_bytes -= text.size();
    if (options_.limit_bytes == 0) end();
  }

  std::shared_ptr<wire::http::Exchange> exchange_;
  LogOptions options_;
  std::deque<std::string> backlog_;
  bool begun_ = false;
  Subscription following_;
};

}  // namespace

kube::ApiResult<> serve_logs(Visit& visit, const ChosenContainer& container) {
  const kube::ApiResult<LogOptions> options = read_log_options(visit, container.pod.name());
  if (!options) return options.error();
  if (container.pod.node_name().empty()) {
    visit.reply(204, "text/plain", "");
    return {};
  }
  const kube::ApiResult<Json> run = logged_run(container, visit.flag("previous"));
  if (!run) return run.error();
  if (!visit.front.nodes.logs) return refusal::not_modelled(visit.front.backend.platform, "pods/log");

  const auto stream = std::make_shared<LogStream>(visit.exchange, *options);
  const std::weak_ptr<LogStream> weak = stream;
  LogReader reader{.on_line =
                       [weak](Time written, std::string_view line) {
                         if (const auto open = weak.lock()) open->add(written, line);
                       },
                   .on_end =
                       [weak] {
                         if (const auto open = weak.lock()) open->end();
                       }};
  Result<Subscription> following =
      visit.front.nodes.logs(container.address(*run), visit.flag("follow"), std::move(reader));
  if (!following) return refusal::bad_request(following.error().message);
  visit.exchange->begin(200, visit.reply_headers("text/plain"));
  visit.exchange->on_closed([stream] {});
  stream->begin(*std::move(following));
  return {};
}

}  // namespace fauxlet::fakes::apiserver::http
