#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "fakes/apiserver/store/collection.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/core/text.hpp"
#include "tests/fakes/apiserver/fixture.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using EventType = kube::WatchEvent::Type;

/// What a client that follows a watch believes.
struct Mirror {
  kube::Selection selection;
  std::map<std::string, kube::Object> objects;
  std::vector<kube::WatchEvent> events;
  Subscription subscription = Subscription::open();

  void follow(const kube::WatchEvent& event) {
    events.push_back(event);
    if (event.type == EventType::Error) return;
    EXPECT_EQ(objects.contains(event.object.name()), event.type != EventType::Added);
    objects[event.object.name()] = event.object;
    if (event.type == EventType::Deleted) objects.erase(event.object.name());
  }
};

class WatchTest : public ServerTest {
 protected:
  Mirror& watch(const kube::Resource& watched, kube::Selection selection, std::string from = "") {
    Mirror& mirror = mirrors.emplace_back();
    kube::Request sent = request(kube::Verb::Watch, watched, "");
    mirror.selection = sent.selection = std::move(selection);
    sent.resource_version = std::move(from);
    server.api.watch(sent, kube::User::privileged("watcher"), mirror.subscription.token(),
                     [&mirror](const kube::WatchEvent& event) { mirror.follow(event); });
    return mirror;
  }

  Json list_pods(kube::Selection selection, std::int64_t limit = 0, std::string token = "") {
    kube::Request sent = request(kube::Verb::List, kube::kPods, "");
    sent.selection = std::move(selection);
    sent.limit = limit;
    sent.continue_token = std::move(token);
    return must(sent).json();
  }

  /// Creates, binds, labels or deletes one of a few pods. Many of these are rightly refused.
  void write_at_random(Random& random) {
    const std::string name = fmt::format("p{}", random.below(8));
    const std::size_t choice = random.below(3);
    kube::Request sent = request(kube::Verb::Delete, kube::kPods, name, from_yaml("gracePeriodSeconds: 0"));
    const std::size_t action = random.below(5);
    if (action < 2) {
      sent.verb = kube::Verb::Create;
      sent.body = from_yaml("spec: {containers: [{name: c, image: x}]}").set_at({"metadata", "name"}, name);
    } else if (action == 2) {
      sent.verb = kube::Verb::Create;
      sent.subresource = "binding";
      sent.body = from_yaml(fmt::format("{{metadata: {{name: {}}}, target: {{name: n{}}}}}", name, choice));
    } else if (action == 3) {
      sent.verb = kube::Verb::Patch;
      sent.body = Json().set_at({"metadata", "labels", "tier"}, std::to_string(choice));
    }
    const Answer answer = server.send(sent);
    EXPECT_TRUE(answer || answer.error().code == 404 || answer.error().code == 409) << answer.error().message;
  }

  std::deque<Mirror> mirrors;
};

TEST_F(WatchTest, EveryWatchAgreesWithAListThroughRandomWrites) {
  const std::vector<kube::Selection> selections = {{"", ""},
                                                   {"tier=1", ""},
                                                   {"", "spec.nodeName=n1"},
                                                   {"", "spec.nodeName="},
                                                   {"", "spec.nodeName!=n1"},
                                                   {"tier!=2", "metadata.name=p3"}};
  Random random(7);
  for (std::size_t step = 0; step < 300; ++step) {
    if (step % 20 == 0) watch(kube::kPods, selections[step / 20 % selections.size()]);
    write_at_random(random);
    for (const Mirror& mirror : mirrors) {
      Json believed = Json::list();
      for (const auto& [name, object] : mirror.objects) believed.push(object.json());
      ASSERT_EQ(believed, list_pods(mirror.selection)["items"]) << "after step " << step;
    }
  }
  for (const Mirror& mirror : mirrors) EXPECT_FALSE(mirror.events.empty());
}

TEST_F(WatchTest, AWatchFromThePastGetsWhatALiveOneGot) {
  const std::string start = list_pods({})["metadata"]["resourceVersion"].str();
  const Mirror& live = watch(kube::kPods, {"", "spec.nodeName=n1"});
  Random random(11);
  for (int step = 0; step < 200; ++step) write_at_random(random);

  const Mirror& late = watch(kube::kPods, {"", "spec.nodeName=n1"}, start);
  ASSERT_GT(live.events.size(), 5U);
  EXPECT_TRUE(std::ranges::equal(live.events, late.events, [](const auto& left, const auto& right) {
    return left.type == right.type && left.object == right.object;
  }));
}

TEST_F(WatchTest, PagesShowOneMomentWhateverIsWrittenBetweenThem) {
  Random random(13);
  for (int round = 0; round < 10; ++round) {
    for (int step = 0; step < 10; ++step) write_at_random(random);
    const Json whole = list_pods({"tier!=0", ""})["items"];
    Json paged = Json::list();
    std::string token;
    do {
      const Json page = list_pods({"tier!=0", ""}, 2, token);
      for (const Json& item : page["items"].items()) paged.push(item);
      token = page["metadata"]["continue"].str();
      for (int step = 0; step < 5; ++step) write_at_random(random);
    } while (!token.empty());
    ASSERT_EQ(paged, whole);
  }
}

TEST_F(WatchTest, AVersionThatHistoryHasForgottenIsGone) {
  const std::string first = create(kube::kConfigMaps, "metadata: {name: a}").resource_version();
  for (std::size_t i = 0; i < Collection::kHistoryLength; ++i) {
    must(request(kube::Verb::Patch, kube::kConfigMaps, "a", Json().set_at({"data", "k"}, std::to_string(i))));
  }
  kube::Request sent = request(kube::Verb::Watch, kube::kConfigMaps, "");
  sent.resource_version = first;
  std::size_t replayed = 0;
  const Subscription subscription = Subscription::open();
  server.api.watch(sent, kube::User::privileged("watcher"), subscription.token(), [&](const auto&) { ++replayed; });
  EXPECT_EQ(replayed, Collection::kHistoryLength);

  patch(kube::kConfigMaps, "a", "data: null");
  const Mirror& late = watch(kube::kConfigMaps, {}, first);
  ASSERT_EQ(late.events.size(), 1U);
  EXPECT_EQ(late.events[0].object.json()["code"], 410);
}

TEST_F(WatchTest, AVersionFromTheFutureIsWaitedFor) {
  const std::int64_t latest = parse_integer(create_pod("a", "").resource_version()).value_or(0);
  const Mirror& mirror = watch(kube::kPods, {}, std::to_string(latest + 1));
  create_pod("b", "");
  create_pod("c", "");
  ASSERT_EQ(mirror.events.size(), 1U);
  EXPECT_EQ(mirror.events[0].object.name(), "c");
}

TEST_F(WatchTest, ACancelledWatchHearsNothingMore) {
  Mirror& mirror = watch(kube::kPods, {"", "spec.nodeName=n1"});
  create_pod("a", "n1");
  mirror.subscription.cancel();
  create_pod("b", "n1");
  EXPECT_EQ(mirror.events.size(), 1U);
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
