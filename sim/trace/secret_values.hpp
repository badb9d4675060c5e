#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "fauxlet/core/json.hpp"
#include "reports/run_record.hpp"

namespace fauxlet::sim {

/// The values of a run's Secrets, which must not reach the console or a report.
class SecretValues {
 public:
  /// Adds the values of every Secret within a manifest or a scenario.
  void add(const Json& document);
  /// Replaces each value, each line of one and their Base64, even where the text was cut short within one.
  std::string hidden_in(std::string_view text) const;
  void hide_in(reports::RunRecord& record) const;

 private:
  /// A shorter value would be found all over a text, and hiding it would tell what it is.
  static constexpr std::size_t kShortest = 4;

  void add_value(const std::string& value);
  void add_spelling(std::string_view spelling);
  std::size_t length_of_value_at(std::string_view text) const;
  Json hidden_in_json(const Json& value) const;

  /// By their first `kShortest` bytes.
  std::map<std::string, std::set<std::string>, std::less<>> spellings_;
};

}  // namespace fauxlet::sim
