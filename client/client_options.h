#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

namespace jerboa {

// Keys and certificates are PEM text, not file names.
struct ClientTls {
  std::string root_certificates;  // Empty for the system's.
  // Both or neither: who the client is, for a server that asks.
  std::string certificate_chain;
  std::string private_key;
  std::string server_name;  // What the server's certificate must name, if not the address's host.
};

struct ClientOptions {
  // HOST:PORT, unix:PATH, or any gRPC target: "ipv4:10.0.0.1:50051,10.0.0.2:50051" uses the first
  // that is up.
  std::string address;
  std::optional<ClientTls> tls;  // Plain text without it.
  std::string token;             // Sent as a bearer token, less any space around it.

  // From a query's Flush to its reply, retries included.
  std::chrono::milliseconds deadline{2000};
  // After a call fails, its routing key rests for this long, doubled on each further failure up to
  // the maximum. Up to half is taken off at random, so that game servers do not retry in step.
  std::chrono::milliseconds min_backoff{20};
  std::chrono::milliseconds max_backoff{500};

  // A key's queries are split into batches of at most this many. Keep it within the server's limit.
  size_t max_batch = 4096;
  // Calls in flight for one routing key. Later queries wait here, where they can be superseded.
  size_t max_calls_per_route = 16;
  // With this many queries unanswered, another gets RESOURCE_EXHAUSTED.
  size_t max_pending = 262144;

  // A server that is silent is pinged each second. It is given up for the next address, or for what
  // its name then stands for, if it takes longer than this to answer a ping or to connect.
  std::chrono::milliseconds patience{700};
};

}  // namespace jerboa
