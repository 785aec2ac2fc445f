#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <deque>
#include <thread>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

// A loopback port that stays ours, for a child to inherit.
class HeldPort {
 public:
  HeldPort() {
    sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    const int on = 1;  // As HAProxy would set on a socket of its own.
    EXPECT_EQ(setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)), 0);
    EXPECT_EQ(bind(socket_, generic, size), 0);
    EXPECT_EQ(listen(socket_, SOMAXCONN), 0);
    EXPECT_EQ(getsockname(socket_, generic, &size), 0);
    address_ = absl::StrCat("127.0.0.1:", ntohs(address.sin_port));
  }
  ~HeldPort() { close(socket_); }

  int descriptor() const { return socket_; }
  const std::string& address() const { return address_; }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::string address_;
};

// A game server with one raid, which toggles its gate and holds each answer to it. It does what
// the API asks of a client: it retries, names its revision, and sends a lost instance again.
class Raid {
 public:
  Raid(const std::string& proxy, const std::string& name)
      : name_(name), api_(proxy, {.headers = {{"jerboa-route", name}}}) {}

  void Step() {
    ++revision_;
    Retry([&] {
      return UpdateKeep(api_, name_, revision_,
                        shut() ? absl::StrCat(R"("add": [)", kGate, "]") : R"("remove": ["gate"])");
    });
    v1::FindPathRequest request = AcrossKeep(name_);
    request.set_min_revision(revision_);
    v1::FindPathResponse path;
    Retry([&] { return api_.Call(request, path); });
    EXPECT_EQ(path.cost(), shut() ? 8 : 4) << name_ << " at revision " << revision_;
    EXPECT_EQ(path.revision(), revision_);
  }

  int revision() const { return revision_; }
  int resends() const { return resends_; }

 private:
  bool shut() const { return revision_ % 2 == 0; }

  void Retry(const std::function<absl::Status()>& call) {
    absl::Status status;
    EXPECT_TRUE(Eventually([&] {
      status = call();
      if (!absl::IsNotFound(status) && !absl::IsFailedPrecondition(status)) return status.ok();
      if (!SetKeep(api_, name_, revision_, shut() ? kGate : "").ok()) return false;
      ++resends_;
      // The whole state stands for an update; a query must be asked again.
      status = call();
      return status.ok() || absl::StrContains(status.message(), "already sent");
    })) << status;
  }

  const std::string name_;
  const Connection api_;
  std::atomic<int> revision_ = 0;
  std::atomic<int> resends_ = 0;
};

TEST(Replicas, BehindHaproxyLoseNoQueryAndNoDoor) {
  const TempFolder maps;
  WriteWhole(maps.path() / "keep.map", MapFile(kKeep));
  std::deque<RealServer> replicas;
  std::vector<std::string> environment;
  for (int i = 1; i <= 3; ++i) {
    replicas.emplace_back(std::map<std::string, std::string>(),
                          std::vector<std::string>{"--maps", maps.path()});
    environment.push_back(absl::StrCat("JERBOA_REPLICA_", i, "=", replicas.back().address()));
  }
  const HeldPort port;
  environment.push_back(absl::StrCat("JERBOA_PROXY=fd@", port.descriptor()));
  Process haproxy(
      {"sh", "-c", "PATH=$PATH:/usr/sbin exec haproxy -db -f packaging/haproxy/haproxy.cfg"},
      environment);
  const Connection unrouted(port.address(), {.timeout = std::chrono::seconds(10)});
  ASSERT_EQ(StatusOf(unrouted, AcrossKeep()), absl::OkStatus()) << haproxy.errors();
  EXPECT_EQ(unrouted.Try("ListMaps", "{}").code(), Code::kPermissionDenied);
  const auto stream = unrouted.Open("Stream");
  ASSERT_TRUE(stream->Write(StreamBatch(7, AcrossKeep())));
  EXPECT_EQ(NextAnswers(*stream).id(), 7);

  constexpr int kRaids = 18;
  std::deque<Raid> raids;
  for (int i = 0; i < kRaids; ++i) raids.emplace_back(port.address(), absl::StrCat("zone-", i));
  std::vector<std::jthread> games;
  games.reserve(kRaids);
  for (Raid& raid : raids) {
    games.emplace_back([&raid](const std::stop_token& stop) {
      while (!stop.stop_requested() && !testing::Test::HasFailure()) raid.Step();
    });
  }
  const auto play = [&] {
    std::map<const Raid*, int> goals;
    for (const Raid& raid : raids) goals[&raid] = raid.revision() + 10;
    for (const Raid& raid : raids) {
      const int goal = goals[&raid];
      EXPECT_TRUE(
          Eventually([&] { return raid.revision() >= goal || testing::Test::HasFailure(); }));
    }
  };
  const auto raids_moved = [&] {
    return std::ranges::count_if(raids, [](const Raid& raid) { return raid.resends() > 1; });
  };

  play();
  uint32_t instances = 0;
  for (const RealServer& replica : replicas) {
    EXPECT_GT(replica.Stats().instances(), 0);
    instances += replica.Stats().instances();
  }
  EXPECT_EQ(instances, kRaids) << "each key keeps to one replica";
  EXPECT_EQ(raids_moved(), 0);

  const uint32_t lost = replicas[1].Stats().instances();
  replicas[1].Stop(SIGKILL);
  play();
  EXPECT_EQ(raids_moved(), lost);

  // Its keys return, and then go back to replicas that hold their old revisions.
  replicas[1].Restart();
  EXPECT_TRUE(Eventually([&] { return replicas[1].Stats().instances() == lost; }));
  play();
  replicas[1].Stop(SIGKILL);
  play();
  games.clear();
  int steps = 0;
  for (const Raid& raid : raids) steps += raid.revision();
  RecordProperty("queries", steps);
}

}  // namespace
}  // namespace jerboa
