#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet::cel {

struct Token {
  enum class Kind : std::uint8_t { End, Symbol, Word, QuotedWord, Int, Uint, Double, String, Bytes };
  Kind kind;
  std::size_t offset;
  /// As written.
  std::string_view text;
  /// What a string, bytes or a quoted word stand for.
  std::string content = {};
};

/// The last token is Kind::End. Throws a Rejection.
std::vector<Token> tokenize(std::string_view source);

/// True for a word that cannot name a variable.
bool is_reserved_word(std::string_view word);

}  // namespace fauxlet::cel
