#include "src/wire/http/spdy.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::wire::http::spdy {
namespace {

/// A frame begins with a word that is a stream's ID for data, and otherwise holds the version and one of these types.
constexpr std::uint32_t kControlBit = 0x80000000;
constexpr std::uint32_t kVersion3 = 0x80030000;
constexpr std::uint32_t kOpenStream = kVersion3 | 1U;
constexpr std::uint32_t kAcceptStream = kVersion3 | 2U;
constexpr std::uint32_t kResetStream = kVersion3 | 3U;
constexpr std::uint32_t kPing = kVersion3 | 6U;
/// Its second word holds the flags and the length.
constexpr std::uint32_t kLastFlag = 0x01000000;
constexpr std::uint32_t kLongestPayload = 0x00FFFFFF;
constexpr std::size_t kHeadBytes = 8;
/// Two stream IDs, a priority and a slot.
constexpr std::size_t kBytesBeforeHeaders = 10;
constexpr std::size_t kMostHeaderBytes = std::size_t{16} << 10U;

std::string word(std::size_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
          static_cast<char>(value)};
}

std::optional<std::uint32_t> take_word(std::string_view& bytes) {
  if (bytes.size() < 4) return std::nullopt;
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = (value << 8U) | static_cast<unsigned char>(byte);
  bytes.remove_prefix(4);
  return value;
}

std::optional<std::string> take_text(std::string_view& bytes) {
  const std::optional<std::uint32_t> length = take_word(bytes);
  if (!length || *length > bytes.size()) return std::nullopt;
  return std::string(std::exchange(bytes, bytes.substr(*length)).substr(0, *length));
}

std::string frame(std::uint32_t kind, std::string_view payload, std::uint32_t flags = 0) {
  return (word(kind) + word(flags | payload.size())).append(payload);
}

std::optional<Headers> parse_headers(std::string_view block) {
  const std::optional<std::uint32_t> count = take_word(block);
  if (!count) return std::nullopt;
  Headers headers;
  for (std::uint32_t index = 0; index < *count; ++index) {
    std::optional<std::string> name = take_text(block);
    std::optional<std::string> value = take_text(block);
    if (!name || !value) return std::nullopt;
    headers.add(*std::move(name), *std::move(value));
  }
  return headers;
}

/// The protocol fixes these bytes, with which a client's compressor starts.
std::string header_dictionary() {
  std::string dictionary;
  for (const std::string& entry : split(
           "options,head,post,put,delete,trace,accept,accept-charset,accept-encoding,accept-language,accept-ranges,age,"
           "allow,authorization,cache-control,connection,content-base,content-encoding,content-language,content-length,"
           "content-location,content-md5,content-range,content-type,date,etag,expect,expires,from,host,if-match,"
           "if-modified-since,if-none-match,if-range,if-unmodified-since,last-modified,location,max-forwards,pragma,"
           "proxy-authenticate,proxy-authorization,range,referer,retry-after,server,te,trailer,transfer-encoding,"
           "upgrade,user-agent,vary,via,warning,www-authenticate,method,get,status,200 OK,version,HTTP/1.1,url,public,"
           "set-cookie,keep-alive,origin",
           ',')) {
    dictionary += word(entry.size()) + entry;
  }
  return dictionary +
         "100101201202205206300302303304305306307402405406407408409410411412413414415416417502504505"
         "203 Non-Authoritative Information204 No Content301 Moved Permanently400 Bad Request401 Unauthorized"
         "403 Forbidden404 Not Found500 Internal Server Error501 Not Implemented503 Service Unavailable"
         "Jan Feb Mar Apr May Jun Jul Aug Sept Oct Nov Dec 00:00:00 Mon, Tue, Wed, Thu, Fri, Sat, Sun, GMT"
         "chunked,text/html,image/png,image/jpg,image/gif,application/xml,application/xhtml+xml,text/plain,"
         "text/javascript,publicprivatemax-age=gzip,deflate,sdchcharset=utf-8charset=iso-8859-1,utf-,*,enq=0.";
}

}  // namespace

/// In each direction, all header blocks of a connection are one zlib stream.
class Session::Compression {
 public:
  Compression() {
    inflateInit(&incoming_);
    deflateInit(&outgoing_, Z_NO_COMPRESSION);
    set_dictionary(deflateSetDictionary, outgoing_);
  }
  Compression(const Compression&) = delete;
  Compression& operator=(const Compression&) = delete;
  ~Compression() {
    inflateEnd(&incoming_);
    deflateEnd(&outgoing_);
  }

  /// Empty for a block that is damaged or too large.
  std::string expand(std::string_view block) {
    return convert(incoming_, block, [this] {
      const int outcome = inflate(&incoming_, Z_SYNC_FLUSH);
      if (outcome != Z_NEED_DICT) return outcome;
      set_dictionary(inflateSetDictionary, incoming_);
      return inflate(&incoming_, Z_SYNC_FLUSH);
    });
  }

  std::string compress(std::string_view block) {
    return convert(outgoing_, block, [this] { return deflate(&outgoing_, Z_SYNC_FLUSH); });
  }

 private:
  void set_dictionary(int (*set)(z_streamp, const Bytef*, uInt), z_stream& stream) const {
    set(&stream, reinterpret_cast<const Bytef*>(dictionary_.data()), static_cast<uInt>(dictionary_.size()));
  }

  static std::string convert(z_stream& stream, std::string_view from, const std::function<int()>& run) {
    std::string to(kMostHeaderBytes, '\0');
    stream.next_in = reinterpret_cast<const Bytef*>(from.data());
    stream.avail_in = static_cast<uInt>(from.size());
    stream.next_out = reinterpret_cast<Bytef*>(to.data());
    stream.avail_out = static_cast<uInt>(to.size());
    const bool whole = run() == Z_OK && stream.avail_out > 0;
    return to.substr(0, whole ? to.size() - stream.avail_out : 0);
  }

  std::string dictionary_ = header_dictionary();
  z_stream incoming_{};
  z_stream outgoing_{};
};

Session::Session(Handlers handlers) : handlers_(std::move(handlers)), compression_(std::make_unique<Compression>()) {}

Session::~Session() = default;

Result<> Session::receive(std::string_view bytes) {
  incoming_ += bytes;
  std::string_view unread = incoming_;
  while (unread.size() >= kHeadBytes) {
    std::string_view rest = unread;
    const std::uint32_t kind = take_word(rest).value_or(0);
    const std::uint32_t flags_and_length = take_word(rest).value_or(0);
    const std::size_t length = flags_and_length & kLongestPayload;
    if (rest.size() < length) break;
    if (auto taken = take_frame(kind, (flags_and_length & kLastFlag) != 0, rest.substr(0, length)); !taken)
      return taken;
    unread = rest.substr(length);
  }
  incoming_.erase(0, incoming_.size() - unread.size());
  return {};
}

Result<> Session::take_frame(std::uint32_t kind, bool last, std::string_view payload) {
  if ((kind & kControlBit) == 0) {
    if (!payload.empty()) handlers_.on_data(kind, payload);
    if (last) handlers_.on_end(kind, false);
    return {};
  }
  if ((kind & ~0xFFFFU) != kVersion3) return Error{"the frame is not of SPDY 3"};
  std::string_view rest = payload;
  const StreamId stream = take_word(rest).value_or(0) & ~kControlBit;
  if (kind == kPing) handlers_.send(frame(kPing, payload));
  if (kind == kResetStream) handlers_.on_end(stream, true);
  if (kind != kOpenStream) return {};

  const std::optional<Headers> headers =
      parse_headers(compression_->expand(payload.substr(std::min(kBytesBeforeHeaders, payload.size()))));
  if (!headers || stream == 0) return Error{"a stream's headers cannot be read"};
  handlers_.send(frame(kAcceptStream, word(stream) + compression_->compress(word(0))));
  handlers_.on_stream(stream, *headers);
  if (last) handlers_.on_end(stream, false);
  return {};
}

void Session::write(StreamId stream, std::string_view bytes) const {
  for (std::size_t at = 0; at < bytes.size(); at += kLongestPayload)
    handlers_.send(frame(stream, bytes.substr(at, kLongestPayload)));
}

void Session::finish(StreamId stream) const { handlers_.send(frame(stream, "", kLastFlag)); }

}  // namespace fauxlet::wire::http::spdy
