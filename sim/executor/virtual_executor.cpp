#include "sim/executor/virtual_executor.hpp"

#include <exception>
#include <utility>

#include "sim/executor/loop.hpp"

namespace fauxlet::sim {

VirtualExecutor::VirtualExecutor(Loop& loop, std::string name, Random random, Hooks hooks)
    : loop_(loop),
      name_(std::move(name)),
      random_(random),
      hooks_(std::move(hooks)),
      tasks_(*this, [this](std::exception_ptr exception) { fail(std::move(exception)); }) {}

Time VirtualExecutor::now() const { return loop_.now(); }

void VirtualExecutor::post(Callback callback) {
  if (crashed_) return;
  if (!has_queued()) loop_.runnable_.push_back(this);
  queued_.push_back(std::move(callback));
}

Timer VirtualExecutor::after(Duration delay, Wait why, Callback callback) {
  Timer timer = Timer::open();
  loop_.set_alarm(*this, delay, why, timer.token(), std::move(callback));
  return timer;
}

void VirtualExecutor::deliver(Duration delay, Wait why, Callback callback) {
  loop_.set_alarm(*this, delay, why, std::nullopt, std::move(callback));
}

void VirtualExecutor::spawn(Task<> task) {
  tasks_.spawn(std::move(task));
  if (crashed_) loop_.unswept_.push_back(this);
}

void VirtualExecutor::run_now(Task<> task) { crashed_ ? spawn(std::move(task)) : tasks_.start(std::move(task)); }

void VirtualExecutor::log(std::string line) {
  if (!crashed_ && hooks_.on_log) hooks_.on_log(line);
}

void VirtualExecutor::reach(const Probe& probe) {
  if (!crashed_ && hooks_.on_probe) hooks_.on_probe(probe);
}

void VirtualExecutor::crash() {
  if (std::exchange(crashed_, true)) return;
  if (has_queued()) std::erase(loop_.runnable_, this);
  loop_.unswept_.push_back(this);
}

Callback VirtualExecutor::take_queued() {
  Callback callback = std::move(queued_[next_queued_++]);
  if (!has_queued()) {
    queued_.clear();
    next_queued_ = 0;
  }
  return callback;
}

void VirtualExecutor::take_turn(const Callback& callback) {
  try {
    callback();
  } catch (...) {
    fail(std::current_exception());
  }
}

void VirtualExecutor::fail(std::exception_ptr exception) {
  crash();
  if (!hooks_.on_exception) {
    loop_.unhandled_ = std::move(exception);
    return;
  }
  try {
    std::rethrow_exception(std::move(exception));
  } catch (const std::exception& error) {
    hooks_.on_exception(error.what());
  } catch (...) {
    hooks_.on_exception("an exception that is no std::exception");
  }
}

void VirtualExecutor::sweep() {
  tasks_.cancel();
  queued_ = {};
  next_queued_ = 0;
  hooks_ = {};
}

}  // namespace fauxlet::sim
