#include "fauxlet/core/json.hpp"

#include <algorithm>
#include <memory>
#include <ostream>

namespace fauxlet {

namespace {

using Items = std::vector<Json>;

constinit const Json kNull;
const std::string kNoText;

}  // namespace

template <class Content>
Content& Json::own(Type type) {
  if (type_ != type || payload_.node->references > 1) {
    auto* copy = new Shared<Content>(type_ == type ? content<Content>() : Content());
    if (on_heap()) release();
    type_ = type;
    payload_.node = copy;
  }
  return static_cast<Shared<Content>*>(payload_.node)->content;
}

void Json::destroy() noexcept {
  if (is_string()) {
    delete static_cast<Shared<std::string>*>(payload_.node);
  } else if (is_list()) {
    delete static_cast<Shared<Items>*>(payload_.node);
  } else {
    std::ranges::destroy(static_cast<MapNode*>(payload_.node)->members());
    ::operator delete(payload_.node);
  }
}

Json::Json(std::string text) : type_(Type::String), payload_{.node = new Shared<std::string>(std::move(text))} {}
Json::Json(std::string_view text) : type_(Type::String), payload_{.node = new Shared<std::string>(text)} {}
Json::Json(const char* text) : Json(std::string_view(text)) {}
Json::Json(std::vector<Json> items) : type_(Type::List), payload_{.node = new Shared<Items>(std::move(items))} {}

Json Json::list() { return {Items()}; }
Json Json::list(std::initializer_list<Json> items) { return {Items(items)}; }

std::string_view Json::type_name() const {
  static constexpr std::string_view kNames[] = {"null", "boolean", "integer", "number", "string", "list", "map"};
  return kNames[static_cast<std::size_t>(type_)];
}

double Json::number(double fallback) const {
  if (is_int()) return static_cast<double>(payload_.integer);
  return type_ == Type::Double ? payload_.real : fallback;
}

const std::string& Json::no_text() { return kNoText; }

std::vector<std::string> Json::strings() const {
  std::vector<std::string> texts;
  texts.reserve(size());
  for (const Json& entry : items()) texts.push_back(entry.str());
  return texts;
}

std::size_t Json::size() const { return is_map() ? members().size() : items().size(); }

bool Json::empty() const { return is_string() ? str().empty() : is_null() || (on_heap() && size() == 0); }

const Json& Json::value_or_null(std::string_view key, std::uint8_t tag) const {
  const Json* found = find(key, tag);
  return found != nullptr ? *found : kNull;
}

const Json& Json::item(std::size_t index) const { return index < items().size() ? items()[index] : kNull; }

const Json& Json::at(Path path) const {
  const Json* value = this;
  for (const std::string_view key : path) value = &(*value)[key];
  return *value;
}

bool Json::contains(const Json& value) const { return std::ranges::find(items(), value) != items().end(); }

const Json& Json::item_with(std::string_view key, std::string_view value) const {
  for (const Json& entry : items()) {
    if (entry[key] == value) return entry;
  }
  return kNull;
}

Json& Json::edit_at(Path path) {
  Json* value = this;
  for (const std::string_view key : path) value = &value->edit(key);
  return *value;
}

Json& Json::set(std::string_view key, Json value) {
  edit(key) = std::move(value);
  return *this;
}

Json& Json::set_at(Path path, Json value) {
  edit_at(path) = std::move(value);
  return *this;
}

bool Json::erase_at(Path path) {
  if (path.size() == 0) return false;
  const std::span<const std::string_view> parents(path.begin(), path.size() - 1);
  const std::string_view last = *(path.end() - 1);

  // Looks first, so that erasing what is not there neither copies nor creates anything.
  const Json* seen = this;
  for (const std::string_view key : parents) seen = &(*seen)[key];
  if (seen->find(last) == nullptr) return false;

  Json* parent = this;
  for (const std::string_view key : parents) parent = &parent->edit(key);
  return parent->erase(last);
}

std::vector<Json>& Json::edit_items() { return own<Items>(Type::List); }

Json& Json::push(Json item) {
  edit_items().push_back(std::move(item));
  return *this;
}

Json Json::clone() const {
  if (is_string()) return str();
  Json copy = *this;
  if (is_list()) {
    for (Json& entry : copy.edit_items()) entry = entry.clone();
  } else if (is_map()) {
    for (Member& member : copy.own_map(0).members()) member = Member(member.key, member.value.clone());
  }
  return copy;
}

bool operator==(const Json& left, const Json& right) {
  if (left.shares(right)) return true;
  if (left.type_ != right.type_) return left.is_number() && right.is_number() && left.number() == right.number();
  switch (left.type_) {
    case Json::Type::Double:
      return left.number() == right.number();
    case Json::Type::String:
      return left.str() == right.str();
    case Json::Type::List:
      return std::ranges::equal(left.items(), right.items());
    case Json::Type::Map:
      return std::ranges::equal(left.members(), right.members(), [](const Json::Member& a, const Json::Member& b) {
        return (&a.key == &b.key || a.key == b.key) && a.value == b.value;
      });
    default:
      return false;
  }
}

std::ostream& operator<<(std::ostream& stream, const Json& value) { return stream << value.dump(); }

}  // namespace fauxlet
