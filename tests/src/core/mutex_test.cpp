#include "fauxlet/core/mutex.hpp"

#include <gtest/gtest.h>

#include <string>

#include "fauxlet/core/waiting.hpp"
#include "sim/executor/loop.hpp"

namespace fauxlet {
namespace {

Task<> hold_mutex(Executor& executor, Mutex& mutex, Duration length, char name, std::string& order) {
  co_await mutex.lock();
  order += name;
  co_await sleep(executor, length, Wait::Work);
  order += name;
  mutex.unlock();
}

TEST(Mutex, LetsTasksThroughSinglyInTheOrderThatTheyCame) {
  sim::Loop loop;
  Executor& executor = loop.start("test");
  Mutex mutex(executor);
  std::string order;
  executor.spawn(hold_mutex(executor, mutex, 3s, 'a', order));
  executor.spawn(hold_mutex(executor, mutex, 2s, 'b', order));
  executor.spawn(hold_mutex(executor, mutex, 1s, 'c', order));
  loop.run_for(10s);
  EXPECT_EQ(order, "aabbcc");
  EXPECT_FALSE(mutex.locked());
}

}  // namespace
}  // namespace fauxlet
