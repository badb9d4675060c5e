#include "src/controllers/lvm/keeper.hpp"

#include "src/controllers/lvm/teardown.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::controllers::lvm {
namespace {

using plugin::answer_with;
using plugin::from_yaml;
using plugin::is_request;
using testing::Return;

class LvmWrites : public testing::Test, protected plugin::MockedProcess {};

TEST_F(LvmWrites, KeeperLearnsTheDefaultsAndThenSendsOnlyRepairs) {
  const kube::Object wanted(from_yaml("{metadata: {name: a}, spec: {size: 1}}"));
  kube::Object stored(from_yaml("{metadata: {name: a, labels: {theirs: x}}, spec: {size: 1, defaulted: true}}"));
  EXPECT_CALL(api, respond(is_request(kube::Verb::List, kube::kDaemonSets))).WillOnce(Return(answer_with(Json())));
  EXPECT_CALL(api, respond(is_request(kube::Verb::Create, kube::kDaemonSets)))
      .WillOnce(Return(answer_with(stored.json())));
  Keeper keeper(executor, api, kube::kDaemonSets, "");
  run(keeper.cache().synced());
  ASSERT_TRUE(run(keeper.keep({wanted})));

  stored.edit().set_at({"status", "ready"}, 1);
  api.notify({kube::WatchEvent::Type::Added, stored});
  ASSERT_TRUE(run(keeper.keep({wanted})));

  stored.edit().set_at({"spec", "added"}, true);
  api.notify({kube::WatchEvent::Type::Modified, stored});
  const Json repaired = from_yaml("{metadata: {name: a, labels: {theirs: x}}, spec: {size: 1}, status: {ready: 1}}");
  EXPECT_CALL(api, respond(testing::Field(&kube::Request::body, repaired))).WillOnce(Return(answer_with(repaired)));
  ASSERT_TRUE(run(keeper.keep({wanted})));
}

TEST_F(LvmWrites, TeardownDeletesTheSccsAfterThePods) {
  std::vector<std::string> deleted;
  bool just_deleted = false;
  ON_CALL(api, respond).WillByDefault([&](const kube::Request& request) {
    const bool deletes = request.verb == kube::Verb::Delete;
    if (deletes) deleted.push_back(request.resource.kind + " " + request.body["propagationPolicy"].str());
    const bool gone = std::exchange(just_deleted, deletes);
    return answer_with(from_yaml(gone ? "items: []" : "items: [{metadata: {name: x}}]"));
  });
  const Wanted wanted = wanted_for(kube::Object(kLvmClusters, {"ns", "main"}), {.ns = "ns"});
  EXPECT_EQ(*run(tear_down(api, wanted, "ns")), "");
  EXPECT_THAT(deleted, testing::ElementsAre("CSIDriver Background", "LVMVolumeGroup Background", "DaemonSet Foreground",
                                            "DaemonSet Foreground", "LVMVolumeGroupNodeStatus Background",
                                            "SecurityContextConstraints Background",
                                            "SecurityContextConstraints Background", "StorageClass Background"));
}

}  // namespace
}  // namespace fauxlet::controllers::lvm
