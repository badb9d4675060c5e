#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fakes/host/channel.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/dra.hpp"

namespace fauxlet::fakes::kubelet {

struct DeviceCondition {
  enum class Health : std::uint8_t { Unknown, Healthy, Unhealthy };

  Health health = Health::Unknown;
  std::string message;

  bool operator==(const DeviceCondition&) const = default;
};

/// What one socket of a DRA driver says of its devices. A report counts until its time is up or the stream ends.
class HealthStream {
 public:
  HealthStream(Executor& executor, std::shared_ptr<host::Channel> channel, std::string_view service,
               Callback on_change);
  HealthStream(const HealthStream&) = delete;
  HealthStream& operator=(const HealthStream&) = delete;
  ~HealthStream() = default;

  /// Null without a report that counts.
  const DeviceCondition* find(const std::string& pool, const std::string& device) const;

 private:
  struct Report {
    DeviceCondition condition;
    Time lapses;
  };

  void open();
  void close();
  void on_end(const plugin::RpcResult<>& status);
  void on_reports(const std::vector<plugin::DeviceHealth>& devices);
  void drop_lapsed();

  Executor& executor_;
  std::shared_ptr<host::Channel> channel_;
  plugin::DraHealth& service_;
  Callback on_change_;
  /// By pool and device.
  std::map<std::pair<std::string, std::string>, Report> reports_;
  Subscription connection_;
  Subscription stream_;
  Timer next_lapse_;
  Timer reopening_;
};

}  // namespace fauxlet::fakes::kubelet
