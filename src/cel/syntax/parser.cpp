#include "src/cel/syntax/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "src/cel/syntax/lexer.hpp"
#include "src/cel/syntax/macros.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::cel {
namespace {

constexpr std::size_t kMaxNesting = 250;
constexpr std::size_t kMaxCodePoints = 100'000;

/// 0 for what is no arithmetic or relational operator.
int precedence_of(const Token& token) {
  const std::string_view text = token.text;
  if (text == "*" || text == "/" || text == "%") return 3;
  if (text == "+" || text == "-") return 2;
  return text == "==" || text == "!=" || text == "<" || text == "<=" || text == ">" || text == ">=" || text == "in" ? 1
                                                                                                                    : 0;
}

void adopt(Expr& parent, Expr child) {
  parent.height = std::max(parent.height, child.height + 1);
  if (parent.height > kMaxNesting + 1) throw Rejection{parent.offset, "max recursion depth exceeded"};
  parent.operands.push_back(std::move(child));
}

/// Makes `expr` the first operand of a new node, which takes its place.
void wrap(Expr& expr, Expr::Kind kind, std::size_t offset, std::string name) {
  Expr parent{.kind = kind, .offset = offset, .name = std::move(name)};
  adopt(parent, std::move(expr));
  expr = std::move(parent);
}

Value read_number(const Token& token, bool negative) {
  if (token.kind == Token::Kind::Double) {
    const double number = std::strtod(std::string(token.text).c_str(), nullptr);
    if (std::isinf(number)) throw Rejection{token.offset, "invalid double literal"};
    return Value::of_double(negative ? -number : number);
  }
  const bool is_hex = token.text.starts_with("0x");
  const std::string_view digits = token.text.substr(is_hex ? 2 : 0);
  std::uint64_t size = 0;
  const bool fits =
      std::from_chars(digits.data(), digits.data() + digits.size(), size, is_hex ? 16 : 10).ec == std::errc();
  if (token.kind == Token::Kind::Uint) {
    if (!fits) throw Rejection{token.offset, "invalid uint literal"};
    return Value::of_uint(size);
  }
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (!fits || size > kLargest + (negative ? 1 : 0)) throw Rejection{token.offset, "invalid int literal"};
  return Value::of_int(static_cast<std::int64_t>(negative ? 0 - size : size));
}

class Parser {
 public:
  Parser(std::string_view source, Environment::Dialect dialect) : tokens_(tokenize(source)), dialect_(dialect) {}

  Expr whole() {
    Expr expr = conditional();
    if (peek().kind != Token::Kind::End) reject_token("<EOF>");
    return expr;
  }

 private:
  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }
  const Token& take() { return tokens_[position_++]; }
  bool at(std::string_view text) const { return peek().text == text; }

  bool accept(std::string_view text) {
    if (!at(text)) return false;
    ++position_;
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) reject_token(fmt::format("'{}'", text));
  }

  [[noreturn]] void reject_token(std::string_view wanted) const {
    throw Rejection{peek().offset,
                    fmt::format("Syntax error: mismatched input '{}' expecting {}", peek().text, wanted)};
  }

  Expr conditional() {
    if (++nesting_ > kMaxNesting)
      throw Rejection{peek().offset, fmt::format("expression recursion limit exceeded: {}", kMaxNesting)};
    Expr expr = logical(Expr::Kind::Or);
    if (at("?")) {
      wrap(expr, Expr::Kind::Conditional, take().offset, "_?_:_");
      adopt(expr, logical(Expr::Kind::Or));
      expect(":");
      adopt(expr, conditional());
    }
    --nesting_;
    return expr;
  }

  Expr logical(Expr::Kind kind) {
    const std::string_view symbol = kind == Expr::Kind::Or ? "||" : "&&";
    const auto term = [&] { return kind == Expr::Kind::Or ? logical(Expr::Kind::And) : binary(1); };
    Expr expr = term();
    if (at(symbol)) wrap(expr, kind, peek().offset, "");
    while (accept(symbol)) adopt(expr, term());
    return expr;
  }

  Expr binary(int lowest) {
    Expr expr = unary();
    while (precedence_of(peek()) >= lowest) {
      const Token& symbol = take();
      wrap(expr, Expr::Kind::Call, symbol.offset, symbol.text == "in" ? "@in" : fmt::format("_{}_", symbol.text));
      adopt(expr, binary(precedence_of(symbol) + 1));
    }
    return expr;
  }

  bool at_negative_number() const {
    return at("-") && (peek(1).kind == Token::Kind::Int || peek(1).kind == Token::Kind::Double);
  }

  /// Doubled signs cancel out.
  Expr unary() {
    const Token& sign = peek();
    bool applies = false;
    if (at("!") || (at("-") && !at_negative_number())) {
      while (accept(sign.text)) applies = !applies;
    }
    Expr expr = member();
    if (applies) wrap(expr, Expr::Kind::Call, sign.offset, fmt::format("{}_", sign.text));
    return expr;
  }

  Expr member() {
    Expr expr = primary();
    while (true) {
      if (at(".")) {
        select_or_call(expr);
      } else if (at("[")) {
        const std::size_t offset = take().offset;
        const bool optional = accept("?");
        wrap(expr, optional ? Expr::Kind::OptionalIndex : Expr::Kind::Index, offset, optional ? "_[?_]" : "_[_]");
        adopt(expr, conditional());
        expect("]");
      } else {
        return expr;
      }
    }
  }

  void select_or_call(Expr& expr) {
    const std::size_t offset = take().offset;
    const bool optional = accept("?");
    const bool quoted = peek().kind == Token::Kind::QuotedWord;
    if (quoted && dialect_ == Environment::Dialect::Kubernetes)
      throw Rejection{peek().offset, "unsupported syntax: '`'"};
    const std::string name = quoted ? take().content : identifier();
    if (at("(") && !optional && !quoted) {
      wrap(expr, Expr::Kind::Call, peek().offset, name);
      expr.has_receiver = true;
      arguments(expr);
    } else {
      wrap(expr, optional ? Expr::Kind::OptionalSelect : Expr::Kind::Select, offset, name);
      expr.value = Value::of_string(name);
    }
  }

  std::string identifier() {
    if (peek().kind != Token::Kind::Word || at("true") || at("false") || at("null") || at("in"))
      reject_token("IDENTIFIER");
    return std::string(take().text);
  }

  void arguments(Expr& call) {
    expect("(");
    if (!at(")")) {
      do {
        adopt(call, conditional());
      } while (accept(","));
    }
    expect(")");
    recognize_macro(call, dialect_);
  }

  Expr primary() {
    if (accept("(")) {
      Expr inner = conditional();
      expect(")");
      return inner;
    }
    if (at("[")) return aggregate(Expr::Kind::List, "]");
    if (at("{")) return aggregate(Expr::Kind::Map, "}");
    if (at(".") || (peek().kind == Token::Kind::Word && !at("true") && !at("false") && !at("null")))
      return name_or_call();
    const std::size_t offset = peek().offset;
    return {.offset = offset, .value = literal()};
  }

  Value literal() {
    const bool negative = at_negative_number() && accept("-");
    switch (peek().kind) {
      case Token::Kind::Int:
      case Token::Kind::Uint:
      case Token::Kind::Double:
        return read_number(take(), negative);
      case Token::Kind::String:
        return Value::of_string(take().content);
      case Token::Kind::Bytes:
        return Value::of_bytes(take().content);
      case Token::Kind::Word:
        return accept("null") ? Value() : Value::of_bool(take().text == "true");
      default:
        reject_token(
            "{'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, "
            "IDENTIFIER}");
    }
  }

  Expr name_or_call() {
    accept(".");
    Expr expr{.kind = Expr::Kind::Name, .offset = peek().offset};
    expr.name = identifier();
    if (is_reserved_word(expr.name)) throw Rejection{expr.offset, "reserved identifier: " + expr.name};
    if (at("(")) {
      expr.kind = Expr::Kind::Call;
      expr.offset = peek().offset;
      arguments(expr);
    }
    return expr;
  }

  Expr aggregate(Expr::Kind kind, std::string_view closer) {
    Expr expr{.kind = kind, .offset = take().offset};
    if (peek(1).text == closer) accept(",");
    while (!at(closer)) {
      const bool optional = accept("?");
      adopt(expr, conditional());
      if (kind == Expr::Kind::Map) {
        expect(":");
        adopt(expr, conditional());
      }
      expr.operands.back().is_optional_entry = optional;
      if (!accept(",")) break;
    }
    expect(closer);
    return expr;
  }

  std::vector<Token> tokens_;
  Environment::Dialect dialect_;
  std::size_t position_ = 0;
  std::size_t nesting_ = 0;
};

}  // namespace

Expr parse(std::string_view source, Environment::Dialect dialect) {
  if (const std::size_t size = count_code_points(source); size > kMaxCodePoints) {
    throw Rejection{0,
                    fmt::format("expression code point size exceeds limit: size: {}, limit {}", size, kMaxCodePoints)};
  }
  return Parser(source, dialect).whole();
}

}  // namespace fauxlet::cel
