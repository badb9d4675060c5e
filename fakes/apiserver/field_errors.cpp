#include "fakes/apiserver/field_errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

struct ErrorWording {
  std::string_view reason;
  std::string_view label;
  bool shows_value;
};

const ErrorWording& wording_of(FieldError::Type type) {
  static constexpr ErrorWording kWordings[] = {
      {"FieldValueRequired", "Required value", false},  {"FieldValueInvalid", "Invalid value", true},
      {"FieldValueTypeInvalid", "Invalid value", true}, {"FieldValueNotSupported", "Unsupported value", true},
      {"FieldValueForbidden", "Forbidden", false},      {"FieldValueDuplicate", "Duplicate value", true},
      {"FieldValueNotFound", "Not found", true},        {"FieldValueTooLong", "Too long", false},
      {"FieldValueTooMany", "Too many", true},          {"InternalError", "Internal error", false},
  };
  return kWordings[static_cast<std::size_t>(type)];
}

}  // namespace

std::string FieldPath::str() const {
  std::string text = parent_ != nullptr ? parent_->str() : "";
  for (const Step& step : std::span(steps_).first(count_)) {
    if (step.index == kChild) {
      if (!text.empty()) text += '.';
      text += step.name;
    } else {
      text += step.index == kKey ? fmt::format("[{}]", step.name) : fmt::format("[{}]", step.index);
    }
  }
  return text;
}

std::string FieldError::text() const {
  std::string text(wording_of(type).label);
  if (wording_of(type).shows_value) text += ": " + (value.is_string() ? quote(value.str()) : value.dump());
  return detail.empty() ? text : text + ": " + detail;
}

std::string_view FieldError::reason() const { return wording_of(type).reason; }

void FieldErrors::required(const FieldPath& path, std::string detail) {
  add({FieldError::Type::Required, path.str(), {}, std::move(detail)});
}

void FieldErrors::invalid(const FieldPath& path, Json value, std::string detail) {
  add({FieldError::Type::Invalid, path.str(), std::move(value), std::move(detail)});
}

void FieldErrors::not_supported(const FieldPath& path, Json value, const std::vector<std::string_view>& supported) {
  std::string detail;
  for (const std::string_view choice : supported) {
    detail += (detail.empty() ? "supported values: " : ", ") + quote(choice);
  }
  add({FieldError::Type::NotSupported, path.str(), std::move(value), std::move(detail)});
}

void FieldErrors::forbidden(const FieldPath& path, std::string detail) {
  add({FieldError::Type::Forbidden, path.str(), {}, std::move(detail)});
}

void FieldErrors::duplicate(const FieldPath& path, Json value) {
  add({FieldError::Type::Duplicate, path.str(), std::move(value), ""});
}

void FieldErrors::not_found(const FieldPath& path, Json value) {
  add({FieldError::Type::NotFound, path.str(), std::move(value), ""});
}

void FieldErrors::too_long(const FieldPath& path, std::size_t most_bytes) {
  add({FieldError::Type::TooLong,
       path.str(),
       {},
       fmt::format("may not be more than {} {}", most_bytes, most_bytes == 1 ? "byte" : "bytes")});
}

void FieldErrors::too_many(const FieldPath& path, std::size_t count, std::size_t most) {
  add({FieldError::Type::TooMany, path.str(), count,
       fmt::format("must have at most {} {}", most, most == 1 ? "item" : "items")});
}

void FieldErrors::add(FieldError error) { errors_.push_back(std::move(error)); }

void FieldErrors::add_all(const FieldErrors& others) {
  errors_.insert(errors_.end(), others.errors_.begin(), others.errors_.end());
}

kube::ApiError FieldErrors::to_api_error(std::string_view group, std::string_view kind, std::string_view name) const {
  Json details = Json::map({{"kind", kind}});
  if (!name.empty()) details.set("name", name);
  if (!group.empty()) details.set("group", group);

  std::vector<std::string> lines;
  for (const FieldError& error : errors_) {
    const std::string text = error.text();
    const std::string field = error.path.empty() ? "<nil>" : error.path;
    details.edit("causes").push(Json::map({{"reason", error.reason()}, {"message", text}, {"field", field}}));
    std::string line = field + ": " + text;
    if (std::ranges::find(lines, line) == lines.end()) lines.push_back(std::move(line));
  }
  const std::string listed = lines.size() == 1 ? lines.front() : "[" + join(lines, ", ") + "]";
  return {422, "Invalid",
          fmt::format("{}{}{} {} is invalid: {}", kind, group.empty() ? "" : ".", group, quote(name), listed), details};
}

}  // namespace fauxlet::fakes::apiserver
