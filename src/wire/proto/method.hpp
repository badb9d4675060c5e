#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "src/wire/proto/common.pb.h"
#include "src/wire/proto/handlers.hpp"

// A value and its message are turned into each other by overloads of `write` and `read` in this namespace.
namespace fauxlet::wire::proto {

template <class T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

plugin::RpcResult<> parse(const std::string& bytes, google::protobuf::MessageLite& message);

inline void write(const std::string& value, std::string& field) { field = value; }
inline void read(const std::string& field, std::string& value) { value = field; }
inline void write(const std::string& value, Text& message) { message.set_value(value); }
inline void read(const Text& message, std::string& value) { value = message.value(); }
void write(const std::map<std::string, std::string>& values, Repeated<Pair>& field);
void read(const Repeated<Pair>& field, std::map<std::string, std::string>& values);

template <class T, class Message>
void write(const std::vector<T>& values, Repeated<Message>& field) {
  for (const T& value : values) write(value, *field.Add());
}

template <class Message, class T>
void read(const Repeated<Message>& field, std::vector<T>& values) {
  for (const Message& message : field) read(message, values.emplace_back());
}

inline void write(const std::vector<std::string>& values, Texts& message) { write(values, *message.mutable_values()); }
inline void read(const Texts& message, std::vector<std::string>& values) { read(message.values(), values); }

template <class Message, class T>
std::string encode(const T& value) {
  if constexpr (std::is_same_v<Message, T>) {
    return value.SerializeAsString();
  } else {
    Message message;
    write(value, message);
    return message.SerializeAsString();
  }
}

template <class Message, class T>
plugin::RpcResult<T> decode(const std::string& bytes) {
  Message message;
  if (const auto parsed = parse(bytes, message); !parsed) return parsed.error();
  if constexpr (std::is_void_v<T>) {
    return {};
  } else if constexpr (std::is_same_v<Message, T>) {
    return message;
  } else {
    T value;
    read(message, value);
    return value;
  }
}

/// One call of a protocol, described once for both of its ends.
template <class RequestMessage, class Request, class ReplyMessage = Empty, class Reply = void>
struct Method {
  using Work = std::function<Task<plugin::RpcResult<Reply>>(Request)>;

  Task<plugin::RpcResult<Reply>> call(const RpcCaller& caller, const Request& request) const {
    return await_reply(caller(path, encode<RequestMessage>(request)));
  }

  void serve(RpcHandlers& handlers, Work work) const {
    handlers.emplace(path, [work = std::move(work)](std::string bytes) { return answer(work, std::move(bytes)); });
  }

  std::string_view path;

 private:
  static Task<plugin::RpcResult<Reply>> await_reply(Task<RpcBytes> call) {
    const auto bytes = co_await call;
    if (!bytes) co_return bytes.error();
    co_return decode<ReplyMessage, Reply>(*bytes);
  }

  static Task<RpcBytes> answer(Work work, std::string bytes) {
    auto request = decode<RequestMessage, Request>(bytes);
    if (!request) co_return request.error();
    auto working = work(std::move(*request));
    const auto reply = co_await working;
    if (!reply) co_return reply.error();
    if constexpr (std::is_void_v<Reply>) {
      co_return std::string();
    } else {
      co_return encode<ReplyMessage>(*reply);
    }
  }
};

/// For a handler that has its answer at once.
template <class T>
Task<plugin::RpcResult<T>> ready(plugin::RpcResult<T> result) {
  co_return result;
}

}  // namespace fauxlet::wire::proto
