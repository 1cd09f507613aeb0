// The built program, run as a user would run it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace cindertide {

// A wait that runs out throws. The process is killed at the end if it is still running.
class Program {
 public:
  // Each variable is "NAME=value". The test's own CINDERTIDE_ ones are left out. It runs in
  // `folder`, or else in a new one of its own.
  explicit Program(std::vector<std::string> arguments, std::vector<std::string> variables = {},
                   const std::filesystem::path& folder = {});
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void write(const std::string& text) const;
  void close_input();
  std::string read_line();
  const std::filesystem::path& folder() const { return folder_; }
  pid_t pid() const { return pid_; }
  void signal(int number) const;
  // Its exit status, or 128 plus the signal that ended it.
  int wait();
  // Its standard error so far.
  std::string log() const { return contents_of(log_file_); }

 private:
  ScratchFolder scratch_;
  std::filesystem::path log_file_;
  std::filesystem::path folder_;
  pid_t pid_ = 0;
  int input_ = -1;
  int output_ = -1;
  std::string unread_;
};

}  // namespace cindertide
