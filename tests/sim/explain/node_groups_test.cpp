#include <random>

#include "fakes/scheduler/allocator/search.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/explain/supply.hpp"
#include "tests/sim/explain/explaining.hpp"

namespace fauxlet::sim::explain {
namespace {

kube::Object object_from(const std::string& text) { return kube::Object(*parse_yaml(text)); }

kube::ResourceClaim claim_where(const std::string& expression, unsigned count) {
  return object_from(fmt::format(
      "{{metadata: {{name: c}}, spec: {{devices: {{requests: [{{name: r, exactly: {{{}, count: {}}}}}]}}}}}}",
      gpu_where(expression), count));
}

/// Each node has two devices with a serial number of their own, of which some are held.
Evidence fleet_of(unsigned nodes, std::mt19937& random) {
  Evidence evidence;
  evidence.cover_all_kinds();
  evidence.add(kube::kDeviceClasses, object_from("{metadata: {name: gpu.example.com}}"));
  for (unsigned node = 0; node < nodes; ++node) {
    std::string devices;
    for (unsigned device = 0; device < 2; ++device) {
      devices += fmt::format(
          "{{name: d{0}, attributes: {{serial: {{string: s{1}}}, index: {{int: {1}}}, model: {{string: m{2}}}}}}},",
          device, (2 * node) + device, random() % 2);
      if (random() % 3 != 0) continue;
      evidence.add(kube::kResourceClaims,
                   object_from(fmt::format("{{metadata: {{name: h{0}-{1}}}, status: {{allocation: {{devices: "
                                           "{{results: [{{driver: gpu.example.com, pool: n{0}, device: d{1}}}]}}}}}}}}",
                                           node, device)));
    }
    evidence.add(kube::kResourceSlices,
                 object_from(fmt::format("{{metadata: {{name: n{0}}}, spec: {{driver: gpu.example.com, nodeName: n{0}, "
                                         "pool: {{name: n{0}, resourceSliceCount: 1}}, devices: [{1}]}}}}",
                                         node, devices)));
  }
  return evidence;
}

TEST(NodeGroups, GiveWhatTryingEveryNodeGives) {
  std::mt19937 random(19);  // NOLINT(bugprone-random-generator-seed): a test is to repeat.
  const Evidence evidence = fleet_of(24, random);
  fakes::scheduler::Inventory inventory;
  Supply supply(evidence, inventory);
  const std::vector<std::string> forms = {"gpu.serial == 's#'",
                                          "gpu.serial != 's#' && gpu.model == 'm0'",
                                          "gpu.index == # || gpu.model == 'm1'",
                                          "gpu.index > #",
                                          "'s' + gpu.serial == 'ss#'",
                                          "gpu.index == # + 1",
                                          "gpu.exists(key, gpu[key] == 's#')",
                                          "gpu['ser' + 'ial'] == 's#'",
                                          "gpu.serial.endsWith('#')",
                                          "!(gpu.serial == 's#')"};
  std::size_t free = 0;
  for (std::size_t round = 0; round < 4 * forms.size(); ++round) {
    const std::string expression = replace_all(forms[round % forms.size()], "#", std::to_string(random() % 48));
    const kube::ResourceClaim claim = claim_where(expression, round / forms.size() == 3 ? 2 : 1);
    const auto demand = fakes::scheduler::Demand::of(inventory, {claim});
    NodePlaces expected;
    for (std::size_t place = 0; place < supply.nodes().size(); ++place) {
      if (find_devices(*demand, inventory.devices_on(supply.nodes()[place]))) expected.push_back(place);
    }
    EXPECT_EQ(supply.survey({claim}).all(Survey::Fit::Free), expected) << expression;
    free += expected.size();
  }
  EXPECT_GT(free, 100);
}

TEST(NodeGroups, DoNotMultiplyWithSerialNumbers) {
  std::mt19937 random(19);  // NOLINT(bugprone-random-generator-seed): a test is to repeat.
  const Evidence evidence = fleet_of(100, random);
  fakes::scheduler::Inventory inventory;
  const Supply supply(evidence, inventory);
  NodeGroups groups(inventory, supply.nodes());
  const NodeGroups::Sorting sorting =
      groups.sort_for(*fakes::scheduler::Demand::of(inventory, {claim_where("gpu.serial == 's7'", 1)}));
  // None, one or both devices of a node are held.
  EXPECT_EQ(sorting.groups.size(), 3);
  EXPECT_EQ(sorting.singled_out.size(), 1);
}

}  // namespace
}  // namespace fauxlet::sim::explain
