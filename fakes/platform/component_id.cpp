#include "fakes/platform/component_id.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes {
namespace {

/// In the order of ComponentId::Kind.
constexpr std::array<std::string_view, 7> kComponentPrefixes = {
    "", "node/", "kubelet/", "driver/", "devicePlugin/", "admission/", "container/"};

}  // namespace

ComponentId::ComponentId(Kind kind, std::string name, std::string node, kube::Key pod)
    : kind_(kind), name_(std::move(name)), node_(std::move(node)), pod_(std::move(pod)) {
  text_ = kComponentPrefixes.at(static_cast<std::size_t>(kind));
  if (is_container()) text_ += pod_.str() + "/";
  text_ += name_ + (name_.empty() || node_.empty() ? "" : "@") + node_;
}

ComponentId::ComponentId(std::string_view text) : name_(text), text_(text) {
  const std::string_view prefix = text.substr(0, text.find('/') + 1);
  const auto* known = std::ranges::find(kComponentPrefixes, prefix);
  if (known == kComponentPrefixes.end()) return;
  const auto kind = static_cast<Kind>(known - kComponentPrefixes.begin());
  const std::string rest(text.substr(prefix.size()));

  if (kind == Kind::Node || kind == Kind::Kubelet) {
    *this = {kind, "", rest, {}};
  } else if (kind == Kind::Container) {
    const std::vector<std::string> parts = split(rest, '/');
    if (parts.size() == 3) *this = of_container({parts[0], parts[1]}, parts[2]);
  } else if (kind != Kind::Single) {
    const std::size_t at = rest.find('@');
    *this = {kind, rest.substr(0, at), at == std::string::npos ? "" : rest.substr(at + 1), {}};
  }
}

bool ComponentId::answers_to(std::string_view word) const {
  if (matches_wildcard(word, text_)) return true;
  return text_.starts_with(word) && (text_[word.size()] == '/' || text_[word.size()] == '@');
}

}  // namespace fauxlet::fakes
