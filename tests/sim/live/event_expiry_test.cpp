#include "sim/live/event_expiry.hpp"

#include <gmock/gmock.h>

#include "sim/world/world.hpp"

namespace fauxlet::sim {
namespace {

using testing::ElementsAre;

TEST(EventExpiry, KeepsTheNewestForAnHour) {
  Trace trace;
  World world(fakes::Features(), 0, trace);
  world.executor().spawn(expire_events(world, 2));
  const auto record = [&](const std::string& name) {
    kube::Object event(kube::kEvents, {"default", name});
    event.edit().set_at({"involvedObject", "namespace"}, "default");
    const kube::Request request{
        .verb = kube::Verb::Create, .resource = kube::kEvents, .key = event.key(), .body = event.json()};
    ASSERT_TRUE(world.loop().run(world.executor(), world.api_server().handle(request, kube::User::privileged("test"))));
  };
  const auto left_after = [&](Duration length) {
    world.loop().run_for(length);
    std::vector<std::string> names;
    for (const kube::Object& event : world.api_server().peek_all(kube::kEvents)) names.push_back(event.name());
    return names;
  };

  for (const char* name : {"c", "b"}) record(name);
  EXPECT_THAT(left_after(30min), ElementsAre("b", "c"));
  record("a");
  EXPECT_THAT(left_after(30min), ElementsAre("a", "b"));
  EXPECT_THAT(left_after(2min), ElementsAre("a"));
  EXPECT_THAT(left_after(30min), ElementsAre());
}

}  // namespace
}  // namespace fauxlet::sim
