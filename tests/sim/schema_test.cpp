#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <set>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/scenario/finder.hpp"
#include "sim/scenario/json_schema.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/world/systems.hpp"

namespace fauxlet::sim {
namespace {

/// A value in a scenario, the part of the schema that describes it, and a way to put another in its place.
struct Described {
  Json value;
  Json schema;
  std::string where;
  std::function<Json(Json)> replaced;
};

/// The keywords of JSON Schema that the format's own uses.
class SchemaWalk {
 public:
  /// False if the schema refuses the value. Otherwise `found` has it and all its parts.
  bool walk(const Described& at, std::vector<Described>& found) const {
    if (at.schema.has("$ref")) {
      const std::string name = split(at.schema["$ref"].str(), '/').back();
      return walk({at.value, root["definitions"][name], name, at.replaced}, found);
    }
    for (std::size_t i = 0; i < at.schema["anyOf"].size(); ++i) {
      const std::size_t before = found.size();
      if (walk({at.value, at.schema["anyOf"].item(i), at.where + "/" + std::to_string(i), at.replaced}, found))
        return true;
      found.resize(before);
    }
    if (at.schema.has("anyOf") || !admits(at.schema, at.value)) return false;
    found.push_back(at);
    for (std::size_t i = 0; i < at.value.items().size(); ++i) {
      const auto replaced = [list = at.value, outer = at.replaced, i](Json item) mutable {
        list.edit_items()[i] = std::move(item);
        return outer(list);
      };
      if (at.schema.has("items") && !walk({at.value.item(i), at.schema["items"], at.where + "/items", replaced}, found))
        return false;
    }
    return std::ranges::all_of(at.value.members(), [&](const Json::Member& member) {
      const Json* named = at.schema["properties"].find(member.key);
      const Json& schema = named != nullptr ? *named : at.schema["additionalProperties"];
      const auto replaced = [map = at.value, outer = at.replaced, key = member.key](Json value) mutable {
        return outer(map.set(key, std::move(value)));
      };
      if (schema.is_null() || (at.schema.has("patternProperties") && member.key.starts_with('$'))) return true;
      return walk({member.value, schema, at.where + "/" + (named != nullptr ? member.key : "*"), replaced}, found);
    });
  }

  const Json root = scenario_json_schema();

 private:
  static bool admits(const Json& schema, const Json& value) {
    if (schema.is_bool()) return schema.boolean();
    const std::string type = value.is_map() ? "object" : value.is_list() ? "array" : std::string(value.type_name());
    const Json types = schema["type"].is_list() ? schema["type"] : Json::list({schema["type"]});
    if (schema.has("type") && !types.contains(type) && !(value.is_int() && types.contains("number"))) return false;
    if (schema.has("enum") && !schema["enum"].contains(value)) return false;
    if (value.is_string() && schema.has("pattern")) return Regex::compile(schema["pattern"].str())->search(value.str());
    if (value.is_int())
      return value.integer() >= schema["minimum"].integer(INT64_MIN) &&
             value.integer() <= schema["maximum"].integer(INT64_MAX);
    return std::ranges::all_of(schema["required"].strings(), [&](const std::string& key) { return value.has(key); });
  }
};

void collect_closed_maps(const Json& schema, std::set<std::set<std::string>>& key_sets) {
  std::set<std::string> keys;
  for (const Json::Member& property : schema["properties"].members()) keys.insert(property.key);
  if (schema["additionalProperties"] == Json(false)) key_sets.insert(keys);
  for (const Json& item : schema.items()) collect_closed_maps(item, key_sets);
  for (const Json::Member& member : schema.members()) collect_closed_maps(member.value, key_sets);
}

TEST(JsonSchema, TakesEveryShippedScenarioAndOffersTheKeysValuesAndRangesOfTheLoader) {
  const std::vector<System> systems = systems_with({});
  const FoundScenarios found = find_scenarios({"tests/fuzz/inputs/scenario/every-key", "scenarios"}, systems);
  ASSERT_TRUE(found.errors.empty()) << found.errors.front().message;
  const SchemaWalk schema;
  std::set<std::set<std::string>> unreached;
  collect_closed_maps(schema.root, unreached);

  std::set<std::string> compared;
  for (const Scenario& scenario : found.scenarios) {
    std::vector<Described> parts;
    EXPECT_TRUE(schema.walk({scenario.source.json(), schema.root, "", std::identity()}, parts)) << scenario.name;
    for (const Described& part : parts) {
      if (!compared.insert(part.where).second) continue;
      // A value of a pattern may be anything that an operator can stand for.
      if (part.where.starts_with("views/") && std::ranges::count(part.where, '/') > 1) continue;
      const auto choices_for = [&](const Json& wrong) -> std::set<std::string> {
        try {
          read_scenario(scenario.source.with(part.replaced(wrong)), systems);
          ADD_FAILURE() << "the loader takes " << wrong << " at " << part.where;
          return {};
        } catch (const InputError& error) {
          return {error.choices.begin(), error.choices.end()};
        }
      };
      if (part.schema["additionalProperties"] == Json(false)) {
        std::set<std::string> keys;
        for (const Json::Member& property : part.schema["properties"].members()) keys.insert(property.key);
        EXPECT_EQ(choices_for(Json(part.value).set("zzz", 1)), keys) << part.where;
        unreached.erase(keys);
      }
      if (part.schema.has("enum")) {
        const std::set<std::string> choices = choices_for("zzz");
        if (!choices.empty()) {
          EXPECT_THAT(part.schema["enum"].strings(), testing::UnorderedElementsAreArray(choices)) << part.where;
        }
      }
      if (part.schema.has("minimum")) choices_for(part.schema["minimum"].integer() - 1);
      if (part.schema.has("maximum")) choices_for(part.schema["maximum"].integer() + 1);
    }
  }
  EXPECT_THAT(unreached, testing::IsEmpty()) << "add these to tests/fuzz/inputs/scenario/every-key";
}

}  // namespace
}  // namespace fauxlet::sim
