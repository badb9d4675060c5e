#include "fauxlet/cel/authorizer.hpp"

#include <string>
#include <utility>

#include "src/cel/library/libraries.hpp"
#include "src/cel/library/wrapped.hpp"

namespace fauxlet::cel {
namespace {

/// A question as far as it has been put, or its answer.
struct Inquiry {
  AccessCheck check;
  Json content;

  bool operator==(const Inquiry& other) const { return content == other.content; }
  std::string str() const { return content.dump(); }
};

using InquiryValue = Wrapped<Inquiry, kAuthorizerType>;

Value narrowed(const Value& inquiry, std::string_view member, Json value) {
  Inquiry next = InquiryValue::of(inquiry);
  next.content.set(member, std::move(value));
  return InquiryValue::wrap(std::move(next));
}

Value decide(Arguments in) {
  Inquiry asked = InquiryValue::of(in[0]);
  asked.content = asked.check(asked.content.set("verb", in[1].text()));
  return InquiryValue::wrap(std::move(asked));
}

constexpr std::string_view kNarrowing = "authorizer.(string) authorizer";

constexpr Function kAuthorizerFunctions[] = {
    {"path", kNarrowing, [](Arguments in) { return narrowed(in[0], "path", in[1].text()); }},
    {"group", kNarrowing, [](Arguments in) { return narrowed(in[0], "group", in[1].text()); }},
    {"resource", kNarrowing, [](Arguments in) { return narrowed(in[0], "resource", in[1].text()); }},
    {"subresource", kNarrowing, [](Arguments in) { return narrowed(in[0], "subresource", in[1].text()); }},
    {"namespace", kNarrowing, [](Arguments in) { return narrowed(in[0], "namespace", in[1].text()); }},
    {"name", kNarrowing, [](Arguments in) { return narrowed(in[0], "name", in[1].text()); }},
    // RBAC looks at no selector.
    {"fieldSelector", kNarrowing, [](Arguments in) { return in[0]; }},
    {"labelSelector", kNarrowing, [](Arguments in) { return in[0]; }},
    {"serviceAccount", "authorizer.(string, string) authorizer",
     [](Arguments in) { return narrowed(in[0], "serviceAccount", Json::list({in[1].text(), in[2].text()})); }},
    {"check", kNarrowing, decide, Price::Authorize},
    {"allowed", "authorizer.() bool",
     [](Arguments in) { return Value::of_bool(InquiryValue::of(in[0]).content["allowed"].boolean()); }},
    {"reason", "authorizer.() string",
     [](Arguments in) { return Value::of_string(InquiryValue::of(in[0]).content["reason"].str()); }},
    {"errored", "authorizer.() bool", [](Arguments) { return Value::of_bool(false); }},
    {"error", "authorizer.() string", [](Arguments) { return Value::of_string(""); }},
};

}  // namespace

std::span<const Function> authorizer_functions() { return kAuthorizerFunctions; }

Value authorizer_value(AccessCheck check, Json question) {
  return InquiryValue::wrap({std::move(check), std::move(question)});
}

}  // namespace fauxlet::cel
