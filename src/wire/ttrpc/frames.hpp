#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"

// NRI carries two byte streams on one socket, in pieces that each name their lane. Each stream is ttrpc.
namespace fauxlet::wire {

/// Named for the side that serves on it.
enum class Lane : std::uint8_t { Plugin = 1, Runtime = 2 };
enum class FrameType : std::uint8_t { Request = 1, Response = 2 };

inline constexpr std::size_t kLargestFrameBody = std::size_t{4} << 20U;

struct TtrpcFrame {
  Lane lane = Lane::Plugin;
  /// Odd; a response has its request's.
  std::uint32_t call = 0;
  FrameType type = FrameType::Request;
  std::string body;

  bool operator==(const TtrpcFrame&) const = default;
};

std::string write_frame(const TtrpcFrame& frame);

class FrameReader {
 public:
  /// The frames that these bytes complete. After an error the connection is of no further use.
  Result<std::vector<TtrpcFrame>> feed(std::string_view bytes);

 private:
  Result<> take_frames(Lane lane, std::vector<TtrpcFrame>& frames);
  std::string& unread_of(Lane lane) { return lanes_.at(lane == Lane::Plugin ? 0 : 1); }

  std::string trunk_;
  std::array<std::string, 2> lanes_;
};

}  // namespace fauxlet::wire
