#include "sim/chaos/end_states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::sim {
namespace {

/// Which of two pods got the last device is an equal choice, so the names of these do not count.
bool has_rivals(const std::string& kind) { return kind == "Pod" || kind == "ResourceClaim"; }

std::set<std::string> differing_fields(const Json& one, const Json& other) {
  std::set<std::string> fields;
  for (const Json* side : {&one, &other}) {
    for (const auto& [field, value] : side->members()) {
      if (one[field] != other[field]) fields.insert(field);
    }
  }
  return fields;
}

/// Takes from `others` a partner for each of `some` that has one, and gives back those that have none.
template <class Entry, class Fits, class Use>
std::vector<Entry> pair_off(const std::vector<Entry>& some, std::vector<Entry>& others, Fits fits, Use use) {
  std::vector<Entry> alone;
  for (const Entry& entry : some) {
    const auto partner = std::ranges::find_if(
        others, [&](const Entry& other) { return entry.kind == other.kind && fits(entry, other); });
    if (partner == others.end()) {
      alone.push_back(entry);
      continue;
    }
    use(entry, *partner);
    others.erase(partner);
  }
  return alone;
}

constexpr auto kSameName = [](const auto& one, const auto& other) { return one.name == other.name; };
constexpr auto kPassOver = [](const auto& /*one*/, const auto& /*other*/) {};

/// Of a long value it gives the part in which that begins to differ from the other.
std::string value_text(const Json& value, const Json& other = {}) {
  constexpr std::size_t kLongestValue = 100;
  constexpr std::size_t kLeadIn = 30;
  if (value.is_null()) return "absent";
  const std::string text = value.dump();
  const std::string other_text = other.dump();
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(text, other_text).in1 - text.begin());
  const std::size_t first = shared + kLeadIn > kLongestValue ? shared - kLeadIn : 0;
  return (first > 0 ? "..." : "") + text.substr(first, kLongestValue) +
         (text.size() > first + kLongestValue ? "..." : "");
}

bool is_named(const Fact& fact, const std::string& kind, const std::string& name) {
  return fact.kind == kind && matches_wildcard(name, fact.subject);
}

std::ptrdiff_t count_of(const std::vector<Fact>& facts, const std::string& kind, const std::string& name,
                        const Json& fields) {
  return std::ranges::count_if(facts, [&](const Fact& fact) {
    if (!is_named(fact, kind, name)) return false;
    const Json own = fields_of(fact);
    return std::ranges::all_of(fields.members(), [&](const auto& field) { return own[field.key] == field.value; });
  });
}

}  // namespace

void EndStates::add(std::vector<Fact> end) {
  if (!ends_.empty()) {
    learn_names(end);
    learn_fields(end);
  }
  ends_.push_back(std::move(end));
}

EndStates::Entries EndStates::entries_only_in(const std::vector<Fact>& some, const std::vector<Fact>& others) const {
  std::vector<Fact> facts;
  std::ranges::set_difference(some, others, std::back_inserter(facts));
  Entries entries;
  for (const Fact& fact : facts) {
    const auto ignores = [&](std::string_view field) {
      return std::ranges::any_of(ignored_,
                                 [&](const IgnoredPart& part) { return part.covers(fact.kind, fact.subject, field); });
    };
    if (ignores("")) continue;
    Entry& entry = entries.emplace_back(Entry{fact.kind, fact.subject, Json::map()});
    for (const auto& [kind, pattern] : made_up_names_) {
      if (is_named(fact, kind, pattern)) entry.name = pattern;
    }
    const Json fields = fields_of(fact);
    for (const auto& [field, value] : fields.members()) {
      if (!ignores(field) && !varying_.contains(fmt::format("{} {} {}", entry.kind, entry.name, field)))
        entry.fields.set(field, value);
    }
  }
  return entries;
}

std::pair<EndStates::Entries, EndStates::Entries> EndStates::unmatched(const std::vector<Fact>& one,
                                                                       const std::vector<Fact>& other) const {
  Entries right = entries_only_in(other, one);
  const auto equal = [](const Entry& a, const Entry& b) { return a.name == b.name && a.fields == b.fields; };
  const auto rivals = [](const Entry& a, const Entry& b) { return has_rivals(a.kind) && a.fields == b.fields; };
  Entries left = pair_off(entries_only_in(one, other), right, equal, kPassOver);
  left = pair_off(left, right, rivals, kPassOver);
  return {std::move(left), std::move(right)};
}

void EndStates::learn_names(const std::vector<Fact>& end) {
  auto [first, later] = unmatched(ends_.front(), end);
  first = pair_off(first, later, kSameName, kPassOver);
  const auto stem = [](const Entry& entry) { return entry.name.substr(0, entry.name.find_last_of("-/.") + 1); };
  pair_off(
      first, later, [&](const Entry& a, const Entry& b) { return !has_rivals(a.kind) && stem(a) == stem(b); },
      [&](const Entry& entry, const Entry& /*partner*/) {
        made_up_names_.emplace(entry.kind, stem(entry) + "*");
        varying_.insert(fmt::format("{} {}* metadata.name", entry.kind, stem(entry)));
      });
}

void EndStates::learn_fields(const std::vector<Fact>& end) {
  auto [first, later] = unmatched(ends_.front(), end);
  pair_off(first, later, kSameName, [&](const Entry& entry, const Entry& partner) {
    // Whether a pod runs is never noise: each end that was seen is accepted, and no other.
    if (has_rivals(entry.kind)) return;
    for (const std::string& field : differing_fields(entry.fields, partner.fields))
      varying_.insert(fmt::format("{} {} {}", entry.kind, entry.name, field));
  });
}

Difference EndStates::compare(const std::vector<Fact>& end) const {
  std::optional<Difference> nearest;
  for (const std::vector<Fact>& expected : ends_) {
    Difference found = difference(expected, end);
    if (found.empty()) return found;
    if (!nearest || found.lines.size() < nearest->lines.size()) nearest = std::move(found);
  }
  return nearest.value();
}

Difference EndStates::difference(const std::vector<Fact>& expected, const std::vector<Fact>& found) const {
  Difference difference;
  const auto expect = [&](const Entry& entry, const Json& fields, bool at_most = false) {
    const std::ptrdiff_t count = count_of(expected, entry.kind, entry.name, fields);
    const auto agrees = [&](const auto& end) { return count_of(end, entry.kind, entry.name, fields) == count; };
    if (!std::ranges::all_of(ends_, agrees)) return;
    Json pattern = Json::map({{"kind", entry.kind}, {"name", entry.name}});
    if (made_up_names_.contains({entry.kind, entry.name}))
      pattern.set("name", Json::map({{"$matches", "^\\Q" + entry.name.substr(0, entry.name.size() - 1)}}));
    if (!fields.empty()) pattern.set("fields", fields);
    const Json bound = at_most && count > 0 ? Json::map({{"atMost", count}}) : Json(count);
    const Json step = Json::map({{"expect", Json::map({{"outcome", pattern}})}, {"count", bound}, {"within", "0s"}});
    if (std::ranges::count(difference.expectations, step) == 0) difference.expectations.push_back(step);
  };

  auto [missing, surplus] = unmatched(expected, found);
  missing = pair_off(missing, surplus, kSameName, [&](const Entry& wanted, const Entry& got) {
    Json fields = Json::map();
    for (const std::string& field : differing_fields(wanted.fields, got.fields)) {
      fields.set(field, wanted.fields[field]);
      difference.signs.insert(fmt::format("~ {} {} {}", wanted.kind, wanted.name, field));
      difference.lines.push_back(fmt::format("~ {} {}: {} is {}, not {}", wanted.kind, wanted.name, field,
                                             value_text(got.fields[field], wanted.fields[field]),
                                             value_text(wanted.fields[field], got.fields[field])));
    }
    expect(wanted, fields);
  });
  for (const auto& [sign, entries] : {std::pair('-', &missing), std::pair('+', &surplus)}) {
    for (const Entry& entry : *entries) {
      const std::string what = fmt::format("{} {} {}", sign, entry.kind, entry.name);
      if (!difference.signs.insert(what).second) continue;
      difference.lines.push_back(fmt::format("{}: {} in place of {}", what, count_of(found, entry.kind, entry.name, {}),
                                             count_of(expected, entry.kind, entry.name, {})));
      if (entry.kind == "File") difference.lines.back() += ", " + value_text(entry.fields["text"]);
      // Twins are mended by giving the object a fixed name, and then there is none with a made-up one.
      expect(entry, {}, sign == '+');
    }
  }
  return difference;
}

}  // namespace fauxlet::sim
