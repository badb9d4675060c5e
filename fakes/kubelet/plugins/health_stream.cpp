#include "fakes/kubelet/plugins/health_stream.hpp"

#include <algorithm>
#include <string_view>

#include "src/core/encoding.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kHealthLapsed("kubelet/health-report-lapsed", "A driver has not reported a device's health in time");

constexpr Duration kDefaultHealthTimeout = 30s;
constexpr Duration kHealthReopeningPause = 5s;
/// Keeps a driver's "never" from overflowing the clock.
constexpr Duration kLongestHealthTimeout = 24h * 365 * 10;
constexpr std::size_t kLongestHealthMessage = 1024;

std::string shortened(const std::string& message) {
  constexpr std::string_view kEllipsis = "...";
  if (message.size() <= kLongestHealthMessage) return message;
  return std::string(whole_code_points(message, kLongestHealthMessage - kEllipsis.size())).append(kEllipsis);
}

DeviceCondition condition_in(const plugin::DeviceHealth& report) {
  using Health = DeviceCondition::Health;
  const Health known = report.healthy ? Health::Healthy : Health::Unhealthy;
  return {report.unknown ? Health::Unknown : known, shortened(report.message)};
}

}  // namespace

HealthStream::HealthStream(Executor& executor, std::shared_ptr<host::Channel> channel, std::string_view service,
                           Callback on_change)
    : executor_(executor),
      channel_(std::move(channel)),
      service_(channel_->dra_health(service)),
      on_change_(std::move(on_change)) {
  if (channel_->connected()) open();
  connection_ = channel_->on_connection([this](bool connected) { connected ? open() : close(); });
}

const DeviceCondition* HealthStream::find(const std::string& pool, const std::string& device) const {
  const auto found = reports_.find({pool, device});
  return found == reports_.end() ? nullptr : &found->second.condition;
}

void HealthStream::open() {
  reopening_.cancel();
  stream_ =
      service_.node_watch_resources({[this](const std::vector<plugin::DeviceHealth>& devices) { on_reports(devices); },
                                     [this](const plugin::RpcResult<>& status) { on_end(status); }});
}

void HealthStream::on_end(const plugin::RpcResult<>& status) {
  close();
  if (!status && status.error().code == plugin::RpcCode::Unimplemented) return;
  if (channel_->connected()) reopening_ = executor_.after(kHealthReopeningPause, Wait::Periodic, [this] { open(); });
}

void HealthStream::close() {
  stream_.cancel();
  reopening_.cancel();
  next_lapse_.cancel();
  if (!std::exchange(reports_, {}).empty()) on_change_();
}

void HealthStream::on_reports(const std::vector<plugin::DeviceHealth>& devices) {
  bool changed = false;
  for (const plugin::DeviceHealth& device : devices) {
    Report& report = reports_[{device.pool_name, device.device_name}];
    DeviceCondition condition = condition_in(device);
    changed = changed || condition != report.condition;
    const Duration timeout = device.timeout > 0s ? device.timeout : kDefaultHealthTimeout;
    report = {std::move(condition), executor_.now() + std::min(timeout, kLongestHealthTimeout)};
  }
  if (changed) on_change_();
  drop_lapsed();
}

void HealthStream::drop_lapsed() {
  const Time now = executor_.now();
  if (std::erase_if(reports_, [now](const auto& entry) { return entry.second.lapses <= now; }) > 0) {
    executor_.reach(kHealthLapsed);
    on_change_();
  }
  if (reports_.empty()) return;
  const Time next =
      std::ranges::min_element(reports_, {}, [](const auto& entry) { return entry.second.lapses; })->second.lapses;
  // Each report sets it anew, so a cluster at rest has it too.
  next_lapse_ = executor_.after(next - now, Wait::Periodic, [this] { drop_lapsed(); });
}

}  // namespace fauxlet::fakes::kubelet
