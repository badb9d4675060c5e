#include "fauxlet/core/random.hpp"

#include "fauxlet/core/text.hpp"

namespace fauxlet {
namespace {

std::string draw_from(Random& random, std::string_view alphabet, std::size_t length) {
  std::string drawn(length, ' ');
  for (char& letter : drawn) letter = alphabet[random.below(alphabet.size())];
  return drawn;
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view stream) : state_(Random(seed).next() ^ stable_hash(stream)) {}

// SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t Random::next() {
  state_ += 0x9e3779b97f4a7c15;
  std::uint64_t mixed = state_;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

std::size_t Random::below(std::size_t bound) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::size_t>((Wide{next()} * bound) >> 64);
}

bool Random::chance(double probability) { return static_cast<double>(next() >> 11) * 0x1p-53 < probability; }

Duration Random::between(Duration shortest, Duration longest) {
  if (longest <= shortest) return shortest;
  return shortest + Duration(below(static_cast<std::size_t>((longest - shortest).count()) + 1));
}

std::string Random::hex(std::size_t length) { return draw_from(*this, "0123456789abcdef", length); }

std::string Random::name_suffix(std::size_t length) { return draw_from(*this, "bcdfghjklmnpqrstvwxz2456789", length); }

std::string Random::uuid() {
  std::string text = hex(36);
  text[8] = text[13] = text[18] = text[23] = '-';
  text[14] = '4';
  text[19] = "89ab"[below(4)];
  return text;
}

}  // namespace fauxlet
