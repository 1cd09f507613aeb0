#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "protocol/clients/native/client_network.h"
#include "tests/e2e/program.h"
#include "tests/support/certificate.h"
#include "tests/support/eventually.h"
#include "tests/support/key_pair.h"
#include "tests/support/mock_http.h"

namespace cindertide {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

// One config file serves the daemon, `token` and `bots`.
class Logins : public testing::Test {
 protected:
  void configure(const std::string& toml) {
    folder_.write("secret", "the secret that is never printed\n");
    config_ = folder_.write(
        "server.toml",
        "net.port = 0\nhttp.port = 0\nworld.size = 256\nworld.generator = 'void'\n" + toml);
  }

  void start() {
    server_.emplace(
        std::vector<std::string>{"serve", "--config", config_, "--data", folder_.path() / "data"});
    const json ready = json::parse(server_->read_line());
    address_ = "127.0.0.1:" + ready["port"].dump();
    http_address_ = "127.0.0.1:" + ready["http_port"].dump();
  }

  json run(const std::string& line) {
    server_.value().write(line + "\n");
    return json::parse(server_.value().read_line());
  }

  std::string mint(const std::string& identity) const {
    return Program({"token", "--config", config_, identity}).read_line();
  }

  int connected_bots(std::vector<std::string> more) const {
    more.insert(more.begin(), {"bots", "--connect", address_, "--count", "2", "--seconds", "0"});
    return json::parse(Program(std::move(more)).read_line())["connected"];
  }

  template <typename Condition>
  bool until(Condition condition) {
    return eventually([&] {
      network_.exchange();
      return condition();
    });
  }

  std::shared_ptr<ClientSession> join(ClientOptions options,
                                      const std::optional<TlsContext>& tls = {}) {
    auto session = *network_.connect(address_, std::move(options), tls);
    EXPECT_TRUE(until([&] { return session->body() || session->goodbye(); }));
    return session;
  }

  // "playing", or the text of the goodbye.
  std::string outcome(const std::string& credential, const std::optional<TlsContext>& tls = {}) {
    const auto session = join({.credential = credential}, tls);
    return session->goodbye() ? session->goodbye()->text : "playing";
  }

  void reload() {
    const std::size_t before = server_.value().log().size();
    server_.value().signal(SIGHUP);
    ASSERT_TRUE(until([&] {
      return server_.value().log().find("SIGHUP: reloaded", before) != std::string::npos;
    }));
  }

  static std::string signed_by(const KeyPair& pair, const std::string& key_id) {
    return Program({"token", "ann", "--kid", key_id, "--set", "jwt.algorithm=ES256", "--set",
                    "jwt.private_key=" + pair.private_file()})
        .read_line();
  }

  ScratchFolder folder_;
  std::string config_;
  std::optional<Program> server_;
  std::string address_;
  std::string http_address_;
  ClientNetwork network_;
};

TEST_F(Logins, BotsUseThePasswordOrTokens) {
  configure("login.password = 'sesame'\njwt.secret_file = 'secret'\n");
  start();
  const std::string tokens = folder_.write("tokens", mint("a") + "\r\n\r\n" + mint("b"));
  EXPECT_EQ(connected_bots({"--set", "login.password=sesame"}), 2);
  EXPECT_EQ(connected_bots({"--config", config_}), 2);
  EXPECT_EQ(connected_bots({"--tokens", tokens}), 2);
  EXPECT_EQ(connected_bots({}), 0);
  EXPECT_EQ(run("status")["net"]["goodbye_bad_login"], 2);
  EXPECT_THAT(server_.value().log(),
              testing::AllOf(Not(HasSubstr("sesame")), Not(HasSubstr("never printed")),
                             Not(HasSubstr("eyJ"))));
}

TEST_F(Logins, AClientResumesByItselfOverTlsAfterTheServerWentQuiet) {
  const Certificate certificate;
  configure("jwt.secret_file = 'secret'\ntls.certificate = '" + certificate.file +
            "'\ntls.key = '" + certificate.key + "'\n");
  start();
  const auto ann = join({.patience = std::chrono::seconds(1), .credential = mint("ann")},
                        *TlsContext::for_client(certificate.file));
  const EntityId entity = ann->welcome().value().entity;
  server_.value().signal(SIGSTOP);
  EXPECT_TRUE(until([&] { return ann->resuming(); }));
  server_.value().signal(SIGCONT);
  ASSERT_TRUE(until([&] { return ann->playing() && ann->body() && ann->uses_udp(); }));
  EXPECT_EQ(ann->welcome().value().entity, entity);
  EXPECT_EQ(run("players")["players"].size(), 1);
}

TEST_F(Logins, SighupReloadsTheScriptCertificateAndKeysAndKeepsWhatDoesNotLoad) {
  const Certificate first;
  const Certificate second;
  const auto install = [&](const Certificate& certificate, const std::string& word) {
    folder_.write("tls.pem", contents_of(certificate.file) + contents_of(certificate.key));
    folder_.write("password", word);
    folder_.write("token", word + " token");
    folder_.write("secret", word + std::string(32, 's'));
    folder_.write("game.lua", "cindertide.fill(1, 1, 1, 1, 1, 1, '" + word + "')");
  };
  configure(
      "tls = {certificate = 'tls.pem', key = 'tls.pem'}\nlogin.password_file = 'password'\n"
      "jwt.secret_file = 'secret'\nadmin.token_file = 'token'\nscript.path = 'game.lua'\n");
  install(first, "wood");
  start();
  const std::string old_token = mint("ann");
  const auto ann = join({.credential = old_token}, *TlsContext::for_client(first.file));

  install(second, "stone");
  const std::string new_token = mint("bo");
  const TlsContext tls = *TlsContext::for_client(second.file);
  const auto expect_the_new = [&] {
    EXPECT_EQ(run("cell 1 1 1")["block"], "stone");
    EXPECT_EQ(outcome("stone", tls), "playing");
    EXPECT_EQ(outcome(new_token, tls), "playing");
    EXPECT_THAT(outcome("wood", tls), HasSubstr("not the password"));
    EXPECT_THAT(outcome(old_token, tls), HasSubstr("signature"));
    const std::string scrape =
        "printf 'GET /metrics HTTP/1.0\\r\\nAuthorization: Bearer stone token\\r\\n\\r\\n' | "
        "openssl s_client -quiet -verify_return_error -CAfile '" +
        second.file + "' -connect " + http_address_ + " 2>/dev/null | grep -q cindertide_live";
    EXPECT_EQ(std::system(scrape.c_str()), 0);
  };
  reload();
  expect_the_new();

  for (const char* name : {"tls.pem", "password", "token", "secret"}) folder_.write(name, "");
  folder_.write("game.lua", "if");
  reload();
  expect_the_new();
  for (const char* cause :
       {"tls.pem", "login.password_file", "admin.token_file", "jwt.secret_file", "game.lua:1"}) {
    EXPECT_THAT(server_.value().log(), HasSubstr(cause));
  }
  EXPECT_TRUE(ann->playing());
  EXPECT_EQ(run("status")["net"].value("resumes", 0), 0);
}

TEST_F(Logins, ASighupDuringStartUpIsKeptForLater) {
  configure("");
  const std::filesystem::path pipe = folder_.path() / "pipe.toml";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  server_.emplace(std::vector<std::string>{"serve", "--config", pipe});
  {
    // This waits for the server to open its end.
    std::ofstream writer(pipe);
    server_->signal(SIGHUP);
    writer << contents_of(config_);
  }
  server_->read_line();
  EXPECT_TRUE(run("status").contains("tick"));
  EXPECT_TRUE(until([&] { return server_->log().find("SIGHUP: reloaded") != std::string::npos; }));
}

TEST_F(Logins, ANewKeyIsFetchedForItsFirstTokenAndRefusedTokensLockNobodyOut) {
  const KeyPair old;
  const KeyPair fresh;
  const std::array sets{old.jwk("old"), fresh.jwk("new")};
  std::atomic<int> fetches = 0;
  MockHttp issuer([&](const MockHttp::Request&) {
    return MockHttp::response(200, R"({"keys":[)" + sets.at(fetches++ == 0 ? 0 : 1) + "]}");
  });
  issuer.start();
  configure(
      "login.password = 'sesame'\njwt.algorithm = 'ES256'\njwt.public_key = "
      "'http://127.0.0.1:" +
      std::to_string(issuer.port()) + "/keys'\n");
  start();
  const std::string token = signed_by(old, "old");
  const std::string forged = signed_by(fresh, "old");
  EXPECT_EQ(outcome(token), "playing");
  const auto stranger = *network_.connect(address_, {.credential = signed_by(old, "unknown")});
  const auto early = *network_.connect(address_, {.credential = signed_by(fresh, "new")});
  for (int attempt = 0; attempt < 8; ++attempt) {
    EXPECT_THAT(outcome(forged), testing::AnyOf(HasSubstr("signature"), HasSubstr("(kid)")));
  }
  EXPECT_EQ(outcome("sesame"), "playing");
  for (int guess = 0; guess < 5; ++guess) outcome("guess");
  EXPECT_THAT(outcome("sesame"), HasSubstr("too often"));

  ASSERT_TRUE(until([&] { return stranger->goodbye() && (early->playing() || early->goodbye()); }));
  EXPECT_TRUE(early->playing());
  EXPECT_THAT(stranger->goodbye().value().text, HasSubstr("(kid)"));
  EXPECT_LE(fetches, 3);
}

TEST_F(Logins, BansRightsRegionsAndHistorySurviveAKill) {
  configure("jwt.secret_file = 'secret'\n");
  start();
  for (const char* line : {"fill 1 1 1 1 1 1 wood", "protect home 0 0 0 9 9 9 owner=ann", "op ann",
                           "allow bo", "ban eve for arson"}) {
    ASSERT_FALSE(run(line).contains("error")) << line;
  }
  const auto lists = [&] {
    return json{run("history 1 1 1"), run("regions"), run("operators"), run("allowed"),
                run("bans")};
  };
  const json before = lists();
  server_.value().signal(SIGKILL);
  server_.value().wait();
  start();
  EXPECT_EQ(lists(), before);
  EXPECT_EQ(join({.credential = mint("eve")})->goodbye().value().text, "for arson");
}

}  // namespace
}  // namespace cindertide
