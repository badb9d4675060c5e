#include "src/cel/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cel/syntax/expr.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::cel {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_hex_digit(char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; }
bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_quoted_word_character(char c) { return is_word_character(c) || is_one_of(c, ".-/ "); }

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  Token next() {
    skip_blanks();
    start_ = position_;
    if (position_ == source_.size()) return {Token::Kind::End, start_, "<EOF>"};
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return number();
    if (is_one_of(peek(), "'\"")) return quoted("");
    if (is_word_character(peek())) return word();
    if (accept("`")) return quoted_word();
    for (const std::string_view symbol : {"==", "!=", "<=", ">=", "&&", "||"}) {
      if (accept(symbol)) return finish(Token::Kind::Symbol);
    }
    if (!is_one_of(source_[position_++], "()[]{}.,?:+-*/%!<>")) reject_token();
    return finish(Token::Kind::Symbol);
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : '\0';
  }
  std::string_view lexeme() const { return source_.substr(start_, position_ - start_); }
  Token finish(Token::Kind kind, std::string content = {}) const {
    return {kind, start_, lexeme(), std::move(content)};
  }

  [[noreturn]] void reject_token() const {
    const std::string_view rest = first_code_point(source_.substr(position_ - 1)).substr(1);
    throw Rejection{start_, "Syntax error: token recognition error at: '" + std::string(lexeme()).append(rest) + "'"};
  }

  bool accept(std::string_view text) {
    if (!source_.substr(position_).starts_with(text)) return false;
    position_ += text.size();
    return true;
  }

  void skip_while(bool (*wanted)(char)) {
    while (wanted(peek())) ++position_;
  }

  void skip_blanks() {
    while (true) {
      skip_while([](char c) { return is_one_of(c, " \t\r\n\f"); });
      if (!accept("//")) return;
      position_ = std::min(source_.find('\n', position_), source_.size());
    }
  }

  Token number() {
    if (is_hex_digit(peek(2)) && accept("0x")) {
      skip_while(is_hex_digit);
      return integer_suffix();
    }
    skip_while(is_digit);
    const bool has_fraction = is_digit(peek(1)) && accept(".");
    skip_while(is_digit);
    const std::size_t exponent_digits = is_one_of(peek(1), "+-") ? 2 : 1;
    const bool has_exponent = is_one_of(peek(), "eE") && is_digit(peek(exponent_digits));
    if (has_exponent) {
      position_ += exponent_digits;
      skip_while(is_digit);
    }
    return has_fraction || has_exponent ? finish(Token::Kind::Double) : integer_suffix();
  }

  Token integer_suffix() { return finish(accept("u") || accept("U") ? Token::Kind::Uint : Token::Kind::Int); }

  Token word() {
    skip_while(is_word_character);
    if (is_one_of(peek(), "'\"")) {
      const std::string prefix = to_lower(lexeme());
      if (prefix == "r" || prefix == "b" || prefix == "br") return quoted(prefix);
    }
    return finish(Token::Kind::Word);
  }

  Token quoted_word() {
    skip_while(is_quoted_word_character);
    if (lexeme().size() == 1 || !accept("`")) reject_token();
    return finish(Token::Kind::QuotedWord, std::string(lexeme().substr(1, lexeme().size() - 2)));
  }

  Token quoted(std::string_view prefix) {
    const bool is_bytes = prefix.starts_with('b');
    std::string delimiter(3, peek());
    if (!accept(delimiter)) delimiter = source_[position_++];
    std::string content;
    while (!accept(delimiter)) {
      if (position_ == source_.size() || (delimiter.size() == 1 && is_one_of(peek(), "\r\n"))) reject_token();
      if (!prefix.ends_with('r') && accept("\\")) {
        unescape(content, is_bytes);
      } else if (accept("\r\n") || accept("\r")) {
        content += '\n';
      } else {
        content += source_[position_++];
      }
    }
    return finish(is_bytes ? Token::Kind::Bytes : Token::Kind::String, std::move(content));
  }

  void unescape(std::string& content, bool is_bytes) {
    constexpr std::string_view kLetters = "abfnrtv\\'\"`?";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"`?";
    if (position_ == source_.size()) reject_token();
    if (is_one_of(peek(), kLetters)) {
      content += kMeanings[kLetters.find(source_[position_++])];
      return;
    }
    char32_t code = 0;
    if (is_one_of(peek(), "0123")) {
      code = digits(3, 8);
    } else if (accept("x") || accept("X")) {
      code = digits(2, 16);
    } else {
      const char letter = source_[position_++];
      if (is_bytes || !is_one_of(letter, "uU")) reject_token();
      code = digits(letter == 'u' ? 4 : 8, 16);
    }
    if (is_bytes) {
      content += static_cast<char>(code);
    } else if (!append_code_point(content, code)) {
      throw Rejection{start_, "invalid unicode code point"};
    }
  }

  char32_t digits(std::size_t count, int base) {
    const std::string_view text = source_.substr(position_, count);
    std::uint32_t code = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), code, base).ptr;
    if (static_cast<std::size_t>(end - text.data()) != count) reject_token();
    position_ += count;
    return code;
  }

  std::string_view source_;
  std::size_t start_ = 0;
  std::size_t position_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  Lexer lexer(source);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::End);
  return tokens;
}

bool is_reserved_word(std::string_view word) {
  constexpr std::array<std::string_view, 21> kReserved = {
      "as",  "break", "const",     "continue", "else",    "false",  "for",  "function", "if",   "import", "in",
      "let", "loop",  "namespace", "null",     "package", "return", "true", "var",      "void", "while"};
  return std::ranges::binary_search(kReserved, word);
}

}  // namespace fauxlet::cel
