/* A player for shell scripts: visitor ADDRESS NAME CREDENTIAL GUEST_KEY [ACTION...]
 *
 * It joins, waits until it stands, does each action, prints one line of JSON and leaves. An action
 * is "build X Y Z MATERIAL", "say TEXT" or "send NAME DATA". After "stay" it prints at once, and
 * plays until the server ends the session, which gives a second line. A refusal gives only that. */
#include <cindertide.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

static CindertideClient* client;
static CindertideStatus status;

static void update(void) {
  thrd_sleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  cindertide_update(client);
  if (cindertide_status(client, &status, sizeof status) != CINDERTIDE_CLOSED) return;
  printf("{\"closed\":\"%s\"}\n", status.close_reason);
  exit(0);
}

static CindertideEvent await_event(int type) {
  for (CindertideEvent event;;) {
    update();
    for (int i = 0; cindertide_event(client, i, &event, sizeof event) == 1; ++i) {
      if (event.type == type && (type != CINDERTIDE_CHAT || event.id == status.player))
        return event;
    }
  }
}

static const char* build(CindertideBlock block, const char* material) {
  cindertide_edit(client, CINDERTIDE_BUILD, &block, material);
  switch (await_event(CINDERTIDE_EDIT_ANSWERED).cause) {
    case CINDERTIDE_EDIT_ACCEPTED:
      return "accepted";
    case CINDERTIDE_EDIT_PROTECTED:
      return "protected";
    case CINDERTIDE_EDIT_FORBIDDEN:
      return "forbidden";
    default:
      return "refused";
  }
}

int main(int argc, char** argv) {
  if (argc < 5) return 2;
  const CindertideOptions options = {.name = argv[2],
                                     .credential = argv[3],
                                     .guest_key = argv[4],
                                     .flags = CINDERTIDE_NO_UDP | CINDERTIDE_NO_RESUME};
  client = cindertide_connect(argv[1], &options, sizeof options);
  CindertideEntity me;
  do {
    update();
  } while (cindertide_entity(client, status.player, &me, sizeof me) != 1 || !me.supported);

  const char* verdicts[argc];
  int edits = 0, stay = 0;
  for (int i = 5; i < argc; ++i) {
    CindertideBlock block;
    char word[64], data[64];
    if (sscanf(argv[i], "build %d %d %d %63s", &block.x, &block.y, &block.z, word) == 4) {
      verdicts[edits++] = build(block, word);
    } else if (sscanf(argv[i], "send %63s %63s", word, data) == 2) {
      cindertide_send(client, word, data, strlen(data));
    } else if (strncmp(argv[i], "say ", 4) == 0) {
      cindertide_say(client, argv[i] + 4);
      await_event(CINDERTIDE_CHAT);
    } else if (strcmp(argv[i], "stay") == 0) {
      stay = 1;
    } else {
      return 2;
    }
  }

  printf("{\"name\":\"%s\",\"identity\":\"%s\",\"guest_key\":\"%s\",\"entity\":%u,\"map\":%u,",
         status.name, status.identity, status.guest_key, me.id, me.map);
  printf("\"position\":[%.2f,%.2f,%.2f],\"health\":%g,\"edits\":[", me.position.x, me.position.y,
         me.position.z, me.health);
  for (int i = 0; i < edits; ++i) printf("%s\"%s\"", i ? "," : "", verdicts[i]);
  printf("]}\n");
  fflush(stdout);
  while (stay) update();
  cindertide_close(client);
  return 0;
}
