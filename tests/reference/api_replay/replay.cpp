#include "tests/reference/api_replay/replay.hpp"

#include <fmt/format.h>

#include <deque>
#include <stdexcept>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "tests/fakes/apiserver/test_server.hpp"
#include "tests/reference/api_replay/notation.hpp"
#include "tests/reference/api_replay/step_request.hpp"

namespace fauxlet::api_replay {

namespace {

constexpr std::string_view kPrelude = R"(
- {POST: namespaces, body: {metadata: {name: $ns}}}
- {POST: serviceaccounts, body: {metadata: {name: default}}}
)";

/// The body as HTTP would carry it, in which the items of a built-in list have no kind.
Json body_of(const kube::ApiResult<kube::Response>& answer) {
  if (!answer) return answer.error().to_status();
  Json body = answer->body;
  if (body.has("items") && !contains(body["apiVersion"].str(), ".example.com")) {
    for (Json& item : body.edit("items").edit_items()) {
      item.erase("kind");
      item.erase("apiVersion");
    }
  }
  return body;
}

Json observed(Json body, int code, const std::vector<std::string>& warnings) {
  std::set<std::string> causes;
  for (const Json& cause : body["details"]["causes"].items()) {
    causes.emplace(trim(cause["field"].str() + " " + cause["reason"].str()));
  }
  Json headers = Json::list();
  for (const std::string& warning : warnings) headers.push("299 - " + quote(warning));
  const std::string text = body.dump();
  return body.set("code", code).set("causes", Json::list_from(causes)).set("warnings", headers).set("text", text);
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

  Verdict play(const Json& steps) {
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
      const bool changes_nothing = step.has("GET") || step["expect"]["code"].integer() >= 400;
      stopped_ = !changes_nothing && !saved_[step["save"].str()]["status"].has("token");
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
    const Result<StepRequest> asked = to_request(step, body, server_.api);
    if (!asked) return asked.error();
    if (asked->request.verb == kube::Verb::Watch) return watch(step, *asked);
    if (asked->request.subresource == "token") {
      save_stand_in_token(step, asked->request);
      return Error{"tokens"};
    }

    const kube::ApiResult<kube::Response> answer = server_.send(asked->request, asked->user);
    const Json reply = body_of(answer);
    Json seen = answer ? observed(reply, answer->code, answer->warnings) : observed(reply, answer.error().code, {});
    if (step.has("since")) seen.set("changed", changed_paths(saved_[step["since"].str()], reply));
    if (step.has("save")) saved_.set(step["save"].str(), reply);
    return seen;
  }

  void save_stand_in_token(const Json& step, const kube::Request& request) {
    if (!step.has("save")) return;
    const kube::Key pod{request.key.ns, request.body["spec"]["boundObjectRef"]["name"].str()};
    const Json holder =
        Json::map({{"account", request.key.name}, {"node", server_.api.peek(kube::kPods, pod).spec()["nodeName"]}});
    saved_.edit(step["save"].str()).set_at({"status", "token"}, holder.dump());
  }

  Json watch(const Json& step, const StepRequest& asked) {
    events_.clear();
    watch_ = Subscription::open();
    times_out_ = asked.times_out;
    server_.api.watch(asked.request, asked.user, watch_.token(),
                      [this](const kube::WatchEvent& event) { events_.push_back(event); });
    if (events_.empty() || events_.front().type != kube::WatchEvent::Type::Error) return read_events(step);
    const Json status = events_.front().object.json();
    return observed(status, static_cast<int>(status["code"].integer()), {});
  }

  Json read_events(const Json& step) {
    static constexpr const char* kTypes[] = {"ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"};
    Json names = Json::list();
    Json objects = Json::list();
    for (std::int64_t left = step["read"].integer(); left > 0; --left) {
      if (events_.empty()) {
        if (times_out_) names.push("END");
        break;
      }
      names.push(fmt::format("{} {}", kTypes[static_cast<int>(events_.front().type)], events_.front().object.name()));
      objects.push(events_.front().object.json());
      events_.pop_front();
    }
    return Json::map({{"code", 200}, {"events", names}, {"objects", objects}});
  }

  fakes::apiserver::TestServer server_{recorded_features()};
  Json saved_;
  std::deque<kube::WatchEvent> events_;
  Subscription watch_;
  bool times_out_ = false;
  bool stopped_ = false;
  Verdict verdict_;
};

}  // namespace

Verdict replay(const Json& steps, const Json& objects) { return CaseRun(objects).play(steps); }

}  // namespace fauxlet::api_replay
