#include "fakes/apiserver/kinds/checks/part.hpp"

#include <fmt/format.h>

#include <set>

namespace fauxlet::fakes::apiserver {

void Part::duplicate(Json shown, std::string detail) const {
  errors_->add({FieldError::Type::Duplicate, path(), std::move(shown), std::move(detail)});
}

void Part::not_found(Json shown, std::string detail) const {
  errors_->add({FieldError::Type::NotFound, path(), std::move(shown), std::move(detail)});
}

void Part::internal_error(std::string detail) const {
  errors_->add({FieldError::Type::Internal, path(), {}, std::move(detail)});
}

bool Part::require(std::string_view detail) const {
  if (empty()) required(std::string(detail));
  return !empty();
}

bool Part::must_be(Format format, std::string_view text) const {
  const Faults faults = format(text);
  for (const std::string& fault : faults) invalid(text, fault);
  return faults.empty();
}

bool Part::one_of(Choices choices) const {
  if (is_one_of(str(), choices)) return true;
  not_supported(str(), choices);
  return false;
}

void Part::non_negative() const {
  if (integer() < 0) invalid("must be greater than or equal to 0");
}

void Part::non_negative_amount() const {
  if (str().starts_with('-')) invalid("must be greater than or equal to 0");
}

void Part::positive() const {
  if (integer() <= 0) invalid(integer(), "must be greater than zero");
}

void Part::between(std::int64_t least, std::int64_t most) const {
  if (present() && (integer() < least || integer() > most))
    invalid(fmt::format("must be between {} and {}, inclusive", least, most));
}

void Part::at_most_items(std::size_t most) const {
  if (size() > most) errors_->too_many(path_, size(), most);
}

bool Part::at_most_bytes(std::size_t most) const {
  if (str().size() > most) too_long(most);
  return str().size() <= most;
}

void Part::unchanged_from(const Json& old) const {
  if (json() != old) invalid("field is immutable");
}

void Part::unique(std::string_view key) const {
  if (size() < 2) return;
  std::set<std::string_view> seen;
  for (const Part element : items()) {
    const Part identity = key.empty() ? element : element[key];
    if (!seen.insert(identity.str()).second) identity.duplicate(identity.str());
  }
}

void Part::forbid(Choices members, std::string_view why) const {
  for (const std::string_view member : members) {
    if (has(member)) (*this)[member].forbidden(std::string(why));
  }
}

}  // namespace fauxlet::fakes::apiserver
