// The built program's `exec` and command line, through a shell.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "tests/support/files.h"

namespace cindertide {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class ExecTest : public testing::Test {
 protected:
  // Runs a shell command in the scratch folder, where "$PROGRAM" is the program.
  int shell(const std::string& command) {
    setenv("PROGRAM", CINDERTIDE_PROGRAM, 1);
    setenv("FOLDER", folder_.path().c_str(), 1);
    const int status =
        std::system(("cd \"$FOLDER\" && { " + command + "; } </dev/null >out 2>log").c_str());
    out_ = contents_of(folder_.path() / "out");
    log_ = contents_of(folder_.path() / "log");
    return WEXITSTATUS(status);
  }
  int program(const std::string& arguments) { return shell("\"$PROGRAM\" " + arguments); }

  ScratchFolder folder_;
  std::string out_, log_;
};

TEST_F(ExecTest, EachCommandGetsOneLineFromAFileOrStandardInput) {
  folder_.write("a b", "\xEF\xBB\xBFtick 2\r\n\r\n# none\r\ntick 3");
  for (const char* arguments :
       {"exec 'a b'", "exec <'a b'", "exec - <'a b'", "exec --set sim.threads=1 'a b'"}) {
    EXPECT_EQ(program(arguments), 0) << arguments;
    EXPECT_EQ(out_, "{\"tick\":2}\n{\"tick\":5}\n");
    EXPECT_EQ(log_, "");
  }
}

TEST_F(ExecTest, AReplyComesBeforeTheNextCommandIsSent) {
  EXPECT_EQ(shell("mkfifo back && { echo tick 1; read -r reply; echo \"$reply\" >heard; } <back |"
                  " timeout 60 \"$PROGRAM\" exec >back"),
            0);
  EXPECT_EQ(contents_of(folder_.path() / "heard"), "{\"tick\":1}\n");
}

TEST_F(ExecTest, AFailedCommandIsLocatedAndSetsTheStatusButTheRestRun) {
  folder_.write("a", "\nentity 9\ntick 1\n");
  EXPECT_EQ(program("exec a"), 1);
  EXPECT_EQ(out_, "{\"error\":\"entity: there is no entity 9\"}\n{\"tick\":1}\n");
  EXPECT_THAT(log_, HasSubstr("a:2: entity: there is no entity 9"));
}

TEST_F(ExecTest, InputThatCannotBeReadIsNamed) {
  folder_.write("wide", "\xFF\xFEt");
  for (const auto& [file, cause] :
       {std::pair("absent", "cannot read absent: No such file"), std::pair(".", "Is a directory"),
        std::pair("wide", "UTF-16")}) {
    EXPECT_EQ(program(std::string("exec ") + file), 1);
    EXPECT_THAT(log_, HasSubstr(cause));
  }
}

TEST_F(ExecTest, AClosedPipeEndsItWithAMessage) {
  shell("yes help | head -n 2000 | { \"$PROGRAM\" exec; echo \"status $?\" >&2; } | true");
  EXPECT_THAT(log_, HasSubstr("cannot write standard output: Broken pipe\nstatus 1"));
}

TEST_F(ExecTest, ATerminalGetsText) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  folder_.write("a", "tick 4");
  ASSERT_EQ(program(std::string("exec a >") + ptsname(terminal)), 0);
  std::array<char, 64> shown{};
  EXPECT_GT(read(terminal, shown.data(), shown.size() - 1), 0);
  EXPECT_THAT(shown.data(), StartsWith("tick: 4"));
  close(terminal);
}

TEST_F(ExecTest, TheSceneRunsFirstAndItsFailureStopsStartUp) {
  folder_.write("a", "tick 1");
  folder_.write("bad", "tick");
  EXPECT_EQ(program("exec --set world.scene=a a"), 0);
  EXPECT_EQ(out_, "{\"tick\":2}\n");
  EXPECT_EQ(program("exec --set world.scene=bad a"), 1);
  EXPECT_EQ(out_, "");
  EXPECT_THAT(log_, HasSubstr("bad:1: tick: too few words"));
}

TEST_F(ExecTest, WithDataTheNextRunGoesOnFromThisOne) {
  folder_.write("step", "tick 3\n");
  for (int run = 0; run < 2; ++run) EXPECT_EQ(program("exec step --data saves"), 0);
  EXPECT_EQ(out_, "{\"tick\":6}\n");
}

TEST_F(ExecTest, AWrongCommandLineOrConfigExitsWithTwo) {
  folder_.write("a.toml", "[net]\nprot = 1");
  for (const auto& [arguments, cause] :
       {std::pair("", "Usage"), std::pair("exce", "exce"), std::pair("exec --sett a=1", "--sett"),
        std::pair("bots", "--connect"),
        std::pair("exec --config a.toml", "a.toml:2: unknown key")}) {
    EXPECT_EQ(program(arguments), 2) << arguments;
    EXPECT_THAT(log_, HasSubstr(cause));
    EXPECT_EQ(out_, "");
  }
}

TEST_F(ExecTest, HelpAndVersionGoToStandardOutput) {
  EXPECT_EQ(program("--version"), 0);
  EXPECT_THAT(out_, testing::MatchesRegex("cindertide [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_EQ(program("exec --help"), 0);
  EXPECT_THAT(out_, HasSubstr("--set KEY=VALUE"));
}

}  // namespace
}  // namespace cindertide
