// The data folder as files: what is refused, what reading leaves, and who may look.
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <future>

#include "server/config/settings.h"
#include "tests/server/world/store/saved_game.h"

namespace cindertide {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Folder, TakesOneServerAtATimeWhateverItsName) {
  SavedGame first;
  SavedGame second;
  first.folder = second.folder = first.path("a/what? 100% #1");
  first.open();
  EXPECT_THAT(cause_of(second.try_open()), AllOf(HasSubstr("in use"), HasSubstr("100% #1")));
  first.run("fill 1 1 1 1 1 1 wood");
  first.kill();
  second.open();
  EXPECT_EQ(second.run("cell 1 1 1")["block"], "wood");
  EXPECT_TRUE(fs::exists(first.folder / "world.db"));
}

// The parameter says whether the last run crashed, and so left a log.
class StoppedWorld : public testing::TestWithParam<bool> {
 protected:
  StoppedWorld() {
    game_.open();
    game_.stir_up();
    game_.restart();
    game_.run("fill 1 1 1 1 1 1 wood");
    hash_ = game_.hash();
    GetParam() ? game_.crash() : game_.stop();
  }

  void expect_refusal(const std::string& cause) {
    SCOPED_TRACE(cause);
    const auto before = game_.files();
    const auto names_it = AllOf(HasSubstr(file_.string()), HasSubstr(cause));
    EXPECT_THAT(cause_of(game_.try_open()), names_it);
    EXPECT_THAT(cause_of(game_.replay()), names_it);
    EXPECT_THAT(cause_of(verify_world(game_.folder, settings_)), names_it);
    EXPECT_THAT(cause_of(back_up_world(game_.folder, game_.path("copy"), settings_)), names_it);
    EXPECT_TRUE(game_.files() == before);
    EXPECT_FALSE(fs::exists(game_.path("copy")));
  }

  SavedGame game_;
  Settings settings_ = game_.settings();
  fs::path file_ = world_file_in(game_.folder);
  std::uint64_t hash_ = 0;
};

TEST_P(StoppedWorld, CutAtAnyLengthIsRefusedAndLeftAsItWasUnlessItsLogHasTheRest) {
  const std::string whole = contents_of(file_);
  for (const std::size_t size : {0, 1, 99, 100, 4095, 4096, 4097, 8192, 20'000}) {
    game_.write("data/world.db", whole.substr(0, size));
    expect_refusal("");
  }
  game_.write("data/world.db", whole.substr(0, whole.size() - 1));
  if (const auto opened = game_.try_open(); opened && GetParam()) {
    EXPECT_EQ(game_.hash(), hash_);
    EXPECT_THAT(game_.verify().problems, IsEmpty());
  } else {
    expect_refusal("is cut short");
  }
}

TEST_P(StoppedWorld, ThatIsGarbageOrAnothersOrGoneIsRefusedAndLeftAsItWas) {
  game_.write("data/world.db", std::string(50'000, 'x'));
  expect_refusal("is not a database");
  const fs::path foreign = game_.write("foreign.db", "");
  Database(foreign, Access::kWrite).execute("CREATE TABLE songs(title)");
  game_.write("data/world.db", contents_of(foreign));
  expect_refusal("is not a Cindertide world");
  fs::remove(file_);
  if (!GetParam()) game_.write("data/backup/world.db", "a copy");
  expect_refusal("is missing");
}

TEST_P(StoppedWorld, OfANewerFormatOrWithNoCheckpointIsRefusedAndLeftAsItWas) {
  game_.sql("DELETE FROM checkpoints");
  expect_refusal("has no checkpoint");
  game_.sql("PRAGMA user_version = 99");
  expect_refusal("format version 99, which is newer");
}

TEST_P(StoppedWorld, ThatTheConfigContradictsIsLeftAsItWas) {
  const auto before = game_.files();
  game_.overrides = {"world.seed=99"};
  EXPECT_FALSE(game_.try_open());
  EXPECT_TRUE(game_.files() == before);
}

// Root may write anywhere, so root takes another's rights for a while.
class AsOrdinaryUser {
 public:
  AsOrdinaryUser() : was_root_(geteuid() == 0 && seteuid(54321) == 0) {}
  ~AsOrdinaryUser() {
    if (was_root_ && seteuid(0) != 0) std::abort();
  }

 private:
  bool was_root_;
};

TEST_P(StoppedWorld, IsReadWholeAndWithNoTraceByItsOwnerAndByOneWhoCannotWrite) {
  const auto before = game_.files();
  const auto read = [&](const char* copy) {
    EXPECT_THAT(must(verify_world(game_.folder, settings_)).problems, IsEmpty());
    EXPECT_EQ(must(replay_world(game_.folder, {}, settings_)).hash, hash_);
    EXPECT_EQ(must(back_up_world(game_.folder, game_.path(copy), settings_)).hash, hash_);
    EXPECT_TRUE(game_.files() == before);
  };
  read("own");
  fs::permissions(game_.path(""), fs::perms::all);
  for (const auto& file : fs::directory_iterator(game_.folder)) {
    fs::permissions(file, fs::perms{0444});
  }
  for (const auto& [mode, copy] : {std::pair(0555, "locked"), {0777, "open"}}) {
    fs::permissions(game_.folder, static_cast<fs::perms>(mode));
    const AsOrdinaryUser user;
    if (geteuid() == 0) GTEST_SKIP() << "this root cannot take another UID";
    read(copy);
    EXPECT_THAT(
        cause_of(Game::open(settings_, {})),
        AllOf(HasSubstr(game_.folder.string()), HasSubstr(" as UID " + std::to_string(geteuid()))));
  }
}

TEST_P(StoppedWorld, IsOpenedOnlyOnceAToolHasFinishedReadingIt) {
  const auto before = game_.files();
  std::optional<ReadLock> reading(game_.folder);
  auto opening = std::async(std::launch::async, [&] { return game_.try_open(); });
  EXPECT_EQ(opening.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  EXPECT_TRUE(contents_of(file_) == before.at("world.db"));
  reading.reset();
  must(opening.get());
  game_.run("fill 2 2 2 2 2 2 wood");
}

INSTANTIATE_TEST_SUITE_P(CrashedOrNot, StoppedWorld, testing::Bool());

TEST(Folder, ABackupThatWasCopiedOverACrashedWorldIsRefusedUntilTheOldLogIsGone) {
  SavedGame game;
  game.open();
  game.run("fill 1 1 1 1 1 1 wood; backup copy; fill 1 1 1 1 1 1 dirt");
  game.crash();
  game.write("data/world.db", contents_of(game.path("copy/world.db")));
  EXPECT_THAT(cause_of(game.try_open()), HasSubstr("world.db-wal is left from another"));
  fs::remove(game.folder / "world.db-wal");
  game.open();
  EXPECT_EQ(game.run("cell 1 1 1")["block"], "wood");
}

void expect_private(const fs::path& folder) {
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms{0700}) << folder;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const fs::perms wanted = entry.is_directory() ? fs::perms{0700} : fs::perms{0600};
    EXPECT_EQ(entry.status().permissions(), wanted) << entry.path();
  }
}

TEST(Folder, AndItsCopiesAreClosedToOtherUsersWhateverTheUmask) {
  SavedGame game;
  game.folder = game.path("made/data");
  const mode_t old_mask = umask(0);
  game.open();
  game.run("fill 1 1 1 1 1 1 wood; save-all; backup made/live");
  must(back_up_world(game.folder, game.path("made/outside"), game.settings()));
  must(game.replay({.out = game.path("made/replayed")}));
  umask(old_mask);
  expect_private(game.path("made"));
}

TEST(Folder, OfAnEarlierReleaseIsClosedOnOpeningButOneThatIsSharedKeepsItsMode) {
  SavedGame game;
  game.open();
  game.run("fill 1 1 1 1 1 1 wood; save-all");
  const auto reopen_with = [&](fs::perms mode) {
    game.crash();
    for (const auto& entry : fs::recursive_directory_iterator(game.folder)) {
      fs::permissions(entry, entry.is_directory() ? fs::perms{0755} : fs::perms{0644});
    }
    fs::permissions(game.folder, mode);
    game.open();
    EXPECT_EQ(fs::status(game.folder / "world.db-wal").permissions(), fs::perms{0600});
    return fs::status(game.folder).permissions();
  };
  reopen_with(fs::perms{0755});
  expect_private(game.folder);
  EXPECT_EQ(reopen_with(fs::perms{0777}), fs::perms{0777});
  const fs::path notes = game.write("data/notes.txt", "");
  EXPECT_EQ(reopen_with(fs::perms{0755}), fs::perms{0755});
  EXPECT_EQ(fs::status(notes).permissions(), fs::perms{0644});
}

TEST(Folder, MovedUnderARunningServerTakesNoChangeAndNoBackupUntilItIsBack) {
  for (const char* name : {"data", "data/world.db", "data/world.db-wal"}) {
    SCOPED_TRACE(name);
    SavedGame game;
    game.open();
    game.run("fill 1 1 1 1 1 1 wood; save-all");
    fs::rename(game.path(name), game.path("moved"));
    fs::copy(game.path("moved"), game.path(name), fs::copy_options::recursive);
    for (const char* line : {"backup copy", "save-all", "fill 2 2 2 2 2 2 wood", "backup copy"}) {
      EXPECT_THAT(game.attempt(line)["error"], HasSubstr("moved, deleted or replaced")) << line;
    }
    EXPECT_FALSE(fs::exists(game.path("copy")));
    fs::remove_all(game.path(name));
    fs::rename(game.path("moved"), game.path(name));
    must(game.store().wait_until_idle());
    game.open();
    EXPECT_EQ(game.run("count 0 0 0 9 9 9 wood")["cells"], 2);
  }
}

TEST(Folder, WhoseLogIsDamagedBeforeItsLastChangesIsRefusedUntilThatIsCut) {
  constexpr std::size_t kFrameBytes = 24 + 4096;
  for (const std::size_t frame : {0, 1}) {
    SavedGame game;
    game.open();
    for (int top = 1; top <= 6; ++top) game.run("fill 1 1 1 1 1 " + std::to_string(top) + " wood");
    game.crash();
    // In the log's header, and in its second frame.
    const std::size_t cut = frame * (32 + kFrameBytes);
    std::string log = contents_of(game.path("data/world.db-wal"));
    log.at(cut + 20) ^= 1;
    game.write("data/world.db-wal", log);
    const auto before = game.files();
    const std::string cause = cause_of(game.try_open());
    EXPECT_THAT(cause, HasSubstr("world.db-wal is damaged"));
    EXPECT_THAT(cause, HasSubstr("`truncate -s " + std::to_string(cut) + "`"));
    EXPECT_TRUE(game.files() == before);
    game.write("data/world.db-wal", log.substr(0, cut));
    game.open();
  }
}

TEST(Folder, WhoseLogIsTornInItsLastChangeOpensWithTheOthers) {
  SavedGame game;
  game.open();
  game.run("fill 1 1 1 1 1 1 wood; fill 2 2 2 2 2 2 wood");
  game.crash();
  std::string log = contents_of(game.path("data/world.db-wal"));
  log.back() ^= 1;
  game.write("data/world.db-wal", log);
  game.open();
  EXPECT_EQ(game.run("count 0 0 0 9 9 9 wood")["cells"], 1);
}

TEST(Folder, WhoseFileIsOnlyTouchedUnderARunningServerGoesOnSaving) {
  SavedGame game;
  for (int height = 1; height <= 2; ++height) {
    game.open();
    const std::filesystem::path file = world_file_in(game.folder);
    std::filesystem::last_write_time(
        file, std::filesystem::last_write_time(file) - std::chrono::hours(1));
    game.run("fill 1 1 1 1 1 " + std::to_string(height) + " wood");
    game.kill();
  }
  game.open();
  EXPECT_EQ(game.run("count 0 0 0 9 9 9 wood")["cells"], 2);
}

TEST(Folder, WhoseFileIsOverwrittenByItsOlderSelfTakesNoChange) {
  SavedGame game;
  game.open();
  must(game->close());
  game.kill();
  const std::string older = contents_of(world_file_in(game.folder));
  game.open();
  game.run("fill 1 1 1 1 1 1 wood");
  must(game->close());
  game.kill();
  const std::filesystem::path file = world_file_in(game.folder);
  ASSERT_EQ(std::filesystem::file_size(file), older.size());
  std::filesystem::last_write_time(file,
                                   std::filesystem::last_write_time(file) - std::chrono::hours(1));
  game.open();
  game.write("data/world.db", older);
  EXPECT_THAT(game.attempt("fill 2 2 2 2 2 2 wood")["error"], HasSubstr("was overwritten"));
}

TEST(Folder, WhoseFileIsOverwrittenUnderARunningServerTakesNoChange) {
  SavedGame game;
  game.open();
  game.run("backup copy; fill 1 1 1 1 1 1 wood");
  const std::string other = contents_of(game.path("copy/world.db"));
  game.write("data/world.db", other);
  EXPECT_THAT(game.attempt("fill 2 2 2 2 2 2 wood")["error"], HasSubstr("was overwritten"));
  EXPECT_FALSE(game->close());
  game.kill();
  EXPECT_TRUE(contents_of(world_file_in(game.folder)) == other);
}

}  // namespace
}  // namespace cindertide
