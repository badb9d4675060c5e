#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <memory>

#include "fauxlet/core/json.hpp"

namespace fauxlet {
namespace {

template <class Word>
Word word_at(const void* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <class Word>
bool same_word(std::string_view left, std::string_view right, std::size_t place) {
  return word_at<Word>(left.data() + place) == word_at<Word>(right.data() + place);
}

/// Keys are short, and a call to memcmp costs more than comparing them.
[[gnu::always_inline]] inline bool same_key(std::string_view left, std::string_view right) {
  const std::size_t size = left.size();
  if (size != right.size()) return false;
  if (size < 4)
    return size == 0 || (left[0] == right[0] && left[size / 2] == right[size / 2] && left.back() == right.back());
  if (size < 8) return same_word<std::uint32_t>(left, right, 0) && same_word<std::uint32_t>(left, right, size - 4);
  for (std::size_t place = 0; place + 8 < size; place += 8) {
    if (!same_word<std::uint64_t>(left, right, place)) return false;
  }
  return same_word<std::uint64_t>(left, right, size - 8);
}

/// Sets the top bit of each byte that has this value, and perhaps of a few others.
std::uint64_t mark_bytes(std::uint64_t word, std::uint8_t value) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  const std::uint64_t differences = word ^ (kOnes * value);
  return (differences - kOnes) & ~differences & (kOnes << 7U);
}

struct KeyText : std::string {
  /// 0 for one of the common keys, which last for ever and which threads may share.
  mutable std::size_t references = 0;
};

constexpr int kKeySlotBits = 13;
constexpr std::size_t kLongestCommonKey = 64;
/// The keys that came first. It never grows, so keys that come without end cannot fill the memory.
constinit std::array<std::atomic<const KeyText*>, 1U << kKeySlotBits> common_keys{};

std::size_t slot_of(std::string_view name) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  std::uint64_t hash = name.size();
  if (name.size() < 8) {
    for (const char letter : name) hash = hash << 8U | static_cast<unsigned char>(letter);
  } else {
    hash += word_at<std::uint64_t>(name.data()) * kOdd + word_at<std::uint64_t>(name.data() + name.size() - 8);
  }
  return hash * kOdd >> (64 - kKeySlotBits);
}

const KeyText& key_text(std::string_view name) {
  constexpr std::size_t kProbes = 3;
  for (std::size_t probe = 0; probe < kProbes && name.size() <= kLongestCommonKey; ++probe) {
    std::atomic<const KeyText*>& slot = common_keys[slot_of(name) ^ probe];
    const KeyText* known = slot.load(std::memory_order_acquire);
    if (known == nullptr) {
      std::unique_ptr<KeyText> made(new KeyText{std::string(name), 0});
      if (slot.compare_exchange_strong(known, made.get())) return *made.release();
    }
    if (same_key(*known, name)) return *known;
  }
  return *new KeyText{std::string(name), 1};
}

/// A member holds nothing that points at itself, so its bytes may move.
void relocate(Json::Member* to, const Json::Member* from, std::size_t count) {
  std::memmove(static_cast<void*>(to), static_cast<const void*>(from), count * sizeof(Json::Member));
}

std::size_t place_of(std::span<const Json::Member> members, std::string_view key) {
  const auto before = [&](const Json::Member& member) {
    if (!key.empty() && member.key[0] != key[0]) return std::char_traits<char>::lt(member.key[0], key[0]);
    return member.key < key;
  };
  return static_cast<std::size_t>(std::ranges::partition_point(members, before) - members.begin());
}

bool in_order(std::span<const Json::Member> members) {
  const auto out_of_order = [](const Json::Member& left, const Json::Member& right) {
    return left.key[0] != right.key[0] ? std::char_traits<char>::lt(right.key[0], left.key[0]) : left.key >= right.key;
  };
  return std::ranges::adjacent_find(members, out_of_order) == members.end();
}

}  // namespace

Json::Member::Member(std::string_view name, Json content) : key(key_text(name)), value(std::move(content)) {}

Json::Member::Member(const Member& other) noexcept : key(other.key), value(other.value) {
  std::size_t& references = static_cast<const KeyText&>(key).references;
  if (references > 0) ++references;
}

Json::Member& Json::Member::operator=(const Member& other) noexcept {
  // The other may be this, or lie within its value.
  const Member kept = other;
  std::destroy_at(this);
  return *std::construct_at(this, kept);
}

Json::Member::~Member() {
  const auto& text = static_cast<const KeyText&>(key);
  if (text.references > 0 && --text.references == 0) delete &text;
}

Json::MapNode* Json::MapNode::make(std::size_t capacity) {
  auto* node = new (::operator new(sizeof(MapNode) + capacity * sizeof(Member))) MapNode;
  node->capacity = static_cast<std::uint32_t>(capacity);
  return node;
}

Json::MapNode& Json::own_map(std::size_t room) {
  auto* const old = is_map() ? static_cast<MapNode*>(payload_.node) : nullptr;
  const std::span<const Member> all = members();
  const bool alone = old != nullptr && old->references == 1;
  if (alone && all.size() + room <= old->capacity) return *old;

  // A map that is being built grows again soon; a copy of a shared one seldom does.
  MapNode* const node = MapNode::make(all.size() + room + (alone ? all.size() / 2 + 1 : 0));
  node->size = static_cast<std::uint32_t>(all.size());
  if (old != nullptr) node->tags = old->tags;
  if (alone) {
    relocate(node->members().data(), all.data(), all.size());
    old->size = 0;
  } else {
    std::uninitialized_copy(all.begin(), all.end(), node->members().data());
  }
  if (on_heap()) release();
  type_ = Type::Map;
  payload_.node = node;
  return *node;
}

Json Json::map_of_sorted(std::span<const Member> members) {
  Json made;
  MapNode& node = made.own_map(members.size());
  std::uninitialized_copy(members.begin(), members.end(), node.members().data());
  node.size = static_cast<std::uint32_t>(members.size());
  for (std::size_t place = 0; place < std::min(members.size(), node.tags.size()); ++place)
    node.tags[place] = tag_of(members[place].key);
  return made;
}

Json Json::map() { return map_of_sorted({}); }

Json Json::map(std::initializer_list<Member> members) {
  if (in_order(members)) return map_of_sorted(members);
  Json made;
  made.own_map(members.size());
  for (const Member& member : members) made.set(member.key, member.value);
  return made;
}

Json Json::map_from(std::vector<Member> members) {
  if (in_order(members)) return map_of_sorted(members);
  std::stable_sort(members.begin(), members.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
  const auto kept =
      std::unique(members.rbegin(), members.rend(), [](const auto& a, const auto& b) { return a.key == b.key; });
  return map_of_sorted({kept.base(), members.end()});
}

const Json* Json::find(std::string_view key, std::uint8_t tag) const {
  static_assert(std::endian::native == std::endian::little);
  if (!is_map()) return nullptr;
  MapNode& node = *static_cast<MapNode*>(payload_.node);
  const std::span<const Member> all = node.members();
  for (std::size_t first = 0; first < node.tags.size(); first += 8) {
    for (std::uint64_t marks = mark_bytes(word_at<std::uint64_t>(&node.tags[first]), tag); marks != 0;
         marks &= marks - 1) {
      const std::size_t place = first + static_cast<std::size_t>(std::countr_zero(marks)) / 8;
      if (place < all.size() && same_key(all[place].key, key)) return &all[place].value;
    }
  }
  if (all.size() <= node.tags.size()) return nullptr;
  const std::span<const Member> rest = all.subspan(node.tags.size());
  const std::size_t place = place_of(rest, key);
  return place < rest.size() && same_key(rest[place].key, key) ? &rest[place].value : nullptr;
}

Json& Json::edit(std::string_view key) {
  const std::size_t place = place_of(members(), key);
  if (place < members().size() && same_key(members()[place].key, key)) return own_map(0).members()[place].value;

  // Made first, since `key` may lie in what this value is about to let go of.
  const Member added(key, Json());
  MapNode& node = own_map(1);
  Member* const gap = node.members().data() + place;
  relocate(gap + 1, gap, node.size++ - place);
  if (place < node.tags.size()) {
    std::shift_right(node.tags.begin() + place, node.tags.end(), 1);
    node.tags[place] = tag_of(added.key);
  }
  return std::construct_at(gap, added)->value;
}

bool Json::erase(std::string_view key) {
  if (find(key) == nullptr) return false;
  const std::size_t place = place_of(members(), key);
  MapNode& node = own_map(0);
  Member* const gap = &node.members()[place];
  std::destroy_at(gap);
  relocate(gap, gap + 1, --node.size - place);
  if (place < node.tags.size()) {
    std::shift_left(node.tags.begin() + place, node.tags.end(), 1);
    if (node.size >= node.tags.size()) node.tags.back() = tag_of(node.members()[node.tags.size() - 1].key);
  }
  return true;
}

}  // namespace fauxlet
