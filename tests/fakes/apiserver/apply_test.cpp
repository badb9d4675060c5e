#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fakes/apiserver/ownership/field_set.hpp"
#include "fauxlet/core/random.hpp"
#include "tests/fakes/apiserver/fixture.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

FieldSet random_places(Random& random, int depth) {
  FieldSet places = random.chance(0.4) ? FieldSet::self() : FieldSet();
  for (const char* step : {"f:a", "f:b"}) {
    if (depth > 0 && random.chance(0.7)) places.set_under(step, random_places(random, depth - 1));
  }
  return places;
}

TEST(FieldSet, ActsAsASetOfPaths) {
  Random random(5);
  for (int round = 0; round < 300; ++round) {
    const FieldSet left = random_places(random, 3);
    const FieldSet right = random_places(random, 3);
    std::vector<std::string> either;
    std::vector<std::string> both;
    std::vector<std::string> only_left;
    std::ranges::set_union(left.paths(), right.paths(), std::back_inserter(either));
    std::ranges::set_intersection(left.paths(), right.paths(), std::back_inserter(both));
    std::ranges::set_difference(left.paths(), right.paths(), std::back_inserter(only_left));
    ASSERT_EQ((left | right).paths(), either);
    ASSERT_EQ((left & right).paths(), both);
    ASSERT_EQ((left - right).paths(), only_left);
    ASSERT_EQ((left - right) | (left & right), left);
  }
}

/// Ownership of the keys of one map, by the rules alone.
struct OwnershipModel {
  std::map<std::string, std::string> values = {{"base", "x"}};
  std::map<std::string, std::set<std::string>> owners;

  bool conflicts(const std::string& manager, const Json& data) {
    return std::ranges::any_of(data.members(), [&](const Json::Member& member) {
      const std::set<std::string>& present = owners[member.key];
      return present.size() > present.count(manager) && member.value != values.at(member.key);
    });
  }

  void write(const std::string& manager, const Json& data, bool applies) {
    for (auto& [key, present] : owners) {
      if (applies && !data.has(key) && present.erase(manager) > 0 && present.empty()) values.erase(key);
    }
    for (const auto& [key, value] : data.members()) {
      const bool changes = value != values[key];
      if (changes) owners[key].clear();
      if (changes || applies) owners[key].insert(manager);
      values[key] = value.str();
    }
  }
};

using ApplyTest = ServerTest;

TEST_F(ApplyTest, RandomAppliersAndUpdatersOwnWhatTheRulesSay) {
  create(kube::kConfigMaps, "{metadata: {name: a}, data: {base: x}}");
  OwnershipModel model;
  Random random(17);
  int conflicts = 0;
  for (int step = 0; step < 600; ++step) {
    // Long runs of plain updates make the server work out what it has only noted.
    const bool applies = step % 100 < 60 && random.chance(0.7);
    kube::Request sent = request(kube::Verb::Patch, kube::kConfigMaps, "a",
                                 from_yaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"));
    sent.patch_type = applies ? kube::PatchType::Apply : kube::PatchType::Merge;
    sent.field_manager = fmt::format("{}{}", applies ? "applier" : "updater", random.below(3));
    sent.force = applies && random.chance(0.5);
    for (const char* key : {"k", "l", "m", "o"}) {
      if (random.chance(0.4)) sent.body.set_at({"data", key}, std::to_string(random.below(2)));
    }

    const bool refused = applies && !sent.force && model.conflicts(sent.field_manager, sent.body["data"]);
    ASSERT_EQ(server.send(sent).ok(), !refused) << "step " << step;
    conflicts += refused ? 1 : 0;
    if (!refused) model.write(sent.field_manager, sent.body["data"], applies);
    Json expected;
    for (const auto& [key, value] : model.values) expected.set(key, value);
    ASSERT_EQ(server.api.peek(kube::kConfigMaps, sent.key).json()["data"], expected) << "step " << step;
  }
  EXPECT_GT(conflicts, 20);
}

TEST_F(ApplyTest, ManagedFieldsAppearOnlyWhenAskedFor) {
  EXPECT_FALSE(create(kube::kConfigMaps, "{metadata: {name: a}, data: {k: v}}").metadata().has("managedFields"));
  kube::Request sent = request(kube::Verb::Get, kube::kConfigMaps, "a");
  sent.managed_fields = true;
  EXPECT_EQ(must(sent).metadata()["managedFields"].item(0)["manager"], "test");
}

TEST_F(ApplyTest, ApplyingAgainWritesNothing) {
  kube::Request sent = request(kube::Verb::Patch, kube::kPods, "a", from_yaml(R"(
    {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostNetwork: false, containers: [{name: c, image: x,
      ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}}]}})"));
  sent.patch_type = kube::PatchType::Apply;
  const kube::Object first = must(sent);
  server.loop.run_for(1min);
  EXPECT_EQ(must(sent), first);
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
