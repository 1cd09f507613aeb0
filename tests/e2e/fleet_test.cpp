// The program as a platform runs it: by variables, with a sidecar, and stopped at any moment.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <sstream>

#include "protocol/clients/native/client_network.h"
#include "tests/e2e/program.h"
#include "tests/server/ops/fleet/mock_sidecar.h"
#include "tests/support/eventually.h"

namespace cindertide {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

Words on_free_ports(Words variables = {}) {
  variables.insert(variables.end(), {"CINDERTIDE_NET__PORT=0", "CINDERTIDE_HTTP__PORT=0",
                                     "CINDERTIDE_WORLD__GENERATOR=void"});
  return variables;
}

std::string address_in(const std::string& ready_line) {
  return "127.0.0.1:" + json::parse(ready_line).at("port").dump();
}

std::vector<json> json_lines(const std::string& log) {
  std::vector<json> lines;
  std::istringstream text(log);
  for (std::string line; std::getline(text, line);) lines.push_back(json::parse(line));
  return lines;
}

TEST(Platform, ConfigPrintsWhatTheVariablesSet) {
  Program config({"config"},
                 {"CINDERTIDE_WORLD__NAME=home", "CINDERTIDE_PORT=tcp://192.0.2.1:7460"});
  EXPECT_EQ(config.read_line(), "[world]");
  EXPECT_EQ(config.read_line(), "name = \"home\"  # CINDERTIDE_WORLD__NAME");
  EXPECT_EQ(config.wait(), 0);
  EXPECT_EQ(config.log(), "");
}

TEST(Platform, AnUnknownFlagGetsASuggestionAndNoValueIsShown) {
  const auto complaint = [](Words arguments) {
    Program program(std::move(arguments));
    EXPECT_EQ(program.wait(), 2);
    return program.log();
  };
  EXPECT_THAT(complaint({"config", "--confg", "x"}), HasSubstr("did you mean '--config'?"));
  EXPECT_THAT(complaint({"confg"}), HasSubstr("did you mean 'config'?"));
  EXPECT_THAT(complaint({"config", "--rcon.password=hush"}),
              AllOf(HasSubstr("--set"), Not(HasSubstr("hush"))));
  EXPECT_THAT(complaint({"config", "--set", "rcon.password", "hush"}),
              AllOf(HasSubstr("one word"), Not(HasSubstr("hush"))));
}

TEST(Platform, EveryLineOfAJsonLogIsJsonWhateverAPlayerIsCalled) {
  const std::string name = R"(a","level":"error\{})";
  Program server({"serve"}, on_free_ports({"CINDERTIDE_LOG__FORMAT=json"}));
  ClientNetwork network;
  const auto session = *network.connect(address_in(server.read_line()), {.name = name});
  ASSERT_TRUE(eventually([&] { return network.exchange(), session->playing(); }));
  server.write("shutdown\n");
  EXPECT_EQ(server.wait(), 0);
  int mentions = 0;
  for (const json& line : json_lines(server.log())) {
    EXPECT_EQ(line.size(), 3);
    EXPECT_NE(line.at("level"), "error");
    mentions +=
        static_cast<int>(line.at("message").get<std::string>().find(name) != std::string::npos);
  }
  EXPECT_GE(mentions, 1);

  Program refused({"config", "--set", "net.port=\xff\n\x1b["}, {"CINDERTIDE_LOG__FORMAT=json"});
  EXPECT_EQ(refused.wait(), 2);
  EXPECT_EQ(json_lines(refused.log()).at(0).at("level"), "error");
}

TEST(Platform, SigtermWhileTheConfigIsBeingReadExitsWithZero) {
  const ScratchFolder scratch;
  const std::string pipe = scratch.path() / "server.toml";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  Program server({"serve", "--config", pipe}, on_free_ports());
  int writer = -1;
  ASSERT_TRUE(eventually([&] {
    writer = open(pipe.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    return writer >= 0;
  }));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
  close(writer);
}

TEST(Platform, AMatchIsReadyThenCountedThenShutDownByAgones) {
  MockSidecar sidecar;
  Program server({"serve"},
                 on_free_ports({"CINDERTIDE_AGONES__ENABLED=true",
                                "AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port())}));
  ClientNetwork network;
  const std::string address = address_in(server.read_line());
  const auto session = *network.connect(address, {});
  const auto until = [&](auto condition) {
    return eventually([&] { return network.exchange(), condition(); });
  };
  ASSERT_TRUE(until([&] { return session->playing(); }));
  sidecar.start();
  ASSERT_TRUE(until([&] { return sidecar.now().state == "Ready" && sidecar.now().count == 1; }));
  sidecar.reserve(2);
  const auto second = *network.connect(address, {.name = "Second"});
  ASSERT_TRUE(until([&] { return second->playing(); }));
  const auto pings = sidecar.heard("/health");
  ASSERT_TRUE(until([&] { return sidecar.heard("/health") >= pings + 2; }));
  EXPECT_EQ(sidecar.now().count, 3) << "two players, and one seat that is still reserved";
  server.write("shutdown\n");
  ASSERT_TRUE(until([&] { return sidecar.now().state == "Shutdown"; }));
  EXPECT_TRUE(session->playing());
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(sidecar.heard("/ready"), 1);
}

}  // namespace
}  // namespace cindertide
