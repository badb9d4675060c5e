// Replays cases that were recorded from a real API server against the HTTP front, without a connection.
#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <span>
#include <string>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "tests/reference/api_replay/replay.hpp"

int main(int argc, char** argv) {
  if (argc < 2) {
    fmt::print(stderr, "usage: api_replay FILE...\n");
    return 2;
  }
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    std::ifstream file(path);
    const auto cases = fauxlet::parse_yaml(std::string(std::istreambuf_iterator<char>(file), {}));
    if (!cases || (*cases)["cases"].empty()) {
      fmt::print(stderr, "{}: {}\n", path, cases ? "no cases to read" : cases.error().message);
      return 2;
    }
    for (const fauxlet::Json& one : (*cases)["cases"].items()) {
      const auto verdict = fauxlet::api_replay::replay(one["steps"], (*cases)["objects"]);
      if (!verdict.failures.empty()) {
        ++failed;
        fmt::print("FAIL {}: {}\n  {}\n", path, one["case"].str(), fauxlet::join(verdict.failures, "\n  "));
      } else if (!verdict.needs.empty()) {
        ++skipped;
        fmt::print("SKIP {}: {} (needs {})\n", path, one["case"].str(), fauxlet::join(verdict.needs, "; "));
      } else {
        ++passed;
      }
    }
  }
  fmt::print("{} passed, {} failed, {} skipped\n", passed, failed, skipped);
  return failed == 0 ? 0 : 1;
}
