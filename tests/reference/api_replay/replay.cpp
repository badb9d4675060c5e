#include "tests/reference/api_replay/replay.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <stdexcept>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "tests/fakes/apiserver/test_front.hpp"
#include "tests/reference/api_replay/notation.hpp"
#include "tests/reference/api_replay/step_request.hpp"

namespace fauxlet::api_replay {

namespace {

constexpr std::string_view kPrelude = R"(
- {POST: namespaces, body: {metadata: {name: $ns}}}
- {POST: serviceaccounts, body: {metadata: {name: default}}}
)";

Json observed(Json body, const wire::http::Response& response) {
  std::set<std::string> causes;
  for (const Json& cause : body["details"]["causes"].items()) {
    causes.emplace(trim(cause["field"].str() + " " + cause["reason"].str()));
  }
  return body.set("code", response.status)
      .set("causes", Json::list_from(causes))
      .set("warnings", Json::list_from(response.headers.all("Warning")))
      .set("contentType", response.headers.get("Content-Type"))
      .set("text", response.body);
}

/// As the cluster on which the cases were recorded.
fakes::Features recorded_features() {
  fakes::Features features;
  for (const char* gate :
       {"DRAExtendedResource", "DRAConsumableCapacity", "DRAPartitionableDevices", "DRADeviceTaints"}) {
    if (const Result<> set = features.set(gate, true); !set) throw std::logic_error(set.error().message);
  }
  return features;
}

class CaseRun {
 public:
  explicit CaseRun(Json objects) : saved_(std::move(objects)) {}

  ReplayResult play(const Json& steps) {
    int number = -2;
    for (const Json& part : {*parse_yaml(kPrelude), steps}) {
      for (const Json& step : part.items()) {
        ++number;
        for (int index = 0; index < step["times"].integer(1) && !stopped_; ++index) play_step(step, index, number);
      }
    }
    return verdict_;
  }

 private:
  void play_step(const Json& written, int index, int number) {
    const Json step = expand(written, saved_, index);
    const Result<Json> seen = perform(step, index);
    if (!seen) {
      verdict_.needs.insert(seen.error().message);
      stopped_ = step["expect"]["code"].integer() < 400;
      return;
    }
    std::vector<std::string> faults = judge(expand(written, saved_, index), *seen);
    if (faults.empty()) return;
    faults.insert(faults.begin(), fmt::format("step {}: {}", number, describe_step(step)));
    if (seen->has("message")) faults.push_back(fmt::format("it said: {:.600}", (*seen)["message"].str()));
    verdict_.failures = std::move(faults);
    stopped_ = true;
  }

  /// Nothing here takes time, so what must hold eventually must hold at once.
  static std::vector<std::string> judge(const Json& step, const Json& seen) {
    std::vector<std::string> late = mismatches(step["until"], seen);
    if (!late.empty() || (step.has("or") && mismatches(step["or"], seen).empty())) return late;
    if (step.has("expect")) return mismatches(step["expect"], seen);
    if (step.has("until") || seen["code"].integer() < 300) return {};
    return {"expected success, got " + seen["code"].dump()};
  }

  Result<Json> perform(const Json& step, int index) {
    if (describe_step(step).starts_with("read")) return read_events(step);
    Json body = step.has("from") ? expand(saved_[step["from"].str()], saved_, index) : step["body"];
    for (const auto& [path, value] : step["set"].members()) assign(body, path, value);
    if (step.has("kubectl")) return Error{"kubectl"};
    wire::http::Request request = to_request(step, body);
    if (request.body.size() > wire::http::Limits().body_bytes) return Error{"a connection"};

    const fakes::apiserver::KeptExchange& answer = site_.send(std::move(request));
    if (step.has("WATCH") && answer.response.status == 200) {
      watch_ = &answer;
      events_read_ = 0;
      return read_events(step);
    }
    const Json reply = answer.json();
    Json seen = observed(reply, answer.response);
    if (step.has("since")) seen.set("changed", changed_paths(saved_[step["since"].str()], reply));
    if (step.has("save")) saved_.set(step["save"].str(), reply);
    return seen;
  }

  Json read_events(const Json& step) {
    Json names = Json::list();
    Json objects = Json::list();
    const Time limit = site_.server.loop.now() + 10s;
    for (std::int64_t left = step["read"].integer(); left > 0 && watch_ != nullptr; --left) {
      while (events_read_ == watch_->pieces.size() && watch_->open() && site_.server.loop.step(limit)) {
      }
      if (events_read_ == watch_->pieces.size()) {
        if (!watch_->open()) names.push("END");
        break;
      }
      const Json event = *parse_json(watch_->pieces[events_read_++]);
      const Json& object = event["object"];
      names.push(trim(fmt::format("{} {}{}", event["type"].str(), object["metadata"]["name"].str(),
                                  object["kind"] == "Status" ? object["reason"].str() : "")));
      objects.push(object);
    }
    return Json::map({{"code", 200}, {"events", names}, {"objects", objects}});
  }

  fakes::apiserver::TestFront site_{recorded_features()};
  Json saved_;
  const fakes::apiserver::KeptExchange* watch_ = nullptr;
  std::size_t events_read_ = 0;
  bool stopped_ = false;
  ReplayResult verdict_;
};

}  // namespace

ReplayResult replay(const Json& steps, const Json& objects) { return CaseRun(objects).play(steps); }

}  // namespace fauxlet::api_replay
