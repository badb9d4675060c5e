#include "fauxlet/kube/leadership.hpp"

#include <fmt/format.h>

#include <utility>

namespace fauxlet::kube {
namespace {

const Probe kTookOver("leader/took-over", "A candidate took a Lease that its holder had stopped renewing");
const Probe kLostLease("leader/lost", "A leader could not keep its Lease, and ended");
const Probe kHandedBack("leader/handed-back", "A leader that was told to stop handed its Lease back");

constexpr Duration kLeaseLength = 15s;
constexpr Duration kTermLength = 10s;
constexpr Duration kAttemptPeriod = 2s;
/// A request that hangs is given up early enough for another to be made within the term.
constexpr Duration kLongestRequest = kTermLength / 2;
constexpr Duration kLongestFarewell = 5s;

const std::string& holder_of(const Object& lease) { return lease.spec()["holderIdentity"].str(); }

Task<> pass_on(Task<ApiResult<Object>> request, Promise<ApiResult<Object>> answer) {
  ApiResult<Object> result = co_await request;
  answer.set(std::move(result));
}

Task<ApiResult<Object>> answer_in_time(Executor& executor, Task<ApiResult<Object>> request) {
  const Promise<ApiResult<Object>> answer(executor);
  const Timer limit = executor.after(kLongestRequest, Wait::Periodic, [answer] {
    answer.set(ApiError{.message = "no answer came within " + format_duration(kLongestRequest)});
  });
  executor.spawn(pass_on(std::move(request), answer));
  ApiResult<Object> result = co_await answer.future();
  co_return result;
}

}  // namespace

Result<std::optional<Key>> lease_if_asked(const Process& process, std::vector<std::string>& args, std::string name) {
  bool asked = false;
  std::erase_if(args, [&asked](const std::string& argument) {
    const bool on = argument == "--leader-elect" || argument == "--leader-elect=true";
    if (!on && argument != "--leader-elect=false") return false;
    asked = on;
    return true;
  });
  if (!asked) return std::nullopt;
  std::string ns = process.env_or("POD_NAMESPACE", "");
  if (ns.empty()) return Error{"--leader-elect needs the variable POD_NAMESPACE, to say where the Lease is"};
  return Key{std::move(ns), std::move(name)};
}

Leadership::Leadership(Process& process, std::optional<Key> lease)
    : process_(process),
      executor_(process.executor),
      key_(std::move(lease)),
      // A restarted container is another candidate: the writes of its last life may still be on their way.
      identity_(key_ ? fmt::format("{}_{}", process.hostname, executor_.random().uuid()) : ""),
      outcome_(executor_),
      writes_ended_(executor_) {}

Task<Result<>> Leadership::hold(Callback on_elected) {
  if (!key_) {
    on_elected();
    co_await process_.stopping.wait();
    co_return Result<>();
  }
  on_elected_ = std::move(on_elected);
  tasks_.spawn(campaign());
  tasks_.spawn(limit_the_farewell());
  co_return co_await outcome_.future();
}

Task<ApiResult<Response>> Leadership::send(Request request) {
  if (request.verb == Verb::Get || request.verb == Verb::List) co_return co_await process_.api.send(std::move(request));
  // By the clock too, since a process that was paused may run this before its timers.
  if (!term_.active() || executor_.now() >= term_end_) co_return ApiError{.message = "this is not the leader"};
  ++writes_under_way_;
  ApiResult<Response> response = co_await process_.api.send(std::move(request));
  if (--writes_under_way_ == 0) writes_ended_.notify();
  co_return response;
}

Subscription Leadership::watch(Request request, WatchHandler handler) {
  return process_.api.watch(std::move(request), std::move(handler));
}

Task<ApiResult<Discovery>> Leadership::discover() { return process_.api.discover(); }

Task<> Leadership::campaign() {
  std::string last_failure;
  while (!process_.stopping.is_open() && !outcome_.is_set()) {
    const Time began = executor_.now();
    const ApiResult<> tried = co_await try_to_hold();
    const std::string failure = tried ? "" : tried.error().message;
    if (std::exchange(last_failure, failure) != failure && !tried) executor_.log("cannot hold the Lease: " + failure);
    if (!tried && executor_.now() - began >= kLongestRequest) continue;
    const Duration pause = executor_.random().between(kAttemptPeriod * 9 / 10, kAttemptPeriod);
    co_await process_.stopping.wait_for(pause, Wait::Periodic);
  }
  if (term_.active()) co_await hand_back();
  outcome_.set({});
}

/// An API server that does not answer must not hold up the end; the Lease then runs out by itself.
Task<> Leadership::limit_the_farewell() {
  co_await process_.stopping.wait();
  co_await sleep(executor_, kLongestFarewell, Wait::Deadline);
  outcome_.set({});
}

Task<ApiResult<>> Leadership::try_to_hold() {
  Object lease = std::exchange(written_, Object());
  if (!lease) {
    const ApiResult<Object> read = co_await answer_in_time(executor_, process_.api.get(kLeases, key_.value()));
    if (!read && !read.error().not_found()) co_return read.error();
    if (read) lease = *read;
    if (!may_take(lease)) co_return ApiResult<>();
  }
  // The others may count from the moment that this is sent.
  const Time sent = executor_.now();
  const Object ours = claimed(lease);
  Task<ApiResult<Object>> writing = lease ? process_.api.update(kLeases, ours) : process_.api.create(kLeases, ours);
  const ApiResult<Object> stored = co_await answer_in_time(executor_, std::move(writing));
  if (!stored) co_return stored.error();
  written_ = *stored;
  if (!holder_of(lease).empty() && holder_of(lease) != identity_) executor_.reach(kTookOver);
  extend_term(sent + kTermLength);
  co_return ApiResult<>();
}

bool Leadership::may_take(const Object& lease) {
  const std::string& holder = holder_of(lease);
  // Its holder does not know at once that it was deleted.
  if (!lease) return elected_ || !rivals_term_.active();
  if (holder.empty() || holder == identity_) return true;
  if (elected_) {
    lose(holder + " holds it");
    return false;
  }
  if (lease.spec() != rivals_record_) {
    if (rivals_record_["holderIdentity"] != holder) executor_.log("waiting, since the leader is " + holder);
    rivals_record_ = lease.spec();
    const Duration length = from_seconds(rivals_record_["leaseDurationSeconds"].integer(kLeaseLength / 1s));
    rivals_term_ = executor_.after(length, Wait::Periodic, [] {});
  }
  return !rivals_term_.active();
}

Object Leadership::claimed(Object lease) const {
  const std::int64_t transitions = lease ? lease.spec()["leaseTransitions"].integer() + 1 : 0;
  const bool is_ours = holder_of(lease) == identity_;
  if (!lease) lease = Object(kLeases, key_.value());
  const std::string now = format_micro_time(executor_.now());
  Json& spec = lease.edit().edit("spec");
  if (!is_ours) spec.set("holderIdentity", identity_).set("acquireTime", now).set("leaseTransitions", transitions);
  spec.set("leaseDurationSeconds", kLeaseLength / 1s).set("renewTime", now);
  return lease;
}

void Leadership::extend_term(Time end) {
  if (outcome_.is_set() || end <= executor_.now()) return;
  term_end_ = end;
  term_ = executor_.after(end - executor_.now(), Wait::Periodic,
                          [this] { lose("it could not be renewed for " + format_duration(kTermLength)); });
  if (std::exchange(elected_, true)) return;
  executor_.log("leading as " + identity_);
  on_elected_();
}

void Leadership::lose(std::string_view why) {
  executor_.reach(kLostLease);
  term_.cancel();
  outcome_.set(Error{fmt::format("lost the Lease {}: {}", key_.value().str(), why)});
}

Task<> Leadership::hand_back() {
  term_.cancel();
  while (writes_under_way_ > 0) co_await writes_ended_.wait();
  Object lease = written_;
  if (!lease) co_return;
  lease.edit().edit("spec").set("holderIdentity", "").set("leaseDurationSeconds", 1);
  const ApiResult<Object> stored = co_await process_.api.update(kLeases, lease);
  if (stored) executor_.reach(kHandedBack);
  executor_.log(stored ? "handed the Lease back" : "cannot hand the Lease back: " + stored.error().message);
}

}  // namespace fauxlet::kube
