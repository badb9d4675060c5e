#include "sim/trace/secret_values.hpp"

#include <algorithm>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "reports/json_detail.hpp"

namespace fauxlet::sim {

void SecretValues::add(const Json& document) {
  if (document["kind"] != "Secret") {
    for (const Json& item : document.items()) add(item);
    for (const Json::Member& member : document.members()) add(member.value);
    return;
  }
  for (const Json::Member& member : document["stringData"].members()) add_value(member.value.str());
  for (const auto& [key, value] : document["data"].members()) {
    // A service account's Secret repeats the name of its namespace.
    if (key != "namespace") add_value(decode_base64(value.str()).value_or(value.str()));
  }
}

void SecretValues::add_value(const std::string& value) {
  add_spelling(encode_base64(value));
  for (const std::string& line : split(value, '\n')) {
    const std::string_view plain = trim(line);
    add_spelling(plain);
    // Messages put texts in quotes of these kinds.
    for (const std::string& quoted : {quote(plain), Json(plain).dump()})
      add_spelling(quoted.substr(1, quoted.size() - 2));
    add_spelling(replace_all(plain, "'", "''"));
  }
}

void SecretValues::add_spelling(std::string_view spelling) {
  if (spelling.size() >= kShortest) spellings_[std::string(spelling.substr(0, kShortest))].emplace(spelling);
}

std::size_t SecretValues::length_of_value_at(std::string_view text) const {
  const auto candidates = spellings_.find(text.substr(0, kShortest));
  if (candidates == spellings_.end()) return 0;
  std::size_t longest = 0;
  for (const std::string& spelling : candidates->second) {
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(spelling, text).in1 - spelling.begin());
    const bool cut_short = shared == text.size() || contains(text.substr(shared - 2, 5), "...");
    if (shared == spelling.size() || (cut_short && shared >= 2 * kShortest)) longest = std::max(longest, shared);
  }
  return longest;
}

std::string SecretValues::hidden_in(std::string_view text) const {
  std::string hidden;
  while (!text.empty()) {
    const std::size_t length = length_of_value_at(text);
    hidden += length > 0 ? std::string_view("<secret>") : text.substr(0, 1);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return hidden;
}

Json SecretValues::hidden_in_json(const Json& value) const {
  if (value.is_string()) return hidden_in(value.str());
  Json hidden = value;
  for (std::size_t i = 0; i < value.items().size(); ++i) hidden.edit_items()[i] = hidden_in_json(value.item(i));
  for (const auto& [key, member] : value.members()) hidden.set(key, hidden_in_json(member));
  return hidden;
}

void SecretValues::hide_in(reports::RunRecord& record) const {
  if (spellings_.empty()) return;
  const auto hide = [this](std::string& text) { text = hidden_in(text); };
  for (reports::StepRecord& step : record.steps) hide(step.title);
  for (const auto& [code, message] : std::exchange(record.notes, {})) record.notes.insert({code, hidden_in(message)});
  for (reports::Failure& failure : record.failures) {
    hide(failure.message);
    hide(failure.explanation);
    std::ranges::for_each(failure.details, hide);
    std::ranges::for_each(failure.events, hide);
    for (reports::ComparedField& field : failure.comparison) {
      hide(field.expected);
      hide(field.found);
    }
  }
  if (record.detail) record.detail = reports::detail_from_json(hidden_in_json(to_json(*record.detail)));
}

}  // namespace fauxlet::sim
