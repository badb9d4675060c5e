#include "fakes/scripted/health.hpp"

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::scripted {

namespace {

constexpr Duration kHealthPeriod = 5s;

}  // namespace

Subscription HealthFolder::watch(Sink send) {
  auto subscription = Subscription::open();
  if (path_.empty()) {
    send({});
  } else {
    process_.executor.spawn(keep_sending(std::move(send), subscription.token()));
  }
  return subscription;
}

Task<> HealthFolder::keep_sending(Sink send, Subscription::Token wanted) {
  while (wanted.active()) {
    send(read());
    co_await sleep(process_.executor, kHealthPeriod, Wait::Periodic);
  }
}

HealthFolder::Troubles HealthFolder::read() const {
  Troubles troubles;
  for (const std::string& name : process_.files.list(path_).value_or({})) {
    troubles[name] = trim(process_.files.read(join_path(path_, name)).value_or(""));
  }
  return troubles;
}

}  // namespace fauxlet::fakes::scripted
