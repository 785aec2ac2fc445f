#include <csignal>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

class Security : public testing::Test {
 protected:
  std::string File(const std::string& name) const { return secrets_.path() / name; }

  std::string Holding(const std::string& name, const std::string& content) const {
    WriteWhole(File(name), content);
    return File(name);
  }

  // Writes NAME.key and NAME.pem, which is its own authority.
  void MakeCertificate(const std::string& name) const {
    Process openssl({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                     "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2", "-subj", "/CN=" + name,
                     "-addext", "subjectAltName=DNS:localhost", "-keyout", File(name + ".key"),
                     "-out", File(name + ".pem")});
    ASSERT_EQ(openssl.Wait(), 0) << openssl.errors();
  }

  ConnectionOptions TlsAs(const std::string& name) const {
    ConnectionOptions options = {.root = ReadWhole(File("server.pem"))};
    if (name.empty()) return options;
    options.certificate = ReadWhole(File(name + ".pem"));
    options.key = ReadWhole(File(name + ".key"));
    return options;
  }

  const std::map<std::string, std::string> maps_ = {{"keep.map", MapFile(kKeep)}};
  TempFolder secrets_;
};

TEST_F(Security, EachTokenOpensItsOwnCalls) {
  RealServer server(maps_, {"--token-file", Holding("game", "\xEF\xBB\xBFg4me-secret\r\n"),
                            "--admin-token-file", Holding("admin", " adm1n-secret\n")});
  // Of a query, a stream, a change to an instance, and an admin call.
  const auto codes = [&](const std::string& header) {
    ConnectionOptions options;
    if (!header.empty()) options.headers["authorization"] = header;
    const Connection api(server.address(), options);
    return std::vector{StatusOf(api, AcrossKeep()).code(),
                       api.Start("Stream", "")->Finish().status().code(),
                       SetKeep(api, "raid", 1, "").code(), api.Try("ListMaps", "{}").code()};
  };
  for (const char* header : {"", "Bearer", "Bearer g4me", "Bearer g4me-secrets", "g4me-secret"}) {
    EXPECT_THAT(codes(header), testing::Each(Code::kUnauthenticated)) << header;
  }
  EXPECT_THAT(codes("Bearer g4me-secret"),
              testing::ElementsAre(Code::kOk, Code::kOk, Code::kOk, Code::kPermissionDenied));
  EXPECT_THAT(codes("bearer adm1n-secret"), testing::Each(Code::kOk));
  EXPECT_EQ(server.api().Start("/grpc.health.v1.Health/Check", "")->Finish().value_or(""),
            "\x08\x01");  // SERVING.
  EXPECT_EQ(server.Stop(SIGTERM), 0);
  EXPECT_THAT(server.process().errors(), testing::Not(testing::HasSubstr("-secret")));
}

TEST_F(Security, AdminCallsAreOffBeyondLoopbackUntilThereIsAToken) {
  const RealServer bare(maps_, {"--listen", "0.0.0.0:0"});
  EXPECT_EQ(CostOf(bare.api(), AcrossKeep()), 4);
  for (const char* method : {"ListMaps", "PutMap", "DeleteMap", "GetStats"}) {
    EXPECT_THAT(bare.api().Try(method, "{}"), Fails(Code::kPermissionDenied, "--admin-token-file"));
  }
  const RealServer guarded(maps_,
                           {"--listen", "0.0.0.0:0", "--admin-token-file", Holding("t", "a")});
  EXPECT_EQ(CostOf(guarded.api(), AcrossKeep()), 4);
  const Connection admin(guarded.address(), {.headers = {{"authorization", "Bearer a"}}});
  EXPECT_EQ(admin.Try("ListMaps", "{}"), absl::OkStatus());
}

TEST_F(Security, TlsRefusesPlainTextAndStrangers) {
  for (const char* name : {"server", "game", "stranger"}) MakeCertificate(name);
  std::vector<std::string> flags = {"--tls-cert", File("server.pem"), "--tls-key",
                                    File("server.key")};
  const RealServer tls(maps_, flags);
  EXPECT_EQ(CostOf(Connection(tls.address(), TlsAs("")), AcrossKeep()), 4);
  EXPECT_EQ(StatusOf(tls.api(), AcrossKeep()).code(), Code::kUnavailable);

  flags.insert(flags.end(), {"--tls-client-ca", File("game.pem"), "--listen", "0.0.0.0:0"});
  const RealServer mutual(maps_, flags);
  const auto list_as = [&](const char* name) {
    return Connection(mutual.address(), TlsAs(name)).Try("ListMaps", "{}").code();
  };
  EXPECT_EQ(list_as("game"), Code::kOk);
  EXPECT_EQ(list_as("stranger"), Code::kUnavailable);
  EXPECT_EQ(list_as(""), Code::kUnavailable);
}

TEST_F(Security, ABadSecretStopsTheStart) {
  MakeCertificate("server");
  MakeCertificate("other");
  const auto complaint = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(),
                 {JerboaProgram(), "serve", "--maps", secrets_.path(), "--listen", "127.0.0.1:0"});
    Process server(flags);
    EXPECT_EQ(server.Wait(), 1);
    return server.errors();
  };
  using testing::HasSubstr;
  EXPECT_THAT(complaint({"--token-file", File("absent")}), HasSubstr("No such file"));
  EXPECT_THAT(complaint({"--token-file", Holding("empty", "\n")}), HasSubstr("one token"));
  EXPECT_THAT(complaint({"--tls-client-ca", File("server.pem")}), HasSubstr("--tls-cert"));
  EXPECT_THAT(complaint({"--tls-cert", File("server.key"), "--tls-key", File("server.key")}),
              HasSubstr("no CERTIFICATE"));
  EXPECT_THAT(complaint({"--tls-cert", File("server.pem"), "--tls-key", File("other.key")}),
              HasSubstr("does not go with"));
}

TEST_F(Security, ATokenIsReplacedWithoutARestartButNotByABadOne) {
  RealServer server(maps_, {"--token-file", Holding("game", "old")});
  const auto opens = [&](const std::string& token) {
    return StatusOf(
               Connection(server.address(), {.headers = {{"authorization", "Bearer " + token}}}),
               AcrossKeep())
        .ok();
  };
  Holding("game", "");
  ASSERT_TRUE(
      Eventually([&] { return absl::StrContains(server.process().errors(), "secrets_failed"); }));
  EXPECT_TRUE(opens("old"));
  EXPECT_FALSE(opens(""));
  Holding("game", "new");
  EXPECT_TRUE(Eventually([&] { return opens("new"); }));
  EXPECT_FALSE(opens("old"));
}

TEST_F(Security, ACertificateIsRenewedWithoutARestartOrAGap) {
  MakeCertificate("server");
  MakeCertificate("next");
  const RealServer server(maps_,
                          {"--tls-cert", File("server.pem"), "--tls-key", File("server.key")});
  const ConnectionOptions old_root = TlsAs("");
  const Connection open(server.address(), old_root);
  EXPECT_EQ(CostOf(open, AcrossKeep()), 4);
  Holding("server.pem", ReadWhole(File("next.pem")));
  EXPECT_EQ(CostOf(Connection(server.address(), old_root), AcrossKeep()), 4);
  Holding("server.key", ReadWhole(File("next.key")));
  EXPECT_EQ(CostOf(Connection(server.address(), TlsAs("")), AcrossKeep()), 4);
  EXPECT_FALSE(StatusOf(Connection(server.address(), old_root), AcrossKeep()).ok());
  EXPECT_EQ(CostOf(open, AcrossKeep()), 4);
}

}  // namespace
}  // namespace jerboa
