#pragma once

#include <google/protobuf/message.h>
#include <gtest/gtest.h>

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "jerboa/v1/admin_service.pb.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path_service.pb.h"

// A gRPC client for tests, which keeps gRPC's slow headers out of them.

namespace jerboa {

// Fails the test if `json` is not such a message.
void ReadMessage(std::string_view json, google::protobuf::Message& message);

template <class Message>
Message MessageFrom(std::string_view json) {
  Message message;
  ReadMessage(json, message);
  return message;
}

// A call in progress, of any kind. Destroying it cancels it.
class OpenCall {
 public:
  virtual ~OpenCall() = default;

  // Gives false if the call has ended, or if the server has not taken the message in `patience`.
  // After that, the call cannot be written to.
  virtual bool Write(const std::string& message,
                     std::chrono::milliseconds patience = std::chrono::seconds(60)) = 0;
  virtual void EndWrites() = 0;

  // Nothing once the call has ended.
  virtual std::optional<std::string> Read() = 0;

  // Reads to the end, and gives the last message or the call's error.
  virtual absl::StatusOr<std::string> Finish() = 0;
};

struct ConnectionOptions {
  std::map<std::string, std::string> headers;
  std::chrono::milliseconds timeout = std::chrono::seconds(120);  // For each call.
  // PEM text. With `root`, the connection is TLS to a server named localhost.
  std::string root;
  std::string certificate;
  std::string key;
  std::string compression;  // "gzip" or "deflate".
};

// One connection of its own. Any thread may make calls.
class Connection {
 public:
  explicit Connection(const std::string& address, ConnectionOptions options = {});

  // `method` is one of Jerboa's, such as "Stream", or a full path that begins with a slash.
  std::unique_ptr<OpenCall> Open(const std::string& method) const;

  // Opens a unary call and sends its request.
  std::unique_ptr<OpenCall> Start(const std::string& method, const std::string& request) const;

  // The call that `request` belongs to.
  std::unique_ptr<OpenCall> Start(const google::protobuf::Message& request) const;
  absl::Status Call(const google::protobuf::Message& request,
                    google::protobuf::Message& response) const;

  // The status of the call `method` with a request in JSON.
  absl::Status Try(const std::string& method, std::string_view json) const;

  // The reply to a request, given as a message or in JSON. An error fails the test.
  template <class Response>
  Response Get(const google::protobuf::Message& request) const {
    Response response;
    EXPECT_EQ(Call(request, response), absl::OkStatus());
    return response;
  }
  template <class Response>
  Response Get(std::string_view json = "{}") const {
    return Get<Response>(*RequestFor(Response::descriptor()->name(), json));
  }

 private:
  // `name` is a method's, or its response's.
  static std::unique_ptr<google::protobuf::Message> RequestFor(const std::string& name,
                                                               std::string_view json);

  std::shared_ptr<void> channel_;
  ConnectionOptions options_;
};

}  // namespace jerboa
