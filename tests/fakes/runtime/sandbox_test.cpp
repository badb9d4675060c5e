#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "fakes/runtime/container_log.hpp"
#include "fakes/runtime/last_words.hpp"
#include "fakes/runtime/sandbox/command.hpp"
#include "fakes/runtime/sandbox/dns.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

const OutsideProgram kOneFile{.executables = {{"driver", "/build/driver"}}, .stands_in = true};
const OutsideProgram kFolder{.executables = {{"plugin", "/build/plugin"}, {"webhook", "/build/webhook"}}};

std::string line_of(const OutsideProgram& program, const ContainerConfig& config) {
  const auto words = command_line(program, config, "/usr/bin:/bin");
  return words ? join(*words, " ") : "error: " + words.error().message;
}

TEST(CommandLine, OneFileIsTheEntryPointAndAnyUnknownCommand) {
  EXPECT_EQ(line_of(kOneFile, {.args = {"-v"}}), "/.fauxlet/bin/driver -v");
  EXPECT_EQ(line_of(kOneFile, {.args = {"/driver", "-v"}}), "/.fauxlet/bin/driver -v");
  EXPECT_EQ(line_of(kOneFile, {.command = {"/manager"}, .args = {"-v"}}), "/.fauxlet/bin/manager -v");
  EXPECT_EQ(line_of(kOneFile, {.command = {"sh", "-c"}, .args = {"driver"}}), "sh -c driver");
}

TEST(CommandLine, AFolderAnswersOnlyToItsNames) {
  EXPECT_EQ(line_of(kFolder, {.command = {"/usr/local/bin/webhook"}}), "/.fauxlet/bin/webhook");
  EXPECT_EQ(line_of(kFolder, {.args = {"plugin", "-v"}}), "/.fauxlet/bin/plugin -v");
  EXPECT_THAT(line_of(kFolder, {.args = {"-v"}}), HasSubstr("several executables (plugin, webhook)"));
  EXPECT_THAT(line_of(kFolder, {.command = {"other"}}), HasSubstr("executable file not found in $PATH"));
  EXPECT_THAT(line_of(kFolder, {.command = {"/other"}}), HasSubstr("stat /other: no such file or directory"));

  OutsideProgram program = kFolder;
  program.entrypoint = {{"plugin", "--quiet"}};
  EXPECT_EQ(line_of(program, {.args = {"-v"}}), "/.fauxlet/bin/plugin --quiet -v");
}

TEST(CommandLine, AMountHidesTheImage) {
  EXPECT_EQ(line_of(kOneFile, {.command = {"/scripts/driver"}, .mounts = {{"/scripts", "/opt"}}}), "/scripts/driver");
  EXPECT_EQ(line_of({}, {}), "error: no command specified");
}

const std::string kDnsHead = "\x12\x34\x01\0\0\1\0\0\0\0\0\0"s;
const std::string kWebQuestion = "\3Web\3svc\0\0\1\0\1"s;

std::optional<std::vector<std::string>> look_up_web(const std::string& name) {
  if (name != "web.svc") return std::nullopt;
  return std::vector<std::string>{"10.96.0.7"};
}

TEST(Dns, GivesTheAddressesOfAName) {
  EXPECT_EQ(answer_dns_query(kDnsHead + kWebQuestion, look_up_web),
            "\x12\x34\x85\x80\0\1\0\1\0\0\0\0"s + kWebQuestion + "\xC0\x0C\0\1\0\1\0\0\0\5\0\4\x0A\x60\0\7"s);
}

TEST(Dns, TellsAMissingNameFromAMissingType) {
  const std::string ipv6 = "\3web\3svc\0\0\x1C\0\1"s;
  EXPECT_EQ(answer_dns_query(kDnsHead + ipv6, look_up_web), "\x12\x34\x85\x80\0\1\0\0\0\0\0\0"s + ipv6);
  const std::string other = "\3svc\0\0\1\0\1"s;
  EXPECT_EQ(answer_dns_query(kDnsHead + other, look_up_web), "\x12\x34\x85\x83\0\1\0\0\0\0\0\0"s + other);
}

TEST(Dns, KeepsToOneDatagramWhateverItIsGiven) {
  const auto many = [](const std::string& /*name*/) { return std::vector<std::string>(300, "10.128.0.2"); };
  const std::string whole = kDnsHead + kWebQuestion;
  EXPECT_EQ(answer_dns_query(whole, many).size(), whole.size() + (std::size_t{30} * 16));
  for (std::size_t length = 0; length < whole.size(); ++length)
    EXPECT_EQ(answer_dns_query(whole.substr(0, length), many), "") << length;
  for (std::size_t index = 0; index < whole.size(); ++index) {
    for (int value = 0; value < 256; ++value) {
      std::string damaged = whole;
      damaged[index] = static_cast<char>(value);
      ASSERT_LE(answer_dns_query(damaged, many).size(), 512U);
    }
  }
}

TEST(LastWords, AreAPanicOrElseTheEnd) {
  EXPECT_THAT(last_words("a\nb\n\nc\n", 2), ElementsAre("b", "c"));
  EXPECT_THAT(last_words("a\npanic: nil\n\nmain.go:1\nproc.go:2\n", 2), ElementsAre("panic: nil", "main.go:1"));
  EXPECT_THAT(last_words("", 2), ElementsAre());
  EXPECT_THAT(last_words(std::string(399, 'x') + "éé", 1), ElementsAre(std::string(399, 'x') + "..."));
}

TEST(ContainerLog, FollowsWholeLinesAndDropsTheOldest) {
  ContainerLog log;
  std::vector<std::string> heard;
  log.write({}, "one\ntw");
  const Subscription following = log.read(
      true,
      {[&](Time /*written*/, std::string_view line) { heard.emplace_back(line); }, [&] { heard.emplace_back("end"); }});
  log.write({}, "o\nthree");
  log.end({});
  EXPECT_THAT(heard, ElementsAre("one", "two", "three", "end"));
  EXPECT_FALSE(following.active());

  ContainerLog flooded;
  flooded.write({}, "first\n" + std::string(ContainerLog::kMostBytes * 2, 'x') + "\nlast\n");
  const std::string kept = flooded.text();
  EXPECT_LE(kept.size(), ContainerLog::kMostBytes);
  EXPECT_TRUE(kept.starts_with("xxx") && kept.ends_with("x\nlast\n"));
}

}  // namespace
}  // namespace fauxlet::fakes::runtime::sandbox
