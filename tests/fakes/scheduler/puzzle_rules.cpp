#include <algorithm>
#include <set>

#include "tests/fakes/scheduler/puzzle.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

struct Use {
  const Puzzle::Want* want;
  const Puzzle::Way* way;
  std::size_t unit;
};

int lanes_taken(const Puzzle::Way& way, const Puzzle::Unit& unit) {
  if (!way.capacity) return unit.stepped ? 2 : Puzzle::kCapacity;
  return unit.stepped ? (*way.capacity + 1) / 2 * 2 : *way.capacity;
}

bool is_candidate(const Puzzle::Way& way, const Puzzle::Unit& unit) {
  const int consumed = unit.shareable && !way.admin ? unit.held : 0;
  return unit.on_this_node && !unit.outdated && way.colour.value_or(unit.colour) == unit.colour &&
         consumed + lanes_taken(way, unit) <= Puzzle::kCapacity;
}

std::vector<std::size_t> candidates_for(const Puzzle& puzzle, const Puzzle::Way& way) {
  std::vector<std::size_t> candidates;
  for (std::size_t index = 0; index < puzzle.units.size(); ++index) {
    if (is_candidate(way, puzzle.units[index])) candidates.push_back(index);
  }
  return candidates;
}

bool unit_bears(const Puzzle::Unit& unit, const std::vector<Use>& uses) {
  int lanes = unit.held;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const Puzzle::Way& way = *uses[index].way;
    if (!is_candidate(way, unit) || ((unit.tainted || unit.tainted_by_rule) && !way.tolerant)) return false;
    if (unit.shareable) {
      if (!way.admin) lanes += lanes_taken(way, unit);
    } else if (!way.admin) {
      if (unit.held > 0 || index > 0) return false;
    } else if (index > 0 && uses[index - 1].want->claim == uses[index].want->claim) {
      return false;
    }
  }
  return lanes <= Puzzle::kCapacity;
}

bool counters_suffice(const Puzzle& puzzle, const std::vector<Use>& uses, std::size_t pool) {
  int held = 0;
  int added = 0;
  for (std::size_t index = 0; index < puzzle.units.size(); ++index) {
    const Puzzle::Unit& unit = puzzle.units[index];
    if (unit.pool != pool || unit.outdated) continue;
    if (unit.held > 0) {
      held += unit.counters;
    } else if (std::ranges::any_of(uses, [&](const Use& use) { return use.unit == index && !use.way->admin; })) {
      added += unit.counters;
    }
  }
  return added == 0 || held + added <= Puzzle::kCounterTotal;
}

bool rule_holds(const Puzzle& puzzle, const Puzzle::Rule& rule, const std::vector<Use>& uses) {
  std::multiset<int> values;
  for (const Use& use : uses) {
    const auto named =
        std::ranges::count(rule.requests, use.want->name) + std::ranges::count(rule.requests, use.way->name);
    if (use.want->claim != rule.claim || (named == 0 && !rule.requests.empty())) continue;
    const std::optional<int> numa = puzzle.units[use.unit].numa;
    if (!numa) return false;
    values.insert(*numa);
  }
  const std::size_t different = std::set<int>(values.begin(), values.end()).size();
  return rule.distinct ? different == values.size() : different <= 1;
}

std::vector<std::vector<std::size_t>> every_selection(const Puzzle& puzzle, const Puzzle::Way& way) {
  if (way.count == 0) return {candidates_for(puzzle, way)};
  std::vector<std::vector<std::size_t>> selections;
  for (std::size_t first = 0; first < puzzle.units.size(); ++first) {
    if (way.count == 1) selections.push_back({first});
    for (std::size_t second = first; way.count == 2 && second < puzzle.units.size(); ++second) {
      selections.push_back({first, second});
    }
  }
  return selections;
}

bool complete_solution(const Puzzle& puzzle, Puzzle::Solution& solution) {
  if (solution.size() == puzzle.wants.size()) return true;
  const std::vector<Puzzle::Way>& ways = puzzle.wants[solution.size()].ways;
  for (std::size_t way = 0; way < ways.size(); ++way) {
    for (const std::vector<std::size_t>& units : every_selection(puzzle, ways[way])) {
      solution.push_back({way, units});
      if (puzzle.allows(solution) && complete_solution(puzzle, solution)) return true;
      solution.pop_back();
    }
  }
  return false;
}

}  // namespace

bool Puzzle::allows(const Solution& solution) const {
  std::vector<Use> uses;
  for (std::size_t index = 0; index < solution.size(); ++index) {
    const Choice& choice = solution[index];
    const Way& way = wants[index].ways[choice.way];
    const bool right_size =
        way.count == 0 ? choice.units == candidates_for(*this, way) : std::ssize(choice.units) == way.count;
    if (!right_size || choice.units.empty()) return false;
    for (const std::size_t unit : choice.units) uses.push_back({&wants[index], &way, unit});
  }
  for (std::size_t index = 0; index < units.size(); ++index) {
    std::vector<Use> own = uses;
    std::erase_if(own, [&](const Use& use) { return use.unit != index; });
    if (!unit_bears(units[index], own)) return false;
  }
  return counters_suffice(*this, uses, 0) && counters_suffice(*this, uses, 1) &&
         std::ranges::all_of(rules, [&](const Rule& rule) { return rule_holds(*this, rule, uses); });
}

std::optional<Puzzle::Solution> Puzzle::brute_force() const {
  Solution solution;
  if (!complete_solution(*this, solution)) return std::nullopt;
  return solution;
}

}  // namespace fauxlet::fakes::scheduler
