#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

// Every socket made here is non-blocking and closes on exec. Errors read as Go's do.
namespace fauxlet::wire {

/// `address` is an IP address; empty means every one, of both families. Port 0 takes a free one.
/// `socket`, here and below, is an unused TCP socket to use instead of a new one: one made in another network
/// namespace.
Result<Descriptor> listen_tcp(std::string_view address, int port, Descriptor socket = {});
/// Begins to connect to an IP address. A failure may only show at the first read or write.
Result<Descriptor> connect_tcp(std::string_view address, int port, Descriptor socket = {});
/// Resolves a name off this thread, and tries its addresses in turn until one is connected.
Handle dial_tcp(Reactor& reactor, std::string host, int port, std::function<void(Result<Descriptor>)> done);
/// Reports when a socket that has begun to connect has done so. `name` is for the error: "dial NAME: connect: ...".
Handle await_connection(Reactor& reactor, Descriptor socket, std::string name,
                        std::function<void(Result<Descriptor>)> done);

/// The path may be longer than a socket address holds. Nothing may be there yet.
Result<Descriptor> listen_unix(std::string_view path);
/// The same, in place of any socket that is there.
Result<Descriptor> replace_unix_listener(const std::string& path);
Result<Descriptor> connect_unix(std::string_view path);

/// Owns the listener, and hands over each connection.
Handle accept_connections(Reactor& reactor, Descriptor listener, std::function<void(Descriptor)> accepted);

/// The port that a TCP socket is bound to; 0 for another kind.
int local_port(int socket);
/// "127.0.0.1:41234"; empty for what is not a connected TCP socket.
std::string peer_address(int socket);
bool is_ip_address(std::string_view text);
/// "host:80", "[::1]:80".
std::string join_host_port(std::string_view host, int port);

}  // namespace fauxlet::wire
