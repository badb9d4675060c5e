#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/future.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/core/task_scope.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::kube {

/// Takes `--leader-elect[=true|false]` out of the arguments. If it is on, gives the key of the Lease of this name in
/// $POD_NAMESPACE.
Result<std::optional<Key>> lease_if_asked(const Process& process, std::vector<std::string>& args, std::string name);

/// Lets one of several processes act, by a Lease that client-go's candidates can share. The leader renews it every 2 s
/// and gives up after 10 s without success; another takes it once it has seen no change for 15 s. Each goes by its own
/// clock alone.
class Leadership final : private Client {
 public:
  /// Without a Lease it leads from the start.
  Leadership(Process& process, std::optional<Key> lease);

  /// The process's client, but it refuses to write unless this is the leader.
  Client& api() { return key_ ? *this : process_.api; }

  /// Calls `on_elected` once, when it begins to lead. Ends at SIGTERM, having handed the Lease back after the last
  /// write; or fails when the Lease is lost. The program must then end.
  Task<Result<>> hold(Callback on_elected);

 private:
  Task<ApiResult<Response>> send(Request request) override;
  Subscription watch(Request request, WatchHandler handler) override;
  Task<ApiResult<Discovery>> discover() override;

  Task<> campaign();
  Task<> limit_the_farewell();
  Task<ApiResult<>> try_to_hold();
  Task<> hand_back();
  /// Whether this is ours, or may be made so. None stands for a Lease that does not exist.
  bool may_take(const Object& lease);
  Object claimed(Object lease) const;
  void extend_term(Time end);
  void lose(std::string_view why);

  Process& process_;
  Executor& executor_;
  std::optional<Key> key_;
  std::string identity_;
  Callback on_elected_;
  Promise<Result<>> outcome_;

  /// As we last wrote it; none while that may not be the latest.
  Object written_;
  bool elected_ = false;
  Time term_end_;
  Timer term_;
  int writes_under_way_ = 0;
  Signal writes_ended_;

  Json rivals_record_;
  Timer rivals_term_;
  TaskScope tasks_{executor_};
};

}  // namespace fauxlet::kube
