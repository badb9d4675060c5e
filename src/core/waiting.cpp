#include "fauxlet/core/waiting.hpp"

#include <memory>
#include <utility>

namespace fauxlet {
namespace {

Task<bool> await_within(Executor& executor, Promise<bool> promise, Duration limit, Wait why) {
  const Timer timer = executor.after(limit, why, [promise] { promise.set(false); });
  co_return co_await promise.future();
}

Task<> run_and_count(Task<> task, std::shared_ptr<std::size_t> unfinished, Promise<bool> all_done) {
  co_await task;
  if (--*unfinished == 0) all_done.set(true);
}

}  // namespace

Task<> sleep(Executor& executor, Duration delay, Wait why) {
  const Promise<bool> never(executor);
  co_await await_within(executor, never, delay, why);
}

Task<> forever() {
  const std::suspend_always suspension;
  co_await suspension;
}

Task<> run_all(Executor& executor, std::vector<Task<>> tasks) {
  if (tasks.empty()) co_return;
  const Promise<bool> all_done(executor);
  const auto unfinished = std::make_shared<std::size_t>(tasks.size());
  for (Task<>& task : tasks) executor.spawn(run_and_count(std::move(task), unfinished, all_done));
  co_await all_done.future();
}

void Signal::notify() {
  pending_ = true;
  if (waiter_) waiter_->set(true);
}

Task<> Signal::wait() {
  if (!pending_) co_await waiter_.emplace(executor_).future();
  pending_ = false;
}

Task<bool> Signal::wait_for(Duration limit, Wait why) {
  if (!pending_) co_await await_within(executor_, waiter_.emplace(executor_), limit, why);
  co_return std::exchange(pending_, false);
}

void Latch::open() {
  open_ = true;
  for (const Promise<bool>& waiter : std::exchange(waiters_, {})) waiter.set(true);
}

Promise<bool> Latch::join() {
  std::erase_if(waiters_, [](const Promise<bool>& waiter) { return waiter.is_set(); });
  return waiters_.emplace_back(executor_);
}

Task<> Latch::wait() {
  if (!open_) co_await join().future();
}

Task<bool> Latch::wait_for(Duration limit, Wait why) {
  if (open_) co_return true;
  co_return co_await await_within(executor_, join(), limit, why);
}

}  // namespace fauxlet
