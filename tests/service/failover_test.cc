#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "client/client.h"
#include "tests/service/requests.h"

namespace jerboa {
namespace {

// A DNS server on loopback, by which every name stands for 127.0.0.`host`.
class NameServer {
 public:
  NameServer() {
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(place);
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&place), size), 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&place), &size);
    port_ = ntohs(place.sin_port);
    thread_ = std::thread([this] {
      while (AnswerOne()) {
      }
    });
  }
  ~NameServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  int port() const { return port_; }

  std::atomic<char> host = 1;

 private:
  // By RFC 1035, 4.1: the header and the question come back, with a record if the type is A.
  bool AnswerOne() {
    std::array<char, 512> bytes{};
    sockaddr from{};
    socklen_t size = sizeof(from);
    if (recvfrom(socket_, bytes.data(), bytes.size() - 1, 0, &from, &size) <= 0) return false;
    const size_t name_end = 12 + std::string_view(&bytes[12]).size();
    const bool is_address = bytes[name_end + 2] == 1;
    std::string reply(bytes.data(), name_end + 5);
    reply.replace(2, 10, {'\x85', '\x80', 0, 1, 0, is_address ? '\1' : '\0', 0, 0, 0, 0});
    if (is_address) reply += {'\xC0', 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, host.load()};
    return sendto(socket_, reply.data(), reply.size(), 0, &from, size) > 0;
  }

  const int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  int port_ = 0;
  std::thread thread_;
};

void Freeze(RealServer& server) {
  ASSERT_EQ(kill(server.process().pid(), SIGSTOP), 0);
  siginfo_t stopped{};  // Its threads run on for a moment after the signal.
  ASSERT_EQ(waitid(P_PID, server.process().pid(), &stopped, WSTOPPED), 0);
}

// Shuts a gate on the server that `address` leads to, calls `fail`, and asks again.
void ExpectToMoveWithItsDoors(const std::string& address, const std::function<void()>& fail) {
  // Long enough for the busiest machine, and shorter than gRPC's own patience.
  const auto client =
      Client::Connect({.address = address, .deadline = std::chrono::seconds(14)}).value();
  client->SetInstance({"keep", "raid"}, {MessageFrom<v1::Patch>(kGate)});
  const auto cost = [&] {
    v1::Query query;
    *query.mutable_find_path() = AcrossKeep("raid");
    client->Ask(query);
    EXPECT_TRUE(client->Wait(std::chrono::minutes(1)));
    return client->Collect().at(0).answer.value_or(v1::Answer()).find_path().cost();
  };
  ASSERT_EQ(cost(), 8);
  fail();
  const auto failed = std::chrono::steady_clock::now();
  EXPECT_EQ(cost(), 8);
  testing::Test::RecordProperty(
      "milliseconds",
      static_cast<int>((std::chrono::steady_clock::now() - failed) / std::chrono::milliseconds(1)));
}

TEST(Failover, AClientLeavesAFrozenServerForTheNextAddress) {
  RealServer first({{"keep.map", MapFile(kKeep)}});
  const RealServer second({{"keep.map", MapFile(kKeep)}});
  ExpectToMoveWithItsDoors(absl::StrCat("ipv4:", first.address(), ",", second.address()),
                           [&] { Freeze(first); });
  EXPECT_EQ(second.Stats().instances(), 1);
  ASSERT_EQ(kill(first.process().pid(), SIGCONT), 0);
}

TEST(Failover, AClientLeavesAFrozenServerForWhatItsNameNowStandsFor) {
  RealServer first({{"keep.map", MapFile(kKeep)}});
  const std::string port = first.address().substr(first.address().find(':'));
  const RealServer second({{"keep.map", MapFile(kKeep)}}, {"--listen", "127.0.0.2" + port});
  NameServer names;
  ExpectToMoveWithItsDoors(absl::StrCat("dns://127.0.0.1:", names.port(), "/jerboa.test", port),
                           [&] {
                             names.host = 2;
                             Freeze(first);
                           });
  EXPECT_EQ(second.Stats().instances(), 1);
  ASSERT_EQ(kill(first.process().pid(), SIGCONT), 0);
}

}  // namespace
}  // namespace jerboa
