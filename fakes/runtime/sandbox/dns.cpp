#include "fakes/runtime/sandbox/dns.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cstddef>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kDnsHeaderBytes = 12;
constexpr std::size_t kLongestLabel = 63;
constexpr std::size_t kLongestDatagram = 512;
/// The type and class of a question for IPv4 addresses.
constexpr std::string_view kAddressQuestion = "\0\1\0\1"sv;
/// An address record but for its address: the name in the question, type, class, five seconds to live, length.
constexpr std::string_view kRecordHead = "\xC0\x0C\0\1\0\1\0\0\0\5\0\4"sv;
constexpr char kNoSuchName = 3;

}  // namespace

std::string answer_dns_query(std::string_view query, const NameLookup& look_up) {
  const auto byte = [&](std::size_t index) -> std::size_t { return static_cast<unsigned char>(query[index]); };
  // Only a standard query with one question.
  if (query.size() <= kDnsHeaderBytes || (byte(2) & 0xF8U) != 0 || query.substr(4, 2) != "\0\1"sv) return "";
  std::vector<std::string_view> labels;
  std::size_t end = kDnsHeaderBytes;
  for (; byte(end) != 0; end += byte(end) + 1) {
    if (byte(end) > kLongestLabel || end + byte(end) + 1 >= query.size()) return "";
    labels.push_back(query.substr(end + 1, byte(end)));
  }
  const std::size_t length = end + 1 + kAddressQuestion.size();
  if (length > std::min(query.size(), kLongestDatagram)) return "";

  const auto addresses = look_up(to_lower(join(labels, ".")));
  std::string answer(query.substr(0, length));
  const bool wants_addresses = answer.ends_with(kAddressQuestion);
  // A response with authority, from a server that would recurse.
  answer[2] = static_cast<char>(0x84U | (byte(2) & 1U));
  answer[3] = static_cast<char>(0x80 | (addresses ? 0 : kNoSuchName));
  answer.replace(6, 6, 6, '\0');
  if (!addresses || !wants_addresses) return answer;
  for (const std::string& address : *addresses) {
    const in_addr_t bytes = inet_addr(address.c_str());
    if (answer.size() + kRecordHead.size() + sizeof bytes > kLongestDatagram) break;
    answer.append(kRecordHead).append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
    ++answer[7];
  }
  return answer;
}

}  // namespace fauxlet::fakes::runtime::sandbox
