#include "fauxlet/cdi/spec.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <tuple>
#include <utility>

#include "fakes/host/disk.hpp"

namespace fauxlet::cdi {
namespace {

using testing::HasSubstr;

std::string judge(const std::string& text) {
  const auto spec = parse_spec(text);
  return spec ? "valid" : spec.error().message;
}

std::string with_edits(std::string_view version, std::string_view edits) {
  return fmt::format("{{cdiVersion: '{}', kind: acme.com/gpu, devices: [{{name: a, containerEdits: {}}}]}}", version,
                     edits);
}

std::string with_names(std::string_view version, std::string_view kind, std::string_view name) {
  return fmt::format("{{cdiVersion: '{}', kind: '{}', devices: [{{name: '{}', containerEdits: {{env: [A=1]}}}}]}}",
                     version, kind, name);
}

TEST(CdiSpec, EachEditHasItsRule) {
  const std::pair<const char*, const char*> cases[] = {
      {"{env: [A=]}", "valid"},
      {"{env: [A=1, null], mounts: null}", "valid"},
      {"{ENV: [A=1]}", "ENV: unknown field"},
      {"{deviceNodes: [{path: /dev/x, permissions: none}]}", "valid"},
      {"{deviceNodes: [{path: /dev/x, minor: -1}]}", "invalid (negative) device number 0:-1"},
      {"{deviceNodes: [null]}", "expected a map"},
      {"{intelRdt: {}}", "valid"},
      {"{additionalGids: [2.0, null]}", "valid"},
      {"{additionalGids: [a]}", "expected an integer"},
      {"{hooks: [{hookName: poststop, path: /x, args: [1, true]}]}", "valid"},
      {"{}", "devices[0].containerEdits: empty device edits"},
      {"{env: []}", "empty device edits"},
      {"{env: [A]}", "devices[0].containerEdits.env[0]: invalid environment variable"},
      {"{env: [=1]}", "invalid environment variable"},
      {"{env: A=1}", "env: expected a list, not string"},
      {"{env: [A=1], mount: []}", "containerEdits.mount: unknown field; did you mean \"mounts\"?"},
      {"{deviceNodes: [{type: c}]}", "empty device path"},
      {"{deviceNodes: [{path: /dev/x, type: cu}]}", "invalid type"},
      {"{deviceNodes: [{path: /dev/x, permissions: rx}]}", "invalid permissions"},
      {"{deviceNodes: [{path: /dev/x, major: '1'}]}", "major: expected an integer"},
      {"{deviceNodes: [{path: /dev/x, uid: -1}]}", "uid: expected an unsigned"},
      {"{mounts: [{containerPath: /x}]}", "empty host path"},
      {"{mounts: [{hostPath: /x}]}", "empty container path"},
      {"{hooks: [{hookName: early, path: /x}]}", "invalid hook name"},
      {"{hooks: [{hookName: prestart}]}", "empty hook path"},
      {"{hooks: [{hookName: prestart, path: /x, env: [A]}]}", "invalid environment variable"},
      {"{intelRdt: {closID: a/b}}", "closID"},
      {"{netDevices: [{name: eth1}]}", "empty hostInterfaceName"},
      {"{netDevices: [{name: a, hostInterfaceName: x}, {name: a, hostInterfaceName: z}]}", "duplicate name"},
  };
  for (const auto& [edits, wanted] : cases) {
    const std::string found = judge(with_edits("1.1.0", edits));
    EXPECT_TRUE(std::string(wanted) == "valid" ? found == wanted : found.find(wanted) != std::string::npos)
        << edits << ": " << found;
  }
}

TEST(CdiSpec, AFieldNeedsTheVersionThatBroughtIt) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"{env: [A=1]}", "0.2.0", "0.3.0"},
      {"{mounts: [{hostPath: /a, containerPath: /b, type: bind}]}", "0.3.0", "0.4.0"},
      {"{deviceNodes: [{path: /a, hostPath: /b}]}", "0.4.0", "0.5.0"},
      {"{additionalGids: [5]}", "0.6.0", "0.7.0"},
      {"{intelRdt: {closID: a}}", "0.6.0", "0.7.0"},
      {"{intelRdt: {enableMonitoring: true}}", "1.0.0", "1.1.0"},
      {"{netDevices: [{name: a, hostInterfaceName: x}]}", "1.0.0", "1.1.0"},
  };
  for (const auto& [edits, too_old, enough] : cases) {
    EXPECT_THAT(judge(with_edits(too_old, edits)), HasSubstr(fmt::format("at least v{}", enough)));
    EXPECT_EQ(judge(with_edits(enough, edits)), "valid");
  }
  EXPECT_THAT(judge(with_names("0.4.0", "acme.com/gpu", "0")), HasSubstr("at least v0.5.0"));
  EXPECT_THAT(judge(with_names("0.5.0", "acme.com/g.pu", "a")), HasSubstr("at least v0.6.0"));
  EXPECT_THAT(judge(with_edits("0.9.0", "{env: [A=1]}")), HasSubstr("invalid version"));
  EXPECT_EQ(judge(with_edits("v0.6.0", "{env: [A=1]}")), "valid");
}

TEST(CdiSpec, AnOlderRuntimeRefusesNewerVersions) {
  EXPECT_TRUE(parse_spec(with_edits("0.6.0", "{env: [A=1]}"), "0.6.0"));
  EXPECT_THAT(parse_spec(with_edits("0.7.0", "{env: [A=1]}"), "0.6.0").error().message,
              HasSubstr("the newest that the runtime knows is 0.6.0"));
}

TEST(CdiSpec, NamesAreChecked) {
  EXPECT_EQ(judge(with_names("0.6.0", "a_b.com/g-p.u", "0:a_b.c-d")), "valid");
  for (const char* kind : {"gpu", "/gpu", "acme.com/", "3com.com/nic", "acme.com/gpu-", "acme.com/a/b"}) {
    EXPECT_THAT(judge(with_names("0.6.0", kind, "a")), HasSubstr("kind: ")) << kind;
  }
  for (const char* name : {"", "-a", "a-", "a/b", "a=b"}) {
    EXPECT_THAT(judge(with_names("0.6.0", "acme.com/gpu", name)), HasSubstr("devices[0].name: ")) << name;
  }
}

TEST(CdiSpec, ABrokenDocumentIsAnError) {
  EXPECT_THAT(judge(""), HasSubstr("empty"));
  EXPECT_THAT(judge("[]"), HasSubstr("expected a map"));
  EXPECT_THAT(judge(R"({"cdiVersion": )"), HasSubstr("line "));
  EXPECT_THAT(judge(R"({"kind": "a.com/b", "kind": "a.com/c"})"), HasSubstr("line "));
  EXPECT_THAT(judge("{cdiVersion: 0.6.0, kind: acme.com/gpu}"), HasSubstr("must have a device"));
  EXPECT_THAT(
      judge("{cdiVersion: 0.6.0, kind: acme.com/gpu, devices: [&d {name: a, containerEdits: {env: [A=1]}}, *d]}"),
      HasSubstr("defined twice"));
}

TEST(CdiSpec, WhatIsWrittenReadsBackTheSame) {
  Spec spec;
  spec.kind = "acme.com/gpu";
  spec.edits.env = {"DRIVER=550"};
  spec.devices.push_back({"0", {{"A=1"}, {{"/dev/a", "/dev/b", "c", 240, 0}}, {{"/opt", "/lib", {"ro"}}}, Json()}});
  spec.devices[0].edits.others.set("additionalGids", Json::list({44}));
  fakes::host::Disk disk;
  for (const char* path : {"/etc/cdi/gpu.json", "/etc/cdi/gpu.yaml"}) {
    ASSERT_TRUE(write_spec(disk, path, spec));
    EXPECT_EQ(*parse_spec(*disk.read(path)), spec);
  }
  EXPECT_EQ(disk.list("/etc/cdi")->size(), 2U);
}

TEST(CdiSpec, AnInvalidSpecIsNotWritten) {
  fakes::host::Disk disk;
  const auto written = write_spec(disk, "/gpu.json", {"0.8.0", "acme.com/gpu", {{"a", {}}}, {}});
  EXPECT_THAT(written.error().message, HasSubstr("empty device edits"));
  EXPECT_EQ(disk.type("/gpu.json"), FileType::Missing);
}

}  // namespace
}  // namespace fauxlet::cdi
