#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fauxlet {

/// A JSON value whose copies share their parts until one is changed. A copy costs a counter, a change costs
/// the path to it, and comparing two versions of an object skips what they share.
///
/// Reading never fails: a missing key or a wrong type reads as null, empty or the fallback.
/// A value and its copies stay on one thread; hand another thread a `clone()`.
class Json {
 public:
  enum class Type : std::uint8_t { Null, Bool, Int, Double, String, List, Map };
  struct Member;
  using Path = std::initializer_list<std::string_view>;

  constexpr Json() = default;
  constexpr Json(std::nullptr_t) {}
  template <std::same_as<bool> Bool>
  Json(Bool value) : type_(Type::Bool), payload_{.integer = value ? 1 : 0} {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool> && !std::same_as<Integer, char>)
  Json(Integer value) : type_(Type::Int), payload_{.integer = static_cast<std::int64_t>(value)} {}
  Json(double value) : type_(Type::Double), payload_{.real = value} {}
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(std::vector<Json> items);

  static Json map();
  static Json map(std::initializer_list<Member> members);
  /// Of two members with one key, the later counts.
  static Json map_from(std::vector<Member> members);
  /// A map of the pairs in a range, such as a `std::map` of strings.
  template <class Range>
  static Json map_of(const Range& range) {
    Json made = map();
    for (const auto& [key, value] : range) made.set(key, value);
    return made;
  }
  static Json list();
  static Json list(std::initializer_list<Json> items);
  /// A list of anything that converts to Json, such as a vector or a set of strings.
  template <class Range>
  static Json list_from(const Range& range) {
    return {std::vector<Json>(std::begin(range), std::end(range))};
  }

  Json(const Json& other) noexcept : type_(other.type_), payload_(other.payload_) {
    if (on_heap()) ++payload_.node->references;
  }
  Json(Json&& other) noexcept : type_(std::exchange(other.type_, Type::Null)), payload_(other.payload_) {}
  Json& operator=(Json other) noexcept {
    std::swap(type_, other.type_);
    std::swap(payload_, other.payload_);
    return *this;
  }
  ~Json() {
    if (on_heap()) release();
  }

  Type type() const { return type_; }
  /// "null", "boolean", "integer", "number", "string", "list" or "map", for messages.
  std::string_view type_name() const;
  bool is_null() const { return type_ == Type::Null; }
  bool is_bool() const { return type_ == Type::Bool; }
  bool is_int() const { return type_ == Type::Int; }
  bool is_number() const { return type_ == Type::Int || type_ == Type::Double; }
  bool is_string() const { return type_ == Type::String; }
  bool is_list() const { return type_ == Type::List; }
  bool is_map() const { return type_ == Type::Map; }

  bool boolean(bool fallback = false) const { return is_bool() ? payload_.integer != 0 : fallback; }
  std::int64_t integer(std::int64_t fallback = 0) const { return is_int() ? payload_.integer : fallback; }
  double number(double fallback = 0) const;
  const std::string& str() const;
  /// The strings of a list.
  std::vector<std::string> strings() const;

  /// The number of items or members; 0 for a scalar.
  std::size_t size() const;
  /// True for null, and for an empty string, list or map.
  bool empty() const;
  std::span<const Json> items() const;
  /// Sorted by key.
  std::span<const Member> members() const;

  const Json& operator[](std::string_view key) const { return value_or_null(key, tag_of(key)); }
  const Json& item(std::size_t index) const;
  const Json& at(Path path) const;
  /// Tells an explicit null from a missing key.
  const Json* find(std::string_view key) const { return find(key, tag_of(key)); }
  /// True if the key is there and not null.
  bool has(std::string_view key) const { return !(*this)[key].is_null(); }
  /// True if this list has an item equal to `value`.
  bool contains(const Json& value) const;
  /// The first item of this list whose member `key` is the string `value`, or null.
  const Json& item_with(std::string_view key, std::string_view value) const;

  // Changing a value that is no map (or list) first makes it an empty one. A reference from `edit` is good
  // only until this value is next changed or copied.
  Json& set(std::string_view key, Json value);
  Json& set_at(Path path, Json value);
  Json& edit(std::string_view key);
  Json& edit_at(Path path);
  bool erase(std::string_view key);
  bool erase_at(Path path);
  Json& push(Json item);
  std::vector<Json>& edit_items();

  /// True if both are one shared value: cheap, and enough to know that they are equal.
  bool shares(const Json& other) const {
    return type_ == other.type_ && (is_null() || payload_.integer == other.payload_.integer);
  }
  /// An equal value that shares nothing with this one.
  Json clone() const;
  /// Compact JSON text, or indented if `indent` is not negative.
  std::string dump(int indent = -1) const;

  /// An integer and a double are equal if their values are.
  friend bool operator==(const Json& left, const Json& right);
  /// Without this, a literal 0 would be taken for a null pointer to text.
  friend bool operator==(const Json& left, std::same_as<int> auto right) { return left == Json(right); }
  friend bool operator==(const Json& left, const char* right) { return left.is_string() && left.str() == right; }
  friend bool operator==(const Json& left, const std::string& right) { return left.is_string() && left.str() == right; }
  friend bool operator==(const Json& left, std::string_view right) { return left.is_string() && left.str() == right; }
  friend std::ostream& operator<<(std::ostream& stream, const Json& value);

 private:
  struct Node {
    std::size_t references = 1;
  };
  template <class Content>
  struct Shared : Node {
    template <class... Arguments>
    explicit Shared(Arguments&&... arguments) : content(std::forward<Arguments>(arguments)...) {}
    Content content;
  };
  struct MapNode;
  union Payload {
    std::int64_t integer;
    double real;
    Node* node;
  };

  /// A byte that tells most keys of a map apart. For a literal, the compiler works it out.
  static constexpr std::uint8_t tag_of(std::string_view key) {
    if (key.empty()) return 0;
    const auto code = [](char letter) -> std::size_t { return static_cast<unsigned char>(letter); };
    return static_cast<std::uint8_t>(key.size() * 37 + code(key.front()) * 11 + code(key.back()));
  }
  const Json* find(std::string_view key, std::uint8_t tag) const;
  const Json& value_or_null(std::string_view key, std::uint8_t tag) const;
  static const std::string& no_text();
  template <class Content>
  const Content& content() const {
    return static_cast<const Shared<Content>*>(payload_.node)->content;
  }
  template <class Content>
  Content& own(Type type);
  MapNode& own_map(std::size_t room);
  static Json map_of_sorted(std::span<const Member> members);
  bool on_heap() const { return type_ >= Type::String; }
  void release() noexcept {
    if (--payload_.node->references == 0) destroy();
  }
  void destroy() noexcept;

  Type type_ = Type::Null;
  Payload payload_{.integer = 0};
};

/// Members of one name share their key, which halves a map and spares it the copying of text.
struct Json::Member {
  Member(std::string_view name, Json content);
  Member(const Member& other) noexcept;
  Member& operator=(const Member& other) noexcept;
  ~Member();

  const std::string& key;
  Json value;
};

/// A map's members follow its counter in one block, so that reading one waits for memory once.
struct Json::MapNode : Node {
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
  /// Those of its first members, so that a search reads few keys.
  std::array<std::uint8_t, 16> tags{};

  static MapNode* make(std::size_t capacity);
  std::span<Member> members() { return {reinterpret_cast<Member*>(this + 1), size}; }
};

inline const std::string& Json::str() const { return is_string() ? content<std::string>() : no_text(); }

inline std::span<const Json> Json::items() const {
  if (!is_list()) return {};
  return content<std::vector<Json>>();
}

inline std::span<const Json::Member> Json::members() const {
  if (!is_map()) return {};
  return static_cast<MapNode*>(payload_.node)->members();
}

}  // namespace fauxlet
