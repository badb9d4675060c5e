#include "fauxlet/admission/claim_reservation.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "fauxlet/core/waiting.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/executor/loop.hpp"

namespace fauxlet::admission {
namespace {

using Reads = ClaimReservation::Reads;

constexpr Duration kRoundTrip = 2ms;

/// Serves claims, and a watch that never reports a change.
class ClaimServer final : public kube::Client {
 public:
  explicit ClaimServer(Executor& executor) : executor_(executor) {}

  void put(const std::string& name, std::string_view reserved_uid) {
    claims_[name] = *parse_yaml(fmt::format(
        "{{metadata: {{namespace: shop, name: {}, uid: c1}}, status: {{reservedFor: [{{name: web, uid: {}}}]}}}}", name,
        reserved_uid));
  }

  Task<kube::ApiResult<kube::Response>> send(kube::Request request) override {
    co_await sleep(executor_, kRoundTrip, Wait::Transit);
    kube::Response response;
    if (request.verb == kube::Verb::List) {
      for (const auto& [name, claim] : claims_) response.body.edit("items").push(claim);
      co_return response;
    }
    ++gets;
    if (!claims_.contains(request.key.name)) co_return kube::ApiError{404, "NotFound", "no such claim", nullptr};
    response.body = claims_.at(request.key.name);
    co_return response;
  }
  Subscription watch(kube::Request, kube::WatchHandler) override { return Subscription::open(); }
  Task<kube::ApiResult<kube::Discovery>> discover() override { co_return kube::Discovery(); }

  int gets = 0;

 private:
  Executor& executor_;
  std::map<std::string, Json> claims_;
};

class ClaimReservationTest : public testing::Test {
 protected:
  ClaimReservationTest() {
    server.put("gpu", "p1");
    server.put("nic", "p1");
  }

  void start(Reads reads) {
    check.emplace(executor, server, reads);
    loop.run_for(1s);
  }

  Result<> admit() {
    const Time before = loop.now();
    const Result<> admitted = loop.run(executor, check->admit(pod));
    delay = loop.now() - before;
    return admitted;
  }

  sim::Loop loop;
  sim::VirtualExecutor& executor = loop.start("kubelet");
  ClaimServer server{executor};
  std::optional<ClaimReservation> check;
  Duration delay{};
  kube::Pod pod = kube::Object(*parse_yaml(R"(
    metadata: {namespace: shop, name: web, uid: p1}
    spec: {resourceClaims: [{name: a, resourceClaimName: gpu}, {name: b, resourceClaimName: nic}]})"));
};

TEST_F(ClaimReservationTest, LiveCostsOneRoundTripAClaim) {
  start(Reads::Live);
  EXPECT_TRUE(admit());
  EXPECT_EQ(server.gets, 2);
  EXPECT_EQ(delay, 2 * kRoundTrip);
}

TEST_F(ClaimReservationTest, CachedCostsNothingWhileTheCacheIsCurrent) {
  start(Reads::Cached);
  EXPECT_TRUE(admit());
  EXPECT_EQ(server.gets, 0);
  EXPECT_EQ(delay, 0s);
}

TEST_F(ClaimReservationTest, AStaleCacheIsOverruledByOneRead) {
  server.put("nic", "another");
  start(Reads::Cached);
  server.put("nic", "p1");
  EXPECT_TRUE(admit());
  EXPECT_EQ(server.gets, 1);
  EXPECT_EQ(delay, kRoundTrip);
}

TEST_F(ClaimReservationTest, ANamesakesReservationIsRefusedInEitherMode) {
  server.put("nic", "another");
  for (const Reads reads : {Reads::Live, Reads::Cached}) {
    start(reads);
    EXPECT_EQ(admit().error().message, "pod web (p1) is not allowed to use ResourceClaim nic (c1)");
  }
}

TEST_F(ClaimReservationTest, AClaimThatCannotBeReadRefusesNothing) {
  pod.edit().edit_at({"spec", "resourceClaims"}).push(Json::map({{"name", "c"}, {"resourceClaimName", "absent"}}));
  start(Reads::Live);
  EXPECT_TRUE(admit());
  EXPECT_EQ(server.gets, 3);
}

}  // namespace
}  // namespace fauxlet::admission
