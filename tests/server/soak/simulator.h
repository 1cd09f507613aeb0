// The whole server and real clients on a bad network, with accidents, all from one seed.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "protocol/clients/core/client_session.h"
#include "protocol/clients/native/delay_line.h"
#include "tests/server/soak/simulated_server.h"

namespace cindertide {

// Every method throws at the first promise that is broken.
class Simulator {
 public:
  using Clock = std::chrono::steady_clock;
  // With kNetworkOnly, the land stays dry and as it is, and no connection drops.
  enum class Troubles : std::uint8_t { kNetworkOnly, kAll };
  // What has happened, so that a test can tell a run that proved nothing.
  struct Tally {
    std::uint64_t crashes = 0;
    std::uint64_t cuts = 0;
    std::uint64_t resumes = 0;
    std::uint64_t floods = 0;
    std::uint64_t fires = 0;
    std::uint64_t edits_accepted = 0;
    std::uint64_t mispredictions = 0;

    friend bool operator==(const Tally&, const Tally&) = default;
  };

  Simulator(std::uint64_t seed, Troubles troubles, const std::filesystem::path& folder);

  // A quarter of the packets are lost, a quarter doubled, and each takes up to a second.
  void storm(int ticks);
  // Mends the network, and runs until the world and all the clients are at rest.
  void heal();
  // That each client has exactly the server's world and bodies, and that the ledger balances.
  void check();

  Tally tally() const;
  SimulatedServer& server() { return server_; }

 private:
  struct Client {
    ClientOptions options;
    std::optional<ClientSession> session;
    // Nothing while it has no connection.
    std::optional<ConnectionId> connection;
    Endpoint address;
    DelayLine up{0};
    DelayLine down{0};
    Steering steering;
    std::set<EditNumber> unanswered;
    // In ticks of the run.
    std::uint64_t udp_blocked_until = 0;
  };

  int draw(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
  bool once_in_seconds(int seconds) { return draw(seconds * kTicksPerSecond) == 0; }

  void make_trouble();
  void trouble(Client& client);
  void play(Client& client);
  void tick();
  void start_session(Client& client);
  void dial(Client& client);
  void cut(Client& client);
  void speak(Client& client);
  void hear(Client& client);
  void deliver(const Outbound& outbound);
  void take_news(Client& client);
  void check_ledger();
  void check_world(Client& client);
  void check_bodies(const ClientSession& session);

  std::mt19937_64 random_;
  Troubles troubles_;
  BadNetwork network_;
  SimulatedServer server_;
  std::deque<Client> clients_;
  Inbound inbound_;
  Clock::time_point now_{std::chrono::hours(1)};
  std::uint64_t ticks_ = 0;
  std::uint64_t connections_ = 0;
  Tally tally_;
};

}  // namespace cindertide
