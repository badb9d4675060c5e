#include "fauxlet/core/waiting.hpp"

#include <memory>
#include <utility>

#include "fauxlet/core/task_scope.hpp"

namespace fauxlet {
namespace {

Task<bool> await_within(Executor& executor, Promise<bool> promise, Duration limit, Wait why) {
  const Timer timer = executor.after(limit, why, [promise] { promise.set(false); });
  co_return co_await promise.future();
}

Task<> run_and_count(Task<> task, std::size_t& unfinished, Promise<bool> all_done) {
  co_await task;
  if (--unfinished == 0) all_done.set(true);
}

}  // namespace

Task<> sleep(Executor& executor, Duration delay, Wait why) {
  const Promise<bool> never(executor);
  co_await await_within(executor, never, delay, why);
}

Task<> forever() {
  Future<bool> never(std::make_shared<detail::FutureState<bool>>());
  co_await never;
}

Task<> run_all(Executor& executor, std::vector<Task<>> tasks) {
  if (tasks.empty()) co_return;
  const Promise<bool> all_done(executor);
  std::size_t unfinished = tasks.size();
  TaskScope scope(executor);
  for (Task<>& task : tasks) scope.spawn(run_and_count(std::move(task), unfinished, all_done));
  co_await all_done.future();
}

Promise<bool> detail::Waiters::join(Executor& executor) {
  std::erase_if(promises_, [](const Promise<bool>& promise) { return promise.is_set() || !promise.is_awaited(); });
  return promises_.emplace_back(executor);
}

void detail::Waiters::wake_all() {
  for (const Promise<bool>& promise : promises_) promise.set(true);
  promises_.clear();
}

void Signal::notify() {
  pending_ = true;
  waiters_.wake_all();
}

Task<> Signal::wait() {
  if (!pending_) co_await waiters_.join(executor_).future();
  pending_ = false;
}

Task<bool> Signal::wait_for(Duration limit, Wait why) {
  bool woken = false;
  if (!pending_) woken = co_await await_within(executor_, waiters_.join(executor_), limit, why);
  co_return std::exchange(pending_, false) || woken;
}

void Latch::open() {
  open_ = true;
  waiters_.wake_all();
}

Task<> Latch::wait() {
  if (!open_) co_await waiters_.join(executor_).future();
}

Task<bool> Latch::wait_for(Duration limit, Wait why) {
  if (open_) co_return true;
  co_return co_await await_within(executor_, waiters_.join(executor_), limit, why);
}

}  // namespace fauxlet
