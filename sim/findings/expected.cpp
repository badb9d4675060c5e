#include "sim/findings/expected.hpp"

#include <algorithm>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

/// Matches a document against only those fields of the pattern that the document has.
bool admits(const Expectation& expectation, const Json& fields) {
  Json part = Json::map();
  for (const auto& [key, pattern] : expectation.source().json().members()) {
    if (fields.find(key) != nullptr) part.set(key, pattern);
  }
  return expectation.with_pattern(part).pattern().matches(fields);
}

/// A controller's pods have names that begin with its own.
bool names_pod_or_owner(const Json& name, const kube::Pod& pod) {
  if (!name.is_string()) return true;
  const std::string bare = name.str().substr(name.str().rfind('/') + 1);
  return pod.name() == bare || (!pod.controller().is_null() && pod.name().starts_with(bare + "-"));
}

}  // namespace

bool picks(const Expectation& expectation, const PodContainer& container) {
  const kube::Pod& pod = container.pod;
  return &expectation.view() == &kContainerView &&
         admits(expectation, Json::map({{"labels", pod.labels().is_null() ? Json::map() : pod.labels()},
                                        {"name", container.name},
                                        {"namespace", pod.ns()},
                                        {"node", pod.node_name()},
                                        {"pod", pod.name()}}));
}

bool expects_value(const Expectation& expectation, std::string_view field, const Json& faulty, const Json& sound) {
  return admits(expectation, Json::map({{field, faulty}})) && !admits(expectation, Json::map({{field, sound}}));
}

bool says_of_pod(const Expectation& expectation, const kube::Pod& pod, std::initializer_list<std::string_view> words) {
  const Json& pattern = expectation.source().json();
  if (&expectation.view() == &kEventView) return names_pod_or_owner(pattern["about"], pod) && mentions(pattern, words);
  return &expectation.view() == &kObjectView && names_pod_or_owner(pattern["metadata"]["name"], pod) &&
         mentions(pattern["status"], words);
}

bool mentions(const Json& pattern, std::initializer_list<std::string_view> words) {
  const auto has_word = [&](const std::string& text) {
    return std::ranges::any_of(words, [&](std::string_view word) { return contains(to_lower(text), to_lower(word)); });
  };
  const auto in_member = [&](const Json::Member& member) {
    const bool denied = member.key == "$not" || member.value.is_null() || member.value == Json(0);
    return !denied && (has_word(member.key) || mentions(member.value, words));
  };
  return has_word(pattern.str()) || std::ranges::any_of(pattern.members(), in_member) ||
         std::ranges::any_of(pattern.items(), [&](const Json& item) { return mentions(item, words); });
}

}  // namespace fauxlet::sim
