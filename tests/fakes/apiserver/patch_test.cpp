#include <cstddef>
#include <string>

#include "fakes/apiserver/patch/patches.hpp"
#include "fauxlet/core/random.hpp"
#include "src/core/merge_diff.hpp"
#include "tests/fakes/apiserver/fixture.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

Json random_map(Random& random, int depth) {
  Json map = Json::map();
  for (std::size_t left = random.below(4); left > 0; --left) {
    const std::string key(1, "ab/~"[random.below(4)]);
    const std::size_t kind = random.below(depth > 0 ? 4 : 2);
    const std::size_t number = random.below(3);
    map.set(key, kind == 0 ? Json(number) : kind == 1 ? Json::list({number}) : random_map(random, depth - 1));
  }
  return map;
}

void add_operations_between(const Json& from, const Json& to, const std::string& path, Json& operations) {
  if (!from.is_map() || !to.is_map()) {
    operations.push(Json::map({{"op", "add"}, {"path", path}, {"value", to}}));
    return;
  }
  const auto path_of = [&](const std::string& key) {
    return path + "/" + (key == "/" ? "~1" : key == "~" ? "~0" : key);
  };
  for (const Json::Member& member : from.members()) {
    if (!to.has(member.key)) operations.push(Json::map({{"op", "remove"}, {"path", path_of(member.key)}}));
  }
  for (const auto& [key, value] : to.members()) add_operations_between(from[key], value, path_of(key), operations);
}

TEST(Patch, EachKindLeadsFromAnyValueToAnyOtherAndLeavesItsInputAlone) {
  Random random(3);
  for (int round = 0; round < 500; ++round) {
    const Json from = random_map(random, 3);
    const Json to = random_map(random, 3);
    const Json untouched = from.clone();
    Json operations = Json::list();
    add_operations_between(from, to, "", operations);

    ASSERT_EQ(merge_patch(from, merge_patch_between(from, to)), to);
    ASSERT_EQ(*strategic_patch(from, merge_patch_between(from, to), kFreeForm), to);
    ASSERT_EQ(*json_patch(from, operations), to);
    ASSERT_EQ(from, untouched);
  }
}

TEST(Patch, AMergePatchThatChangesNothingSharesItsTarget) {
  const Json target = from_yaml("{a: {b: [1]}, c: text}");
  EXPECT_TRUE(merge_patch(target, target.clone()).shares(target));
}

TEST(Patch, JsonPatchEditsLists) {
  const auto patched = json_patch(from_yaml("list: [a, b, c]"), from_yaml(R"(
    - {op: add, path: /list/-, value: d}
    - {op: remove, path: /list/0}
    - {op: copy, from: /list/-1, path: /list/0}
    - {op: move, from: /list/1, path: /moved}
    - {op: replace, path: /list/1, value: e}
    - {op: test, path: /absent, value: null})"));
  EXPECT_EQ(*patched, from_yaml("{list: [d, e, d], moved: b}"));
}

TEST(Patch, JsonPatchRefusesWhatDoesNotApply) {
  for (const char* operation :
       {"{op: add, path: /list/2, value: x}", "{op: remove, path: /list/x}", "{op: add, path: /a/b, value: x}",
        "{op: add, path: list, value: x}", "{op: shuffle, path: /list}", "{op: move, from: /list, path: /list/0}",
        "{op: remove, path: ''}"}) {
    const auto patched = json_patch(from_yaml("list: [a]"), Json::list({from_yaml(operation)}));
    ASSERT_FALSE(patched) << operation;
    EXPECT_EQ(patched.error().code, 422);
  }
}

TEST(Patch, JsonPatchCannotGrowADocumentWithoutBound) {
  Json doublings;
  for (int i = 0; i < 64; ++i)
    doublings.push(Json::map({{"op", "copy"}, {"from", ""}, {"path", fmt::format("/{}", i)}}));
  EXPECT_FALSE(json_patch(Json::map({{"padding", std::string(100'000, 'x')}}), doublings));
}

TEST(Patch, StrategicPatchRefusesFaultyDirectives) {
  const Schema& schema = *builtin_schema("apps/v1", "Deployment");
  EXPECT_FALSE(strategic_patch(Json::map(), from_yaml("spec: {$patch: shuffle}"), schema));
  EXPECT_FALSE(strategic_patch(Json::map(), from_yaml("spec: {$retainKeys: [paused], replicas: 1}"), schema));
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
