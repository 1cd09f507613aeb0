// Joins a server, walks two blocks east, says so, and leaves when it hears itself.
#include <chrono>
#include <cindertide.hpp>
#include <iostream>
#include <thread>

int main(int argc, char** argv) {
  CindertideOptions options{};
  options.name = "Bo";
  cindertide::Client client(argc > 1 ? argv[1] : "localhost:7460", options);
  client.steer(1, 0);

  std::optional<double> goal;
  for (bool arrived = false;; std::this_thread::sleep_for(std::chrono::milliseconds(16))) {
    const std::vector<CindertideEvent> events = client.update();
    const CindertideStatus status = client.status();
    if (status.state == CINDERTIDE_CLOSED) {
      std::cerr << status.close_reason << ": " << status.close_text << '\n';
      return 1;
    }
    for (const CindertideEvent& event : events) {
      if (event.type != CINDERTIDE_CHAT) continue;
      std::cout << event.name << ": " << event.text << '\n';
      if (event.id == status.player) return 0;
    }

    const std::optional<CindertideEntity> me = client.entity(status.player);
    if (!me || arrived || status.state != CINDERTIDE_PLAYING) continue;
    if (!goal) goal = me->position.x + 2;
    arrived = me->position.x >= *goal;
    if (arrived) client.say("I have walked two blocks");
  }
}
