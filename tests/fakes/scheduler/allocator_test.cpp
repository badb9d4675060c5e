#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/allocation.hpp"
#include "fakes/scheduler/allocator/capacity.hpp"
#include "fakes/scheduler/allocator/search.hpp"
#include "tests/fakes/scheduler/objects.hpp"
#include "tests/fakes/scheduler/puzzle.hpp"

namespace fauxlet::fakes::scheduler {
namespace {

using Allocations = Result<std::vector<Json>, SearchFailure>;

Allocations allocate_here(const Inventory& inventory, std::vector<kube::ResourceClaim> claims) {
  const Demand demand = *Demand::of(inventory, std::move(claims));
  const auto picks = find_devices(demand, inventory.devices_on(node_named("here")));
  if (!picks) return picks.error();
  Random random(0);
  return to_allocations(demand, *picks, "here", random);
}

TEST(Allocator, AgreesWithBruteForce) {
  constexpr int kPuzzles = 3000;
  int solvable = 0;
  for (std::uint64_t seed = 0; seed < kPuzzles; ++seed) {
    Random random(seed);
    const Puzzle puzzle = Puzzle::random(random);
    Inventory inventory;
    puzzle.publish(inventory);

    const Allocations found = allocate_here(inventory, puzzle.claims());
    const std::optional<Puzzle::Solution> expected = puzzle.brute_force();
    ASSERT_EQ(found.ok(), expected.has_value()) << "seed " << seed;
    if (!found) continue;
    const Puzzle::Solution solution = puzzle.read(*found);
    ASSERT_TRUE(puzzle.allows(solution)) << "seed " << seed;
    ASSERT_EQ(solution.front().way, expected->front().way) << "seed " << seed;
    ++solvable;
  }
  EXPECT_GT(solvable, kPuzzles / 4);
  EXPECT_LT(solvable, kPuzzles * 3 / 4);
}

class AllocatorOnManyDevices : public testing::Test {
 protected:
  /// Each device has an `id` of its own, and is on one of two boards.
  void publish(int devices) {
    Json slice = yaml("spec: {driver: d, nodeName: here, pool: {name: p, generation: 1, resourceSliceCount: 1}}");
    for (int index = 0; index < devices; ++index) {
      slice.edit_at({"spec", "devices"})
          .push(yaml(
              fmt::format("{{name: d{0}, attributes: {{id: {{int: {0}}}, board: {{int: {1}}}}}}}", index, index % 2)));
    }
    inventory_.update_slice({}, object_named("slice", slice));
    inventory_.update_class({}, object_named("any", {}));
  }

  Allocations allocate(int count, const std::string& constraints) {
    const std::string spec = fmt::format(
        "spec: {{devices: {{requests: [{{name: r, exactly: {{deviceClassName: any, count: {}}}}}], constraints: {}}}}}",
        count, constraints);
    return allocate_here(inventory_, {object_named("claim", yaml(spec))});
  }

  Inventory inventory_;
};

TEST_F(AllocatorOnManyDevices, DoesNotPermuteDevicesThatAreAlike) {
  publish(62);
  const Allocations found = allocate(32, "[{matchAttribute: d/board}]");
  ASSERT_FALSE(found.ok());
  EXPECT_EQ(found.error().kind, SearchFailure::Kind::NoFit);
  EXPECT_TRUE(allocate(31, "[{matchAttribute: d/board}]").ok());
}

TEST_F(AllocatorOnManyDevices, EndsAnExplodingSearchAtItsBudget) {
  publish(31);
  const Allocations found = allocate(32, "[{requests: [other], distinctAttribute: d/id}]");
  ASSERT_FALSE(found.ok());
  EXPECT_EQ(found.error().kind, SearchFailure::Kind::OverBudget);
}

TEST_F(AllocatorOnManyDevices, ReleasedDevicesComeBack) {
  publish(3);
  const Json first = allocate(2, "[]")->front();
  inventory_.hold(first);
  EXPECT_FALSE(allocate(2, "[]").ok());
  inventory_.release(first);
  EXPECT_EQ(allocate(2, "[]")->front(), first);
}

TEST(Capacity, FollowsTheRequestPolicy) {
  const auto consumed = [](const std::string& policy, const std::string& requests) -> std::string {
    const auto amounts = capacity_to_consume(yaml("x: {value: 10, requestPolicy: " + policy + "}"), yaml(requests));
    return amounts ? amounts->at("x").str() : "none";
  };
  EXPECT_EQ(consumed("null", "{}"), "10");
  EXPECT_EQ(consumed("null", "{x: 1500m}"), "1500m");
  EXPECT_EQ(consumed("null", "{x: 11}"), "none");
  EXPECT_EQ(consumed("null", "{other: 1}"), "none");
  EXPECT_EQ(consumed("{default: 2}", "{}"), "2");
  EXPECT_EQ(consumed("{validValues: [2, 5]}", "{x: 3}"), "5");
  EXPECT_EQ(consumed("{validValues: [2, 5]}", "{x: 6}"), "none");
  EXPECT_EQ(consumed("{validRange: {min: 2}}", "{x: 1}"), "2");
  EXPECT_EQ(consumed("{validRange: {min: 1, step: 3, max: 8}}", "{x: 5}"), "7");
  EXPECT_EQ(consumed("{validRange: {min: 1, step: 3, max: 8}}", "{x: 8}"), "none");
}

}  // namespace
}  // namespace fauxlet::fakes::scheduler
