// How the world's thread sleeps: until a deadline, or until another thread has work for it.
#pragma once

#include <chrono>
#include <memory>

namespace cindertide {

class Alarm {
 public:
  Alarm();
  ~Alarm();
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  void sleep_until(std::chrono::steady_clock::time_point deadline);
  // From any thread. Ends the present sleep, or else the next.
  void ring();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cindertide
