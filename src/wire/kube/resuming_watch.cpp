#include "src/wire/kube/resuming_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "src/wire/kube/rest.hpp"

namespace fauxlet::wire {

namespace {

constexpr kube::BackOff kResumeBackOff{100ms, 30s};
/// A watch that has lasted this long has worked, however it ends.
constexpr Duration kHealthyWatch = 10s;
/// A server that has not ended a watch this long after its time is taken for lost.
constexpr Duration kOverdue = 30s;
constexpr std::size_t kLargestEvent = std::size_t{32} << 20U;

}  // namespace

ResumingWatch::ResumingWatch(ApiConnection& connection, Executor& executor, kube::Request request,
                             Subscription::Token subscribed, kube::WatchHandler handler)
    : connection_(connection),
      executor_(executor),
      request_(std::move(request)),
      subscribed_(std::move(subscribed)),
      handler_(std::make_shared<const kube::WatchHandler>(std::move(handler))) {
  request_.verb = kube::Verb::Watch;
  connect();
}

void ResumingWatch::connect() {
  if (!wanted()) return;
  const Duration length = executor_.random().between(5min, 10min);
  auto encoded = encode_watch(request_, length);
  if (!encoded) return deliver(error_event(encoded.error()));
  response_ = {};
  connected_ = executor_.now();
  timer_ = executor_.after(length + kOverdue, Wait::Deadline, [this] { ended(Error{"the server has fallen silent"}); });
  call_ =
      connection_.stream(std::move(*encoded), {.on_head = [this](http::Response head) { response_ = std::move(head); },
                                               .on_data = [this](std::string_view bytes) { received(bytes); },
                                               .on_end = [this](const Result<>& how) { ended(how); }});
}

void ResumingWatch::received(std::string_view bytes) {
  std::string& line = response_.body;
  while (response_.status == 200 && call_) {
    const std::size_t end = bytes.find('\n');
    if (end == std::string_view::npos) break;
    line += bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    if (!trim(line).empty()) deliver(decode_event(line, request_.managed_fields));
    line.clear();
  }
  line += bytes;
  if (call_ && line.size() > kLargestEvent) {
    deliver(error_event({.message = fmt::format("the server sent an event of over {} bytes", kLargestEvent)}));
  }
}

void ResumingWatch::ended(const Result<>& how) {
  call_.reset();
  const std::optional<Duration> asked = retry_delay(response_);
  if (response_.status != 200 && response_.status != 429 && !asked) {
    return deliver(error_event(decode_refusal(response_)));
  }
  if (delivered_any_ && (request_.resource_version.empty() || request_.resource_version == "0")) {
    return deliver(error_event({410, "Expired", "the watch ended before it had a version to go on from"}));
  }
  if (!how) {
    executor_.log(fmt::format("the watch of {} broke: {}", request_.resource.qualified_name(), how.error().message));
  }
  if (how && response_.status == 200 && executor_.now() - connected_ >= kHealthyWatch) {
    failures_ = 0;
    return resume_after(0s);
  }
  resume_after(std::max(asked.value_or(0s), kResumeBackOff.after(++failures_)));
}

void ResumingWatch::resume_after(Duration delay) {
  timer_ = executor_.after(executor_.random().between(delay, delay * 3 / 2), Wait::Retry, [this] { connect(); });
}

void ResumingWatch::deliver(kube::WatchEvent event) {
  using Type = kube::WatchEvent::Type;
  if (event.type == Type::Error) {
    call_.reset();
    timer_.cancel();
  } else {
    // A watch from no version begins with the present objects, whose versions are in no order.
    const bool in_order =
        event.type != Type::Added || (!request_.resource_version.empty() && request_.resource_version != "0");
    if (in_order) request_.resource_version = event.object.resource_version();
    delivered_any_ = true;
    failures_ = 0;
  }
  executor_.post([subscribed = subscribed_, handler = handler_, event = std::move(event)] {
    if (!subscribed.active()) return;
    if (event.type == Type::Error) subscribed.finish();
    (*handler)(event);
  });
}

}  // namespace fauxlet::wire
