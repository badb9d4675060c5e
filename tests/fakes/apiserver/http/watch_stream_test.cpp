#include <memory>
#include <string>
#include <vector>

#include "fakes/apiserver/backend.hpp"
#include "tests/fakes/apiserver/http/front_test.hpp"

namespace fauxlet::fakes::apiserver::http {
namespace {

using testing::ElementsAre;

std::vector<std::string> events_of(const KeptExchange& watch) {
  std::vector<std::string> events;
  for (const std::string& line : watch.pieces) {
    const Json event = *parse_json(line);
    const Json& object = event["object"];
    events.push_back(event["type"].str() + " " + object["metadata"]["name"].str() + object["reason"].str());
  }
  return events;
}

TEST_F(FrontTest, BookmarksComeEachMinuteAndBeforeTheEndWithTheLatestVersion) {
  const std::string start = get("secrets").json()["metadata"]["resourceVersion"].str();
  const KeptExchange& plain = get("secrets?watch=1&timeoutSeconds=150&resourceVersion=" + start);
  const KeptExchange& marked = get("secrets?watch=1&timeoutSeconds=150&allowWatchBookmarks=1&resourceVersion=" + start);
  const Json other = write("POST", "configmaps", "metadata: {name: a}");
  site.server.loop.run_for(149s);
  EXPECT_THAT(events_of(marked), ElementsAre("BOOKMARK ", "BOOKMARK ", "BOOKMARK "));
  EXPECT_EQ(parse_json(marked.pieces.at(0))->at({"object", "metadata", "resourceVersion"}),
            other["metadata"]["resourceVersion"]);
  EXPECT_THAT(events_of(plain), ElementsAre());
  EXPECT_TRUE(marked.open());
  site.server.loop.run_for(2s);
  EXPECT_FALSE(marked.open() || plain.open());
}

TEST_F(FrontTest, AWatchFromBeyondHistoryExpiresButAStreamingListFromThereDoesNot) {
  const std::string first = write("POST", "secrets", "metadata: {name: a}")["metadata"]["resourceVersion"].str();
  Store& store = site.server.api.backend().store;
  for (std::size_t i = 0; i <= Collection::kHistoryLength; ++i) {
    store.put(kube::kSecrets, store.of(kube::kSecrets).find({"default", "a"}));
  }
  const KeptExchange& late = get("secrets?watch=1&resourceVersion=" + first);
  EXPECT_THAT(events_of(late), ElementsAre("ERROR Expired"));
  EXPECT_FALSE(late.open());
  EXPECT_EQ(get("secrets?resourceVersionMatch=Exact&resourceVersion=" + first).response.status, 410);

  const std::string streaming =
      "secrets?watch=1&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=1&sendInitialEvents=";
  EXPECT_THAT(events_of(get(streaming + "true&resourceVersion=" + first)), ElementsAre("ADDED a", "BOOKMARK "));
  EXPECT_THAT(events_of(get(streaming + "false")), ElementsAre());
}

TEST_F(FrontTest, WatchersThatSeeOneChangeDifferentlyEachGetTheirOwnLine) {
  const KeptExchange& all = get("events?watch=1");
  const KeptExchange& lit = get("events?watch=1&labelSelector=lit");
  const KeptExchange& regrouped = get("/apis/events.k8s.io/v1/events?watch=1");
  write("POST", "events", "{metadata: {name: a, labels: {lit: x}}, involvedObject: {name: p, namespace: default}}");
  write("PATCH", "events/a", "metadata: {labels: null}");
  EXPECT_THAT(events_of(all), ElementsAre("ADDED a", "MODIFIED a"));
  EXPECT_THAT(events_of(lit), ElementsAre("ADDED a", "DELETED a"));
  EXPECT_THAT(lit.pieces.at(1), testing::HasSubstr(R"("lit":"x")"));
  EXPECT_THAT(all.pieces.at(1), testing::HasSubstr(R"("involvedObject":{)"));
  EXPECT_THAT(regrouped.pieces.at(1), testing::HasSubstr(R"("regarding":{)"));
}

class BrokenRoute final : public Route {
 public:
  Task<kube::ApiResult<kube::Response>> send(kube::Request /*request*/, kube::User /*user*/) override {
    co_return error;
  }
  void watch(const kube::Request& /*request*/, const kube::User& /*user*/, Subscription::Token token,
             kube::WatchHandler /*handler*/) override {
    watching = std::move(token);
  }
  void note_refusal(const kube::Request& /*request*/, const kube::ApiError& /*refusal*/) override {}

  kube::ApiError error;
  Subscription::Token watching;
};

TEST_F(FrontTest, ATokensRequestsTakeItsRouteAndAWatchEndsWithItsClient) {
  const auto route = std::make_shared<BrokenRoute>();
  const wire::http::Headers holder = bearing(site.front.tokens().issue_for(kube::User::privileged("operator"), route));
  EXPECT_TRUE(get("pods", holder).aborted);
  route->error = {429, "TooManyRequests", "later", Json::map({{"retryAfterSeconds", 3}})};
  EXPECT_EQ(get("pods", holder).response.headers.get("Retry-After"), "3");

  KeptExchange& watch = get("pods?watch=1", holder);
  EXPECT_TRUE(route->watching.active());
  watch.leave();
  EXPECT_FALSE(route->watching.active());
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver::http
