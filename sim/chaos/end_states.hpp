#pragma once

#include <set>
#include <string>
#include <vector>

#include "sim/run/chaos_settings.hpp"
#include "sim/views/outcome.hpp"

namespace fauxlet::sim {

/// How the end of a run differs from that of runs without faults.
struct Difference {
  /// One for each object or field, for people.
  std::vector<std::string> lines;
  /// The same without counts and values, so that it is equal for failures with one cause.
  std::set<std::string> signs;
  /// `expect` steps that hold only without the difference.
  std::vector<Json> expectations;

  bool empty() const { return lines.empty(); }
};

/// The ends of the fault-free runs of one scenario. What differs among them says nothing about a fault, and is left out
/// of every comparison.
class EndStates {
 public:
  explicit EndStates(std::vector<IgnoredPart> ignored) : ignored_(std::move(ignored)) {}

  void add(std::vector<Fact> end);
  bool empty() const { return ends_.empty(); }
  /// Gives the difference from the nearest of them; there must be one.
  Difference compare(const std::vector<Fact>& end) const;
  /// What was found to vary, each as "Kind name field".
  const std::set<std::string>& varying() const { return varying_; }

 private:
  /// A fact by the pattern of its name, with only the fields that count.
  struct Entry {
    std::string kind;
    std::string name;
    Json fields;
  };
  using Entries = std::vector<Entry>;

  Entries entries_only_in(const std::vector<Fact>& some, const std::vector<Fact>& others) const;
  /// Gives what only the one has and what only the other has.
  std::pair<Entries, Entries> unmatched(const std::vector<Fact>& one, const std::vector<Fact>& other) const;
  void learn_names(const std::vector<Fact>& end);
  void learn_fields(const std::vector<Fact>& end);
  Difference difference(const std::vector<Fact>& expected, const std::vector<Fact>& found) const;

  std::vector<std::vector<Fact>> ends_;
  std::vector<IgnoredPart> ignored_;
  /// Kinds, each with a pattern for names that the code under test makes up.
  std::set<std::pair<std::string, std::string>> made_up_names_;
  std::set<std::string> varying_;
};

}  // namespace fauxlet::sim
