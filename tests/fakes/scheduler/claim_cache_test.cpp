#include "fakes/scheduler/claim_cache.hpp"

#include <gmock/gmock.h>

#include <string>

#include "tests/fakes/scheduler/objects.hpp"

namespace fauxlet::fakes::scheduler {
namespace {

class ClaimCacheWithOneDevice : public testing::Test {
 protected:
  ClaimCacheWithOneDevice() {
    const Json slice = yaml("spec: {driver: d, nodeName: here, pool: {name: p}, devices: [{name: only}]}");
    inventory_.update_slice({}, object_named("slice", slice));
    cache_.observe(key_, claim_at(1, Json()));
  }

  static kube::Object claim_at(int version, const Json& allocation, const std::string& name = "claim") {
    Json body;
    body.set_at({"metadata", "resourceVersion"}, std::to_string(version));
    body.set_at({"status", "allocation"}, allocation);
    return object_named(name, body);
  }

  bool taken() const { return inventory_.devices_on(node_named("here")).devices.front()->taken(); }

  const kube::Key key_{"default", "claim"};
  const Json allocation_ = yaml("devices: {results: [{driver: d, pool: p, device: only}]}");
  int times_freed_ = 0;
  Inventory inventory_;
  ClaimCache cache_{inventory_, [this](const ClaimCache::Change& change) { times_freed_ += change.devices_freed; }};
};

TEST_F(ClaimCacheWithOneDevice, HoldsItFromTheDecisionUntilTheWatchShowsItFree) {
  cache_.set_pending(key_, allocation_);
  EXPECT_TRUE(taken());
  cache_.assume(claim_at(3, allocation_));
  cache_.set_pending(key_, Json());
  cache_.observe(key_, claim_at(2, Json()));
  EXPECT_TRUE(taken());
  cache_.observe(key_, claim_at(3, allocation_));
  EXPECT_TRUE(taken());
  EXPECT_EQ(times_freed_, 0);
  cache_.observe(key_, claim_at(4, Json()));
  EXPECT_FALSE(taken());
  EXPECT_EQ(times_freed_, 1);
}

TEST_F(ClaimCacheWithOneDevice, FreesItWhenTheWriteFails) {
  cache_.set_pending(key_, allocation_);
  cache_.set_pending(key_, Json());
  EXPECT_FALSE(taken());
  EXPECT_EQ(times_freed_, 1);
}

TEST_F(ClaimCacheWithOneDevice, IgnoresAReplyThatTheWatchHasOvertaken) {
  cache_.observe(key_, claim_at(2, allocation_));
  cache_.observe(key_, {});
  cache_.assume(claim_at(2, allocation_));
  EXPECT_FALSE(taken());
}

TEST_F(ClaimCacheWithOneDevice, DropsAnAssumedClaimThatTheWatchSkipped) {
  cache_.assume(claim_at(5, allocation_, "unseen"));
  EXPECT_TRUE(taken());
  cache_.observe(key_, claim_at(9, Json()));
  EXPECT_FALSE(taken());
}

}  // namespace
}  // namespace fauxlet::fakes::scheduler
