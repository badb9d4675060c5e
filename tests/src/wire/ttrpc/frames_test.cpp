#include "src/wire/ttrpc/frames.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace fauxlet::wire {
namespace {

using namespace std::string_literals;

std::string piece(char lane, const std::string& bytes) {
  return "\0\0\0"s + lane + "\0\0\0"s + static_cast<char>(bytes.size()) + bytes;
}

std::string refusal_of(const std::string& bytes) {
  const auto frames = FrameReader().feed(bytes);
  return frames ? "accepted" : frames.error().message;
}

TEST(Frames, AreWrittenAsGoReadsThem) {
  EXPECT_EQ(write_frame({Lane::Runtime, 259, FrameType::Response, "abc"}), piece(2, "\0\0\0\3\0\0\1\3\2\0abc"s));

  const std::string large = write_frame({Lane::Plugin, 1, FrameType::Request, std::string(4086 + 65536, 'x')});
  EXPECT_EQ(large.substr(0, 8), "\0\0\0\1\0\0\x10\0"s);
  EXPECT_EQ(large.substr(8 + 4096, 8), "\0\0\0\1\0\1\0\0"s);
}

TEST(Frames, SurviveAnyCutsOfTheStream) {
  for (std::size_t cut : {1U, 7U, 8U, 19U, 4096U, 100'000U}) {
    std::vector<TtrpcFrame> sent;
    std::string bytes;
    for (std::uint32_t size : {0U, 1U, 4085U, 4086U, 4087U, 9000U, 0U}) {
      sent.push_back({size % 2 == 0 ? Lane::Plugin : Lane::Runtime, size, FrameType::Request, std::string(size, 'x')});
      bytes += write_frame(sent.back());
    }
    FrameReader reader;
    std::vector<TtrpcFrame> received;
    for (std::size_t at = 0; at < bytes.size(); at += cut) {
      const auto frames = reader.feed(bytes.substr(at, cut));
      received.insert(received.end(), frames->begin(), frames->end());
    }
    EXPECT_EQ(received, sent) << cut;
  }
}

TEST(Frames, OfTheTwoLanesMayInterleave) {
  const auto frames =
      FrameReader().feed(piece(1, "\0\0\0\2\0\0\0\1\1\0x"s) + piece(2, "\0\0\0\0\0\0\0\3\2\0"s) + piece(1, "y"));
  EXPECT_THAT(*frames, testing::ElementsAre(TtrpcFrame{Lane::Runtime, 3, FrameType::Response, ""},
                                            TtrpcFrame{Lane::Plugin, 1, FrameType::Request, "xy"}));
}

TEST(Frames, ThatCannotBeRightAreRefusedBeforeTheirBodiesCome) {
  EXPECT_EQ(refusal_of(piece(3, "")), "this is not NRI, which has no connection 3");
  EXPECT_THAT(refusal_of("\0\0\0\1\xff\xff\xff\xff"s), testing::HasSubstr("4294967295 bytes is over the limit"));
  EXPECT_THAT(refusal_of(piece(1, "\0\x40\0\1\0\0\0\1\1\0"s)), testing::HasSubstr("4194305 bytes is over the limit"));
  EXPECT_EQ(refusal_of(piece(1, "\0\x40\0\0\0\0\0\1\1\0"s)), "accepted");
  EXPECT_EQ(refusal_of(piece(1, "\0\0\0\0\0\0\0\1\3\0"s)), "NRI has no ttrpc message of type 3");
}

}  // namespace
}  // namespace fauxlet::wire
