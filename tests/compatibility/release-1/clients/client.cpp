// client ADDRESS PASSWORD uses every member of release 1's cindertide.hpp. It plays on stage.toml.
#include <unistd.h>

#include <cindertide.hpp>
#include <cstdio>
#include <cstdlib>

#define CHECK(condition) check(condition, #condition)

namespace {

void check(bool holds, const char* condition) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", condition);
  std::exit(1);
}

// Plays until `holds` is true of an event, or of the empty one that ends each frame.
template <typename Condition>
void until(cindertide::Client& client, Condition holds) {
  for (;; usleep(5000)) {
    std::vector<CindertideEvent> events = client.update();
    CHECK(client.status().state != CINDERTIDE_CLOSED);
    events.push_back({});
    for (const CindertideEvent& event : events) {
      if (holds(event)) return;
    }
  }
}

template <typename Item>
bool has(const std::vector<Item>& items, std::string_view name) {
  for (const Item& item : items) {
    if (item.name == name) return true;
  }
  return false;
}

void read_the_world(cindertide::Client& client) {
  CHECK(has(client.materials(), "tinder") && has(client.fluids(), "oil"));
  CHECK(has(client.entity_kinds(), "boulder") && has(client.maps(), "arena"));
  until(client, [&](auto&) { return client.cell(0, {123, 121, 1}).amount == 255; });
  std::vector<CindertideCell> cells(3);
  CHECK(client.read(0, {122, 121, 1}, {124, 121, 1}, cells) == 3 && cells[1].amount == 255);
  until(client, [&](auto&) { return client.entities().size() == 2; });
  until(client, [&](auto&) { return client.entity_data(1)["label"] == std::string("a\0b", 3); });
  CHECK(!client.entity(999).has_value());
}

void act(cindertide::Client& client) {
  const std::uint32_t built = client.edit(CINDERTIDE_BUILD, {128, 132, 1}, "wood");
  until(client, [&](auto& it) { return it.type == CINDERTIDE_EDIT_ANSWERED && it.id == built; });
  CHECK(client.cell(0, {128, 132, 1}).material != 0);
  client.edit(CINDERTIDE_DIG, {128, 132, 1});
  until(client, [&](auto&) { return client.cell(0, {128, 132, 1}).material == 0; });

  client.say("hi");
  until(client,
        [](auto& it) { return it.type == CINDERTIDE_CHAT && it.text == std::string("hi"); });
  client.send("echo");
  client.send("echo", "four");
  until(client, [](auto& it) { return it.type == CINDERTIDE_MESSAGE && it.text_size == 4; });

  client.steer(1, 0, CINDERTIDE_JUMP);
  until(client, [&](auto&) { return client.entity(client.status().player)->position.x > 129; });
  client.steer(0, 0);
}

bool a_failure_throws() {
  cindertide::Client closed("no port");
  CHECK(cindertide_status(closed.handle(), nullptr, 0) == CINDERTIDE_CLOSED);
  try {
    closed.say("hi");
  } catch (const std::runtime_error&) {
    return true;
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  CHECK(argc == 3 && a_failure_throws());
  CindertideOptions options{};
  options.credential = argv[2];
  cindertide::Client client(argv[1], options);
  until(client, [&](auto&) {
    if (client.status().state != CINDERTIDE_PLAYING) return false;
    const std::optional<CindertideEntity> me = client.entity(client.status().player);
    return me && me->supported;
  });
  read_the_world(client);
  act(client);
}
