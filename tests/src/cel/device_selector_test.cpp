#include "fauxlet/cel/device_selector.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "tests/src/cel/table.hpp"

namespace fauxlet::cel {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

Result<DeviceSelector, SelectorError> selector(const std::string& expression) {
  return DeviceSelector::compile(expression, {.list_attributes = false, .list_functions = false});
}

std::string verdict_on(const std::string& expression) {
  constexpr std::array kNames = {"Compilation", "NotBoolean", "TooExpensive"};
  const auto compiled = selector(expression);
  return compiled ? "Accepted" : kNames.at(static_cast<std::size_t>(compiled.error().kind));
}

/// Each item of the list costs 3, and each negation 1.
std::string with_added_cost(const std::string& expression, std::int64_t cost) {
  std::string padded = fmt::format("({}) && device.driver.split('',{}).all(p, true)", expression, cost / 3);
  for (std::int64_t unit = 0; unit < cost % 3; ++unit) padded += " && !false";
  return padded;
}

std::string on_gpu(const std::string& expression) {
  const Device gpu("gpu.example.com", *parse_json(R"({
    "attributes": {"model": {"string": "Heron"}, "cores": {"int": 12}, "ecc": {"bool": false},
                   "firmware": {"version": "1.10.0"}, "fabric.example.org/speed": {"int": 100}},
    "capacity": {"memory": {"value": "16Gi"}}})"));
  const Result<bool> matched = selector(expression)->matches(gpu);
  return matched ? (*matched ? "true" : "false") : matched.error().message;
}

TEST(DeviceSelector, AcceptsWhatKubernetesDoesToTheLastUnitOfCost) {
  const std::vector<Row> rows = read_table("selector_verdicts.tsv");
  ASSERT_GT(rows.size(), 200U);
  for (const auto& [outcome, expression] : rows) {
    const auto headroom = parse_integer(outcome);
    EXPECT_EQ(verdict_on(expression), headroom ? "Accepted" : outcome) << expression;
    if (!headroom) continue;
    EXPECT_EQ(verdict_on(with_added_cost(expression, *headroom)), "Accepted") << expression;
    EXPECT_EQ(verdict_on(with_added_cost(expression, *headroom + 1)), "TooExpensive") << expression;
  }
}

TEST(DeviceSelector, SaysWhereAnExpressionIsWrong) {
  EXPECT_EQ(selector("true &&\ndevice.colour == 'red'").error().message,
            "compilation failed: ERROR: <input>:2:7: undefined field 'colour'\n | device.colour == 'red'\n | ......^");
  EXPECT_EQ(selector("device.driver").error().message, "must evaluate to bool or the unknown type, not string");
}

TEST(DeviceSelector, KnowsSharingOnlyBehindItsGate) {
  EXPECT_EQ(on_gpu("device.allowMultipleAllocations"), "false");
  EXPECT_FALSE(DeviceSelector::compile("device.allowMultipleAllocations", {.consumable_capacity = false}));
}

TEST(DeviceSelector, ReadsEachTypeOfValue) {
  EXPECT_EQ(on_gpu("device.driver == 'gpu.example.com'"), "true");
  EXPECT_EQ(on_gpu("device.attributes[device.driver].model.startsWith('Her')"), "true");
  EXPECT_EQ(on_gpu("device.attributes[device.driver].cores > 12"), "false");
  EXPECT_EQ(on_gpu("device.attributes[device.driver].ecc"), "false");
  EXPECT_EQ(on_gpu("device.attributes[device.driver].firmware.isGreaterThan(semver('1.9.0'))"), "true");
  EXPECT_EQ(on_gpu("device.capacity[device.driver].memory == quantity('16384Mi')"), "true");
}

TEST(DeviceSelector, KeepsDomainsApartAndReadsAnUnknownOneAsEmpty) {
  EXPECT_EQ(on_gpu("device.attributes['fabric.example.org'].speed == 100"), "true");
  EXPECT_EQ(on_gpu("has(device.attributes[device.driver].speed)"), "false");
  EXPECT_EQ(on_gpu("size(device.attributes['nowhere']) == 0"), "true");
  EXPECT_EQ(on_gpu("'nowhere' in device.attributes"), "false");
}

TEST(DeviceSelector, FailsOnAMissingAttributeOrAResultThatIsNoBool) {
  EXPECT_EQ(on_gpu("device.attributes[device.driver].tier == 'gold'"), "no such key: tier");
  EXPECT_THAT(on_gpu("device.attributes[device.driver].cores"), StartsWith("CEL result of type int could not be"));
}

TEST(DeviceSelector, ListsTheFieldsThatItNames) {
  using enum DeviceField::Kind;
  const auto compiled = selector(
      "cel.bind(a, device.attributes['d'], a.x == 1 && has(a.y) && 'z' in a && a['x'] == 2) && "
      "device.capacity['e'].?m.hasValue() && [{'k': {'l': {'m': true}}}].all(a, a.k.l.m)");
  EXPECT_THAT(compiled->fields(), ElementsAre(DeviceField{Attribute, "d", "x"}, DeviceField{Attribute, "d", "y"},
                                              DeviceField{Attribute, "d", "z"}, DeviceField{Capacity, "e", "m"}));
}

TEST(DeviceSelector, ReadsListAttributesAndStillKnowsTheSizeOfScalars) {
  const Device device(
      "d",
      *parse_json(
          R"({"attributes": {"numa": {"ints": [0, 1]}, "model": {"string": "X2"}, "v": {"versions": ["1.2.3"]}}})"));
  for (const char* expression :
       {"device.attributes['d'].numa.includes(1) && !device.attributes['d'].numa.includes(2)",
        "device.attributes['d'].model.includes('X2')", "device.attributes['d'].v.exists(each, each.minor() == 2)",
        "device.attributes['d'].model.lowerAscii().endsWith('x2')"}) {
    const auto selector = DeviceSelector::compile(expression);
    ASSERT_TRUE(selector) << expression << ": " << selector.error().message;
    EXPECT_TRUE(selector->matches(device).value_or(false)) << expression;
  }
}

}  // namespace
}  // namespace fauxlet::cel
