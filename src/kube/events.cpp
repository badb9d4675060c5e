#include "fauxlet/kube/events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"

namespace fauxlet::kube {
namespace {

constexpr std::int64_t kBurst = 25;
constexpr Duration kIntervalAfterBurst = 5min;
constexpr std::size_t kRememberedSeries = 4096;

Json reference_to(const Object& object, std::string_view field_path) {
  Json reference = Json::map({{"apiVersion", object.json()["apiVersion"]}, {"kind", object.json()["kind"]}});
  for (const std::string_view field : {"name", "namespace", "resourceVersion", "uid"}) {
    if (object.metadata().has(field)) reference.set(field, object.metadata()[field]);
  }
  if (!field_path.empty()) reference.set("fieldPath", field_path);
  return reference;
}

/// The name ends in the time, so that a list of Events is in their order.
Key event_key(const Object& about, Time instant) {
  constexpr std::size_t kLongestStem = 230;
  std::string stem = about.name().substr(0, kLongestStem);
  stem.erase(stem.find_last_not_of(".-") + 1);
  return {about.ns().empty() ? "default" : about.ns(),
          fmt::format("{}.{:x}", stem, instant.time_since_epoch().count())};
}

}  // namespace

EventRecorder::EventRecorder(Executor& executor, Client& client, std::string component, std::string host)
    : executor_(executor),
      client_(client),
      component_(std::move(component)),
      host_(std::move(host)),
      writes_(executor) {}

void EventRecorder::normal(const Object& about, std::string_view reason, std::string message) {
  record(about, "", "Normal", reason, std::move(message));
}

void EventRecorder::warning(const Object& about, std::string_view reason, std::string message) {
  record(about, "", "Warning", reason, std::move(message));
}

void EventRecorder::record(const Object& about, std::string_view field_path, std::string_view type,
                           std::string_view reason, std::string message) {
  const Time now = executor_.now();
  const std::uint64_t identity =
      stable_hash(fmt::format("{} {} {} {} {} {}", about.uid(), about.name(), field_path, type, reason, message));
  const auto [place, is_new] = series_.try_emplace(identity);
  Series& series = place->second;
  if (is_new) {
    last_named_ = std::max(now, last_named_ + 1ns);
    series = {.key = event_key(about, last_named_), .first = now};
    series_by_age_.push_back(identity);
  }
  if (++series.count > kBurst && now - series.written < kIntervalAfterBurst) return;
  series.written = now;

  Json source = Json::map({{"component", component_}});
  if (!host_.empty()) source.set("host", host_);
  const Json timestamp = format_time(now);
  writes_.spawn(write(Object(Json::map({
      {"apiVersion", "v1"},
      {"count", series.count},
      {"firstTimestamp", is_new ? timestamp : Json(format_time(series.first))},
      {"involvedObject", reference_to(about, field_path)},
      {"kind", "Event"},
      {"lastTimestamp", timestamp},
      {"message", std::move(message)},
      {"metadata", Json::map({{"name", series.key.name}, {"namespace", series.key.ns}})},
      {"reason", reason},
      {"reportingComponent", source["component"]},
      {"reportingInstance", host_},
      {"source", source},
      {"type", type},
  }))));
  forget_old_series();
}

Task<> EventRecorder::write(Object event) {
  const Json& count = event.json()["count"];
  if (count.integer() > 1) {
    const Json repeat = Json::map({{"count", count}, {"lastTimestamp", event.json()["lastTimestamp"]}});
    const ApiResult<Object> patched = co_await client_.patch(kEvents, event.key(), PatchType::Merge, repeat);
    if (patched || !patched.error().not_found()) co_return;
  }
  const ApiResult<Object> created = co_await client_.create(kEvents, event);
  if (!created) executor_.log("cannot record an event: " + created.error().message);
}

void EventRecorder::forget_old_series() {
  if (series_by_age_.size() <= kRememberedSeries) return;
  series_.erase(series_by_age_.front());
  series_by_age_.pop_front();
}

}  // namespace fauxlet::kube
