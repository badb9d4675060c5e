#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "tests/fakes/scheduler/objects.hpp"
#include "tests/fakes/scheduler/puzzle.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

int number_from(Random& random, int least, int most) {
  return least + static_cast<int>(random.below(static_cast<std::size_t>(most - least + 1)));
}

Puzzle::Unit random_unit(Random& random) {
  Puzzle::Unit unit;
  unit.pool = random.below(2);
  unit.colour = number_from(random, 0, 1);
  if (random.chance(0.9)) unit.numa = number_from(random, 0, 2);
  unit.on_this_node = random.chance(0.92);
  unit.outdated = random.chance(0.05);
  unit.tainted = random.chance(0.08);
  unit.tainted_by_rule = random.chance(0.05);
  if (random.chance(0.35)) unit.counters = number_from(random, 1, 3);
  unit.shareable = random.chance(0.25);
  unit.stepped = unit.shareable && random.chance(0.5);
  if (random.chance(0.15)) unit.held = number_from(random, 1, 5);
  return unit;
}

Puzzle::Way random_way(Random& random, std::string name) {
  Puzzle::Way way{.name = std::move(name)};
  way.count = random.chance(0.15) ? 0 : number_from(random, 1, 2);
  if (random.chance(0.45)) way.colour = number_from(random, 0, 1);
  if (random.chance(0.35)) way.capacity = number_from(random, 1, Puzzle::kCapacity + 1);
  way.tolerant = random.chance(0.4);
  return way;
}

Puzzle::Want random_want(Random& random, std::size_t claim, const std::string& name) {
  if (random.chance(0.3)) return {claim, name, {random_way(random, name + "/a"), random_way(random, name + "/b")}};
  Puzzle::Want want{claim, name, {random_way(random, name)}};
  want.ways.front().admin = random.chance(0.12);
  return want;
}

std::string unit_name(std::size_t index) { return fmt::format("u{}", index); }

Json amount(int value) { return Json::map({{"value", std::to_string(value)}}); }

Json device_of(const Puzzle::Unit& unit, std::size_t index) {
  Json device = Json::map({{"name", unit_name(index)}, {"nodeName", unit.on_this_node ? "here" : "there"}});
  device.set_at({"attributes", "colour", "int"}, unit.colour);
  if (unit.numa) device.set_at({"attributes", index % 2 == 0 ? "numa" : "d/numa", "int"}, *unit.numa);
  if (unit.tainted) device.edit("taints").push(Json::map({{"key", "worn"}, {"effect", "NoSchedule"}}));
  if (unit.counters > 0) {
    const Json counters = Json::map({{"slots", amount(unit.counters)}});
    device.edit("consumesCounters").push(Json::map({{"counterSet", "card"}, {"counters", counters}}));
  }
  device.set("allowMultipleAllocations", unit.shareable);
  device.set_at({"capacity", "lanes"}, amount(Puzzle::kCapacity));
  if (unit.stepped) {
    const Json range = Json::map({{"min", "2"}, {"step", "2"}});
    device.set_at({"capacity", "lanes", "requestPolicy"}, Json::map({{"default", "2"}, {"validRange", range}}));
  }
  return device;
}

Json slice_spec(std::size_t pool, bool outdated) {
  const Json counters = Json::map({{"slots", amount(Puzzle::kCounterTotal)}});
  // Keeps the slice in the node's view even if none of the puzzle's units is there.
  const Json anchor = Json::map({{"name", "anchor"}, {"allNodes", true}});
  return Json::map(
      {{"driver", "d"},
       {"pool",
        Json::map({{"name", std::to_string(pool)}, {"generation", outdated ? 1 : 2}, {"resourceSliceCount", 1}})},
       {"perDeviceNodeSelection", true},
       {"sharedCounters", Json::list({Json::map({{"name", "card"}, {"counters", counters}})})},
       {"devices", Json::list({anchor})}});
}

Json selecting(const std::string& expression) {
  return Json::list({Json::map({{"cel", Json::map({{"expression", expression}})}})});
}

Json request_of(const Puzzle::Way& way) {
  Json request = Json::map({{"deviceClassName", "units"}, {"adminAccess", way.admin}});
  request.set("allocationMode", way.count == 0 ? "All" : "ExactCount");
  if (way.count > 0) request.set("count", way.count);
  if (way.colour) request.set("selectors", selecting(fmt::format("device.attributes['d'].colour == {}", *way.colour)));
  if (way.capacity) request.set_at({"capacity", "requests", "lanes"}, std::to_string(*way.capacity));
  if (way.tolerant) request.edit("tolerations").push(Json::map({{"operator", "Exists"}}));
  return request;
}

}  // namespace

Puzzle Puzzle::random(Random& random) {
  Puzzle puzzle;
  for (int left = number_from(random, 2, 6); left > 0; --left) {
    // Twins make the search skip devices.
    const bool twin = !puzzle.units.empty() && random.chance(0.4);
    puzzle.units.push_back(twin ? Unit(puzzle.units.back()) : random_unit(random));
    if (twin && random.chance(0.3)) puzzle.units.back().numa = number_from(random, 0, 2);
  }
  std::size_t claim = 0;
  for (int left = number_from(random, 1, 3); left > 0; --left) {
    if (!puzzle.wants.empty() && random.chance(0.3)) ++claim;
    puzzle.wants.push_back(random_want(random, claim, fmt::format("r{}", left)));
  }
  for (int left = number_from(random, -1, 2); left > 0; --left) {
    Rule rule{.claim = random.below(claim + 1), .distinct = random.chance(0.4)};
    for (const Want& want : puzzle.wants) {
      if (want.claim != rule.claim || random.chance(0.5)) continue;
      rule.requests.push_back(random.chance(0.5) ? want.name : want.ways.back().name);
    }
    puzzle.rules.push_back(rule);
  }
  return puzzle;
}

void Puzzle::publish(Inventory& inventory) const {
  const Json class_spec = Json::map({{"selectors", selecting("has(device.attributes['d'].colour)")}});
  inventory.update_class({}, object_named("units", Json::map({{"spec", class_spec}})));

  std::map<std::pair<std::size_t, bool>, Json> slices;
  for (std::size_t index = 0; index < units.size(); ++index) {
    const Unit& unit = units[index];
    for (const bool outdated : {false, true})
      slices.try_emplace({unit.pool, outdated}, slice_spec(unit.pool, outdated));
    slices.at({unit.pool, unit.outdated}).edit("devices").push(device_of(unit, index));

    Json id = Json::map({{"driver", "d"}, {"pool", std::to_string(unit.pool)}, {"device", unit_name(index)}});
    if (unit.tainted_by_rule) {
      const Json rule =
          Json::map({{"deviceSelector", id}, {"taint", Json::map({{"key", "x"}, {"effect", "NoExecute"}})}});
      inventory.update_taint_rule({}, object_named(unit_name(index), Json::map({{"spec", rule}})));
    }
    if (unit.shareable) id.set("shareID", "s").set_at({"consumedCapacity", "lanes"}, std::to_string(unit.held));
    if (unit.held > 0) inventory.hold(Json::map({{"devices", Json::map({{"results", Json::list({id})}})}}));
  }
  for (const auto& [key, spec] : slices) {
    inventory.update_slice({}, object_named(fmt::format("{}-{}", key.first, key.second), Json::map({{"spec", spec}})));
  }
}

std::vector<kube::ResourceClaim> Puzzle::claims() const {
  std::vector<Json> bodies(wants.back().claim + 1);
  for (const Want& want : wants) {
    Json request = Json::map({{"name", want.name}});
    for (const Way& way : want.ways) {
      if (way.name == want.name) {
        request.set("exactly", request_of(way));
      } else {
        request.edit("firstAvailable").push(request_of(way).set("name", way.name.substr(want.name.size() + 1)));
      }
    }
    bodies[want.claim].edit_at({"spec", "devices", "requests"}).push(request);
  }
  for (const Rule& rule : rules) {
    const Json constraint = Json::map({{rule.distinct ? "distinctAttribute" : "matchAttribute", "d/numa"},
                                       {"requests", Json::list_from(rule.requests)}});
    bodies[rule.claim].edit_at({"spec", "devices", "constraints"}).push(constraint);
  }
  std::vector<kube::ResourceClaim> made;
  for (const Json& body : bodies) made.emplace_back(object_named(fmt::format("c{}", made.size()), body));
  return made;
}

Puzzle::Solution Puzzle::read(const std::vector<Json>& allocations) const {
  Solution solution;
  for (const Want& want : wants) {
    Choice& choice = solution.emplace_back();
    for (const Json& result : allocations.at(want.claim)["devices"]["results"].items()) {
      const auto way = std::ranges::find(want.ways, result["request"].str(), &Way::name);
      if (way == want.ways.end()) continue;
      choice.way = static_cast<std::size_t>(way - want.ways.begin());
      choice.units.push_back(std::stoul(result["device"].str().substr(1)));
    }
    std::ranges::sort(choice.units);
  }
  return solution;
}

}  // namespace fauxlet::fakes::scheduler
