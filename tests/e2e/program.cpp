#include "tests/e2e/program.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

#include "tests/support/eventually.h"

namespace cindertide {

namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& each) { return each.data(); });
  return pointers;
}

}  // namespace

Program::Program(std::vector<std::string> arguments, std::vector<std::string> variables,
                 const std::filesystem::path& folder)
    : log_file_(scratch_.write("log", "")), folder_(folder.empty() ? scratch_.path() : folder) {
  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> input{};
  std::array<int, 2> output{};
  if (pipe2(input.data(), O_CLOEXEC) != 0 || pipe2(output.data(), O_CLOEXEC) != 0) {
    throw std::runtime_error("cannot make a pipe");
  }
  arguments.insert(arguments.begin(), CINDERTIDE_PROGRAM);
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("CINDERTIDE_")) variables.emplace_back(*variable);
  }
  const std::vector<char*> pointers = pointers_to(arguments);
  const std::vector<char*> environment = pointers_to(variables);

  const pid_t child = fork();
  if (child == 0) {
    // A server would otherwise outlive a test that is killed.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input[0], STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    dup2(open(log_file_.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    if (chdir(folder_.c_str()) == 0) execve(pointers[0], pointers.data(), environment.data());
    _exit(127);
  }
  close(input[0]);
  close(output[1]);
  input_ = input[1];
  output_ = output[0];
  if (child < 0) throw std::runtime_error("cannot start " CINDERTIDE_PROGRAM);
  pid_ = child;
}

Program::~Program() {
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close_input();
  close(output_);
}

void Program::write(const std::string& text) const {
  if (::write(input_, text.data(), text.size()) != std::ssize(text)) {
    throw std::runtime_error("the program takes no input: " + log());
  }
}

void Program::close_input() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

std::string Program::read_line() {
  constexpr auto kTimeout = static_cast<int>(std::chrono::milliseconds(kTestPatience).count());
  while (unread_.find('\n') == std::string::npos) {
    pollfd wanted{output_, POLLIN, 0};
    std::array<char, 4096> buffer{};
    const ssize_t size =
        poll(&wanted, 1, kTimeout) == 1 ? read(output_, buffer.data(), buffer.size()) : 0;
    if (size <= 0) throw std::runtime_error("the program printed no line: " + log());
    unread_.append(buffer.data(), size);
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

void Program::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

int Program::wait() {
  int status = 0;
  if (pid_ == 0 || !eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; })) {
    throw std::runtime_error("the program did not end: " + log());
  }
  pid_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace cindertide
