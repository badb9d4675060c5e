#include "src/wire/kube/api_client.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"
#include "src/wire/io/wall_executor.hpp"
#include "src/wire/kube/rest.hpp"
#include "tests/src/wire/http/served.hpp"

namespace fauxlet::wire {
namespace {

using kube::Verb;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
Task<> keep_in(std::shared_ptr<std::optional<T>> place, Task<T> task) {
  place->emplace(co_await task);
}

std::string event_line(std::string_view type, int version) {
  return fmt::format(R"({{"type":"{}","object":{{"metadata":{{"resourceVersion":"{}"}}}}}})", type, version) + "\n";
}

/// The test plays the API server.
struct RealClient : http::Served {
  ~RealClient() override { executor.shut_down(); }

  /// Starts the task, and gives a function that waits for its result.
  template <class T>
  std::function<T()> start(Task<T> task) {
    auto place = std::make_shared<std::optional<T>>();
    executor.spawn(keep_in(place, std::move(task)));
    return [this, place] {
      await(reactor, [&] { return place->has_value(); });
      return place->value();
    };
  }

  void watch_from(std::string version) {
    watch = api->watch({.resource = kube::kPods, .resource_version = std::move(version)}, [this](const auto& event) {
      const Json& json = event.object.json();
      seen.push_back(json.has("code") ? json["code"].dump() + " " + json["message"].str()
                                      : event.object.resource_version());
    });
  }
  std::shared_ptr<http::Exchange> accept_watch(std::string_view version) {
    auto exchange = next_exchange();
    EXPECT_EQ(must(http::parse_target(exchange->request().target)).query.get("resourceVersion"), version);
    exchange->begin(200, {});
    return exchange;
  }
  void await_end_of_watch() {
    await(reactor, [&] { return !watch.active(); });
  }

  ScratchFolder folder;
  std::string log;
  WallExecutor executor{reactor, [this](const std::string& line) { log += line + "\n"; }};
  std::unique_ptr<kube::Client> api = must(make_api_client(
      reactor, executor,
      {.server = {"http", "127.0.0.1", serve(), "/"}, .token = "first", .token_file = folder / "token"}, "tester"));
  Subscription watch;
  std::vector<std::string> seen;
};

std::string spelt(const kube::Request& request) {
  const auto sent = encode_request(request);
  if (!sent) return sent.error().message;
  return std::string(
      trim(fmt::format("{} {} {} {}", sent->method, sent->target, sent->headers.get("Content-Type"), sent->body)));
}

TEST(Rest, SpellsEachKindOfRequest) {
  const Json body = Json::map();
  EXPECT_EQ(spelt({.resource = kube::kNodes, .key = {"ignored", "a:b"}}), "GET /api/v1/nodes/a%3Ab");
  EXPECT_EQ(spelt({.verb = Verb::List,
                   .resource = kube::kJobs,
                   .selection = {"a=b", "c=d"},
                   .limit = 5,
                   .continue_token = "t"}),
            "GET /apis/batch/v1/jobs?labelSelector=a%3Db&fieldSelector=c%3Dd&continue=t&limit=5");
  EXPECT_EQ(spelt({.verb = Verb::Create,
                   .resource = kube::kPods,
                   .key = {"n", "p"},
                   .body = body,
                   .field_validation = kube::FieldValidation::Strict}),
            "POST /api/v1/namespaces/n/pods?fieldValidation=Strict application/json {}");
  EXPECT_EQ(spelt({Verb::Create, kube::kPods, {"n", "p"}, "binding"}), "POST /api/v1/namespaces/n/pods/p/binding");
  EXPECT_EQ(spelt({Verb::Update, kube::kNodes, {"", "a"}, "status"}), "PUT /api/v1/nodes/a/status");
  EXPECT_EQ(spelt({Verb::Patch, kube::kNodes, {"", "a"}, "", body, kube::PatchType::Apply, "me", true}),
            "PATCH /api/v1/nodes/a?fieldManager=me&force=true application/apply-patch+yaml {}");
  EXPECT_EQ(spelt({Verb::Patch, kube::kNodes, {"", "a"}, "", body, kube::PatchType::Strategic}),
            "PATCH /api/v1/nodes/a application/strategic-merge-patch+json {}");
  EXPECT_EQ(spelt({.verb = Verb::Delete, .resource = kube::kNodes, .key = {"", "a"}, .body = body, .dry_run = true}),
            R"(DELETE /api/v1/nodes/a?dryRun=All application/json {"dryRun":["All"]})");
}

TEST(Rest, AMissingNameNeverTurnsIntoARequestForTheWholeCollection) {
  for (const kube::Key& key : {kube::Key{"n", ""}, kube::Key{"", "p"}, kube::Key{"n", ".."}, kube::Key{"n", "a/b"}}) {
    EXPECT_THAT(spelt({Verb::Delete, kube::kPods, key}), testing::EndsWith(" is no name"));
  }
}

TEST_F(RealClient, AListsItemsGetTheirKindAndAWarningIsLoggedOnce) {
  for (int round = 0; round < 2; ++round) {
    const auto listed = start(api->list(kube::kPods, "n", {}));
    next_exchange()->respond({200,
                              {{"Warning", R"(299 - "say \"no\"")"}},
                              R"({"kind":"PodList","apiVersion":"v1","items":[{"metadata":{"managedFields":[]}}]})"});
    EXPECT_EQ(must(listed()).items.at(0).json().dump(), R"({"apiVersion":"v1","kind":"Pod","metadata":{}})");
  }
  EXPECT_EQ(log, "warning: say \"no\"\n");
}

TEST_F(RealClient, UsesARenewedToken) {
  for (const std::string token : {"first", "second"}) {
    const auto got = start(api->get(kube::kNodes, {"", "a"}));
    const auto exchange = next_exchange();
    EXPECT_EQ(exchange->request().headers.get("Authorization"), "Bearer " + token);
    exchange->respond({200, {}, "{}"});
    must(got());
    folder.write("token", "second\n");
  }
}

TEST_F(RealClient, TellsARefusalFromNoAnswer) {
  const auto error_for = [&](http::Response response) {
    const auto got = start(api->get(kube::kNodes, {"", "a"}));
    next_exchange()->respond(std::move(response));
    return got().error();
  };
  EXPECT_TRUE(error_for({409, {}, kube::ApiError{409, "Conflict", "stale"}.to_status().dump()}).conflict());
  EXPECT_EQ(error_for({502, {}, "<html>\n"}).message, "the server answered with 502: \"<html>\"");
  EXPECT_EQ(error_for({200, {}, "<html>"}).message, "the server's answer is no JSON object: \"<html>\"");

  const auto removed = start(api->remove(kube::kNodes, {"", "a"}, {}));
  next_exchange()->abort();
  EXPECT_EQ(removed().error().code, 0);
  EXPECT_THAT(removed().error().message, testing::MatchesRegex("DELETE http://127.0.0.1:[0-9]+/api/v1/nodes/a: EOF.*"));
}

TEST_F(RealClient, WaitsAsLongAsItIsToldAndGivesUpAfterTenRepeats) {
  const auto created = start(api->create(kube::kNodes, kube::Object(kube::kNodes, {"", "a"})));
  next_exchange()->respond({429, {{"Retry-After", "1"}}, "busy"});
  const auto refused = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < 10; ++repeat) next_exchange()->respond({429, {{"Retry-After", "0"}}, "busy"});
  EXPECT_GE(std::chrono::steady_clock::now() - refused, 1s);
  EXPECT_EQ(created().error().code, 429);
}

TEST_F(RealClient, DiscoversEachResourceInItsBestVersionAndPassesOverADeadGroup) {
  const auto resources = [](const std::string& entries) {
    return R"({"resources":[)" + replace_all(entries, "ALL", R"("verbs":["list","watch","delete"])") + "]}";
  };
  const std::map<std::string, std::string> site = {
      {"/version", R"({"minor":"34+"})"},
      {"/apis", R"({"groups":[{"versions":[{"groupVersion":"dead/v1"}]},{"preferredVersion":{"groupVersion":"g/v2"},
                   "versions":[{"groupVersion":"g/v1"},{"groupVersion":"g/v2"}]}]})"},
      {"/api/v1", resources(R"({"name":"pods",ALL},{"name":"pods/log","verbs":["get"]})")},
      {"/apis/g/v1", resources(R"({"name":"both",ALL},{"name":"old",ALL})")},
      {"/apis/g/v2", resources(R"({"name":"both",ALL})")}};
  const auto discovered = start(api->discover());
  for (std::size_t count = 0; count <= site.size(); ++count) {
    const auto exchange = next_exchange();
    const auto page = site.find(exchange->request().target);
    exchange->respond(page == site.end() ? http::Response{503} : http::Response{200, {}, page->second});
  }
  const kube::Discovery discovery = must(discovered());
  EXPECT_EQ(discovery.minor_version, 34);
  std::vector<std::string> found;
  for (const kube::Resource& each : discovery.resources) found.push_back(each.api_version() + " " + each.plural);
  EXPECT_THAT(found, ElementsAre("v1 pods", "g/v2 both", "g/v1 old"));
  EXPECT_THAT(log, HasSubstr("leaving out dead/v1"));
}

TEST_F(RealClient, AWatchGoesOnFromItsLastWholeEventUntilThatIsTooOld) {
  watch_from("1");
  auto stream = accept_watch("1");
  stream->write(event_line("ADDED", 2) + event_line("MODIFIED", 3).substr(0, 20));
  await(reactor, [&] { return !seen.empty(); });
  stream->write(event_line("MODIFIED", 3).substr(20) + event_line("DELETED", 4).substr(0, 20));
  stream->abort();

  stream = accept_watch("3");
  stream->write(event_line("DELETED", 4) + event_line("BOOKMARK", 9));
  stream->end();
  next_exchange()->respond({429, {{"Retry-After", "0"}}, ""});
  accept_watch("9")->write(R"({"type":"ERROR","object":{"code":410,"message":"too old"}})"
                           "\n" +
                           event_line("ADDED", 10));
  await_end_of_watch();
  EXPECT_THAT(seen, ElementsAre("2", "3", "4", "9", "410 too old"));
  EXPECT_EQ(log, "the watch of pods broke: unexpected EOF\n");
}

TEST_F(RealClient, AWatchOutlastsARestartOfTheServer) {
  const int port = server->port();
  server.reset();
  watch_from("5");
  await(reactor, [&] { return contains(log, "connection refused"); });
  server.emplace(reactor, must(listen_tcp("127.0.0.1", port)), http::ServerOptions(),
                 [this](auto exchange) { waiting.push_back(std::move(exchange)); });
  accept_watch("5")->write(event_line("ADDED", 6));
  await(reactor, [&] { return !seen.empty(); });
  EXPECT_THAT(seen, ElementsAre("6"));
}

TEST_F(RealClient, AWatchDoesNotResumeFromAmongItsInitialObjects) {
  watch_from("");
  accept_watch("")->write(event_line("ADDED", 7) + event_line("ADDED", 3));
  await_end_of_watch();
  EXPECT_THAT(seen, ElementsAre("7", "3", testing::StartsWith("410")));
}

TEST_F(RealClient, AWatchEndsAtARefusalOrAtNonsense) {
  watch_from("1");
  next_exchange()->respond({403, {}, kube::ApiError{403, "Forbidden", "not you"}.to_status().dump(2)});
  await_end_of_watch();
  watch_from("1");
  accept_watch("1")->write("nonsense\n");
  await_end_of_watch();
  EXPECT_THAT(seen, ElementsAre("403 not you", "0 the server sent what is no watch event: \"nonsense\""));
}

TEST_F(RealClient, ADroppedWatchHearsNothingAndIsClosed) {
  watch_from("1");
  const auto stream = accept_watch("1");
  stream->write(event_line("ADDED", 2));
  watch.cancel();
  await(reactor, [&] { return !stream->open(); });
  EXPECT_THAT(seen, ElementsAre());
}

}  // namespace
}  // namespace fauxlet::wire
