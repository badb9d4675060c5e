#include "fauxlet/core/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

namespace fauxlet {
namespace {

Json from_unsigned(std::uint64_t value) {
  if (value > static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max())) return static_cast<double>(value);
  return value;
}

/// Builds a Json from nlohmann's parser events, without a tree of its type in between.
class JsonBuilder {
 public:
  explicit JsonBuilder(std::vector<std::string>* duplicates) : duplicates_(duplicates) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(from_unsigned(value)); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::string_view(value)); }
  bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(true); }
  bool start_array(std::size_t /*size*/) { return open(false); }

  bool key(std::string& name) {
    open_.back().members.push_back({name, Json()});
    return true;
  }

  bool end_object() {
    if (duplicates_ != nullptr) note_duplicates();
    return close(Json::map_from(std::move(open_.back().members)));
  }

  bool end_array() { return close(std::move(open_.back().items)); }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const nlohmann::json::exception& failure) {
    const std::string_view text = failure.what();
    constexpr std::size_t kLongestMessage = 300;
    error = text.substr(text.find("] ") + 2, kLongestMessage);  // after "[json.exception.parse_error.101] "
    return false;
  }

  Json result;
  std::string error;

 private:
  struct Open {
    bool is_map = false;
    std::vector<Json> items;
    std::vector<Json::Member> members;
  };

  bool add(Json value) {
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().is_map) {
      open_.back().members.back().value = std::move(value);
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return true;
  }

  bool open(bool is_map) {
    if (open_.size() >= kMaxNesting) {
      error = fmt::format("nested more than {} levels deep", kMaxNesting);
      return false;
    }
    open_.push_back({.is_map = is_map});
    return true;
  }

  bool close(Json value) {
    open_.pop_back();
    return add(std::move(value));
  }

  void note_duplicates() {
    std::set<std::string_view> seen;
    for (const Json::Member& member : open_.back().members) {
      if (seen.insert(member.key).second) continue;
      std::string path;
      for (const Open& parent : std::span(open_).first(open_.size() - 1)) {
        path += parent.is_map ? "." + parent.members.back().key : fmt::format("[{}]", parent.items.size());
      }
      path += "." + member.key;
      duplicates_->push_back(path.starts_with('.') ? path.substr(1) : path);
    }
  }

  std::vector<Open> open_;
  std::vector<std::string>* duplicates_;
};

std::string dump_by_nlohmann(const Json& value, int indent) {
  return to_nlohmann(value).dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

void append_string(std::string& text, std::string_view value) {
  const std::size_t start = text.size();
  text += '"';
  std::size_t copied = 0;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const char letter = value[i];
    if (letter < ' ' || letter > '~') {
      text.resize(start);
      text += dump_by_nlohmann(value, -1);
      return;
    }
    if (letter != '"' && letter != '\\') continue;
    text.append(value.substr(copied, i - copied)) += '\\';
    copied = i;
  }
  text.append(value.substr(copied)) += '"';
}

/// Checkpoints and traces are written often, so nlohmann gets only the scalars that are hard to spell.
void append_compact(std::string& text, const Json& value) {
  if (value.is_string()) return append_string(text, value.str());
  if (value.is_null() || value.is_bool()) {
    text += value.is_null() ? "null" : value.boolean() ? "true" : "false";
    return;
  }
  if (!value.is_list() && !value.is_map()) {
    text += value.is_int() ? std::to_string(value.integer()) : dump_by_nlohmann(value, -1);
    return;
  }
  text += value.is_list() ? '[' : '{';
  for (const Json& item : value.items()) {
    append_compact(text, item);
    text += ',';
  }
  for (const auto& [key, member] : value.members()) {
    append_string(text, key);
    text += ':';
    append_compact(text, member);
    text += ',';
  }
  if (text.back() == ',') text.pop_back();
  text += value.is_list() ? ']' : '}';
}

}  // namespace

Result<Json> parse_json(std::string_view text, std::vector<std::string>* duplicates) {
  JsonBuilder builder(duplicates);
  if (!nlohmann::json::sax_parse(text, &builder)) return Error{std::move(builder.error)};
  return std::move(builder.result);
}

nlohmann::json to_nlohmann(const Json& value) {
  switch (value.type()) {
    case Json::Type::Null:
      break;
    case Json::Type::Bool:
      return value.boolean();
    case Json::Type::Int:
      return value.integer();
    case Json::Type::Double:
      return value.number();
    case Json::Type::String:
      return value.str();
    case Json::Type::List: {
      nlohmann::json::array_t items;
      for (const Json& item : value.items()) items.push_back(to_nlohmann(item));
      return items;
    }
    case Json::Type::Map: {
      nlohmann::json::object_t members;
      for (const auto& [key, member] : value.members()) members.emplace_hint(members.end(), key, to_nlohmann(member));
      return members;
    }
  }
  return nullptr;
}

Json from_nlohmann(const nlohmann::json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_unsigned()) return from_unsigned(value.get<std::uint64_t>());
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number_float()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array()) {
    Json items = Json::list();
    for (const nlohmann::json& item : value) items.push(from_nlohmann(item));
    return items;
  }
  if (value.is_object()) {
    Json members = Json::map();
    for (auto member = value.begin(); member != value.end(); ++member)
      members.set(member.key(), from_nlohmann(*member));
    return members;
  }
  return nullptr;
}

std::string Json::dump(int indent) const {
  if (indent >= 0) return dump_by_nlohmann(*this, indent);
  std::string text;
  append_compact(text, *this);
  return text;
}

}  // namespace fauxlet
