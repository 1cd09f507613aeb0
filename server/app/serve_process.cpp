#include "server/app/serve_process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace cindertide {
namespace {

constinit std::atomic<int> stop_signal_seen{0};
constinit std::atomic<int> reload_signal_seen{0};
static_assert(std::atomic<int>::is_always_lock_free, "signal handlers set them");

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int number) { stop_signal_seen = number; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  action.sa_handler = SIG_IGN;
  for (const int number : {SIGPIPE, SIGTTIN, SIGTTOU}) sigaction(number, &action, nullptr);
}

bool stop_requested() { return stop_signal_seen != 0; }

void catch_reload_signal() {
  struct sigaction action{};
  action.sa_handler = [](int number) { reload_signal_seen = number; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, nullptr);
}

bool take_reload_request() { return reload_signal_seen.exchange(0) != 0; }

void catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = [](int number) { stop_signal_seen = number; };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction old{};
    sigaction(number, nullptr, &old);
    if (old.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

int stop_signal() { return stop_signal_seen; }

void prepare_descriptors() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() takes the lowest free number, which is this one.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

}  // namespace cindertide
