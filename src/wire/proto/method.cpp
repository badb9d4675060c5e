#include "src/wire/proto/method.hpp"

#include <google/protobuf/stubs/logging.h>

namespace fauxlet::wire::proto {

plugin::RpcResult<> parse(const std::string& bytes, google::protobuf::MessageLite& message) {
  const google::protobuf::LogSilencer quiet;
  if (message.ParseFromString(bytes)) return {};
  return plugin::RpcError{plugin::RpcCode::Internal, "cannot parse invalid wire-format data"};
}

void write(const std::map<std::string, std::string>& values, Repeated<Pair>& field) {
  for (const auto& [key, value] : values) {
    Pair& pair = *field.Add();
    pair.set_key(key);
    pair.set_value(value);
  }
}

void read(const Repeated<Pair>& field, std::map<std::string, std::string>& values) {
  for (const Pair& pair : field) values[pair.key()] = pair.value();
}

}  // namespace fauxlet::wire::proto
