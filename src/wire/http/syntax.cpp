#include "src/wire/http/syntax.hpp"

#include <fmt/format.h>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <limits>

namespace fauxlet::wire::http {

namespace {

namespace beast = boost::beast;

constexpr std::size_t kResponseHeaderBytes = std::size_t{1} << 20U;

template <bool IsRequest>
class BeastParser final : public Parser, private beast::http::basic_parser<IsRequest> {
 public:
  BeastParser(std::size_t header_bytes, std::size_t body_bytes, bool bodiless)
      : header_bytes_(header_bytes), body_bytes_(body_bytes) {
    this->header_limit(static_cast<std::uint32_t>(header_bytes));
    this->body_limit(body_bytes);
    this->skip(bodiless);
  }

  Result<void, SyntaxError> take(std::string& bytes) override {
    std::size_t used = 0;
    beast::error_code error;
    while (used < bytes.size() && !complete() && !error) {
      const bool in_head = !has_head();
      const std::size_t count = this->put(boost::asio::const_buffer(&bytes[used], bytes.size() - used), error);
      used += count;
      if (in_head) head_bytes_ += count;
    }
    bytes.erase(0, used);
    // Beast bounds only what it is shown at once, and neither a chunk's header nor the trailers.
    const std::size_t held = (has_head() ? 0 : head_bytes_) + (complete() ? 0 : bytes.size());
    if (error == beast::http::error::body_limit) {
      return SyntaxError{413, fmt::format("Request entity too large: limit is {}", body_bytes_)};
    }
    if (error && error != beast::http::error::need_more && error != beast::http::error::header_limit) {
      return SyntaxError{400, "malformed HTTP: " + error.message()};
    }
    if (error == beast::http::error::header_limit || std::max(held, head_bytes_) > header_bytes_) {
      return SyntaxError{431, fmt::format("the headers are too large: limit is {}", header_bytes_)};
    }
    return {};
  }

  void take_end() override {
    beast::error_code cut_short;
    if (has_head() && !complete()) this->put_eof(cut_short);
  }

  bool has_head() const override { return this->is_header_done(); }
  bool complete() const override { return this->is_done(); }
  bool keep_alive() const override { return has_head() && beast::http::basic_parser<IsRequest>::keep_alive(); }
  Message& message() override { return message_; }

 private:
  using Text = beast::string_view;
  using Failure = beast::error_code;

  void on_request_impl(beast::http::verb /*known*/, Text method, Text target, int version, Failure& /*out*/) override {
    message_.method = method;
    message_.target = target;
    message_.old_version = version < 11;
  }
  void on_response_impl(int status, Text /*reason*/, int /*version*/, Failure& /*out*/) override {
    message_.status = status;
  }
  void on_field_impl(beast::http::field /*known*/, Text name, Text value, Failure& /*out*/) override {
    if (!head_seen_) message_.headers.add(name, value);
  }
  void on_header_impl(Failure& out) override {
    head_seen_ = true;
    // Otherwise its body would be taken for the next request.
    if (IsRequest && message_.headers.has("Transfer-Encoding") && !this->chunked()) {
      out = beast::http::error::bad_transfer_encoding;
    }
  }
  std::size_t on_body_impl(Text bytes, Failure& /*out*/) override {
    message_.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text bytes, Failure& out) override {
    return on_body_impl(bytes, out);
  }
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, Failure& /*out*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, Failure& /*out*/) override {}
  void on_finish_impl(Failure& /*out*/) override {}

  std::size_t header_bytes_;
  std::size_t body_bytes_;
  std::size_t head_bytes_ = 0;
  bool head_seen_ = false;
  Message message_;
};

/// A line break would let a value pose as another header.
void append_on_one_line(std::string& head, std::string_view text) {
  for (const char letter : text) head += letter == '\r' || letter == '\n' || letter == '\0' ? ' ' : letter;
}

std::string with_fields(std::string_view first_line, const Headers& headers) {
  std::string head;
  append_on_one_line(head, first_line);
  for (const auto& [name, value] : headers) {
    head += "\r\n";
    append_on_one_line(head, name);
    head += ": ";
    append_on_one_line(head, value);
  }
  head += "\r\n\r\n";
  return head;
}

}  // namespace

std::unique_ptr<Parser> Parser::for_request(std::size_t header_bytes, std::size_t body_bytes) {
  return std::make_unique<BeastParser<true>>(header_bytes, body_bytes, false);
}

std::unique_ptr<Parser> Parser::for_response(std::string_view method) {
  return std::make_unique<BeastParser<false>>(kResponseHeaderBytes, std::numeric_limits<std::size_t>::max(),
                                              method == "HEAD");
}

std::string request_head(const Request& request) {
  return with_fields(fmt::format("{} {} HTTP/1.1", request.method, request.target), request.headers);
}

std::string response_head(int status, const Headers& headers) {
  const std::string_view reason = beast::http::obsolete_reason(static_cast<beast::http::status>(status));
  return with_fields(fmt::format("HTTP/1.1 {} {}", status, reason), headers);
}

}  // namespace fauxlet::wire::http
