// Rows that fail their checksums, or are gone.
#include "tests/server/world/store/saved_game.h"

namespace cindertide {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kChunkName = "chunk 1 0 0 of map 0 (from block 32 0 0)";

// Goes on in a copy, as an operator does who accepts the loss.
void salvage(SavedGame& game) {
  const fs::path out = game.path("salvaged");
  must(game.replay({.out = out}));
  game.folder = out;
}

void expect_refused_untouched(SavedGame& game, const std::string& name) {
  const auto before = game.files();
  EXPECT_THAT(cause_of(game.try_open()),
              AllOf(HasSubstr("world.db is damaged"), HasSubstr(name), HasSubstr("--out")));
  EXPECT_TRUE(game.files() == before);
}

// The parameter says whether the chunk's column was unloaded.
class Corruption : public testing::TestWithParam<bool> {};

TEST_P(Corruption, OfAChunkWithNoHistoryIsReplacedOnlyOnceTheLossIsAccepted) {
  SavedGame game;
  game.overrides = {"store.keep_minutes=0"};
  game.open();
  game.run("fill 0 0 0 95 9 40 stone; fill 40 1 1 42 3 1 water; fill 70 1 1 70 1 1 water");
  if (GetParam()) game.run("unload 32 0 32 0");
  game.stop();
  game.flip_a_byte("chunks", "data", "x = 1 AND z = 0");
  game.sql("CREATE TABLE evidence AS SELECT data FROM chunks WHERE x = 1 AND z = 0");
  const std::string finding = std::string(kChunkName) + " is corrupt";
  if (GetParam()) {
    game.open();
    EXPECT_THAT(game.attempt("load 32 0 32 0")["error"], HasSubstr(finding));
    EXPECT_THAT(game.attempt("fill 33 1 1 33 1 1 wood")["error"], HasSubstr(finding));
    game.run("fill 1 20 1 1 20 1 wood");
    game.stop();
  } else {
    expect_refused_untouched(game, finding);
  }
  EXPECT_THAT(game.verify().problems, Contains(HasSubstr(finding)));

  salvage(game);
  EXPECT_THAT(game.verify().problems, IsEmpty());
  game.open();
  game.run("load 32 0 32 0; tick 10");
  EXPECT_EQ(game.run("count 0 0 0 95 9 40 stone")["cells"], (96 * 10 * 41) - (32 * 10 * 32) - 1);
  const json status = game.run("status");
  EXPECT_EQ(status["store"]["corrupt_chunks"], 1);
  EXPECT_EQ(status["ledger"]["water"],
            json({{"present", 255}, {"queued", 0}, {"added", 2550}, {"removed", 2295}}));
  game.run("fill 33 1 1 33 1 1 wood");
  const std::uint64_t hash = game.hash();
  game.open();
  EXPECT_EQ(game.hash(), hash);
  game.restart();
  EXPECT_EQ(game.hash(), hash);
  EXPECT_THAT(game.verify().problems, IsEmpty());
  EXPECT_THAT(game.verify().set_aside, ElementsAre(kChunkName));
  EXPECT_EQ(game.ask_sql("SELECT count(*) FROM damaged JOIN evidence USING(data)"), 1);
}

INSTANTIATE_TEST_SUITE_P(LoadedOrNot, Corruption, testing::Bool());

// Four blocks and a ban: in two checkpoints, and in batches 3 to 5 of the journal after them.
void build_and_kill(SavedGame& game) {
  game.open();
  must(game->change_record({"bans", "vandal", "arson"}));
  game.run("fill 0 0 0 1 0 0 wood; tick 5");
  game.restart();
  game.run("fill 2 0 0 2 0 0 wood; tick 5; fill 3 0 0 3 0 0 wood");
  game.kill();
}

TEST(CorruptRows, ThatTheHistoryCanRebuildCostNothing) {
  struct Case {
    const char *table, *column, *where, *name;
  };
  for (const Case& each : std::initializer_list<Case>{
           {"checkpoints", "state", "id = 2", "the state of the checkpoint at tick 5"},
           {"checkpoints", "rules", "id = 2", "the rules of the checkpoint at tick 5"},
           {"columns", "data", "x = 0", "the summary of column 0 0"},
           {"chunks", "data", "z = 0", "chunk 0 0 0"},
           {"records", "data", "key = CAST('vandal' AS BLOB)", "the record 'vandal' of 'bans'"}}) {
    SCOPED_TRACE(each.name);
    SavedGame game;
    build_and_kill(game);
    game.flip_a_byte(each.table, each.column, each.where);
    EXPECT_THAT(game.verify().problems, Contains(HasSubstr(each.name)));
    game.open();
    EXPECT_THAT(game.log(), HasSubstr(each.name));
    game.restart();
    EXPECT_EQ(game.run("count 0 0 0 9 0 0 wood")["cells"], 4);
    EXPECT_EQ(game.run("status")["tick"], 10);
    EXPECT_EQ(game->records().find("bans", "vandal"), "arson");
    EXPECT_THAT(game.verify().problems, IsEmpty());
  }
}

TEST(CorruptRows, AChunkThatWasNotLoadedIsRebuiltInTheCopyThatReplayWrites) {
  SavedGame game;
  game.open();
  game.run("fill 33 1 1 34 1 1 wood; unload 32 0 32 0; tick 5");
  game.restart();
  game.run("tick 5");
  game.stop();
  game.flip_a_byte("chunks", "data", "x = 1 AND z = 0");
  salvage(game);
  game.open();
  game.restart();
  EXPECT_EQ(game.run("load 32 0 32 0; count 32 0 0 63 9 9 wood")["cells"], 2);
  EXPECT_EQ(game.run("status")["tick"], 10);
}

TEST(CorruptRows, ABanThatCannotBeRebuiltStopsTheStart) {
  SavedGame game;
  game.overrides = {"store.keep_minutes=0"};
  build_and_kill(game);
  game.flip_a_byte("records", "data", "key = CAST('vandal' AS BLOB)");
  expect_refused_untouched(game, "the record 'vandal' of 'bans'");
  salvage(game);
  game.open();
  EXPECT_FALSE(game->records().find("bans", "vandal"));
  EXPECT_EQ(game.run("count 0 0 0 9 0 0 wood")["cells"], 4);
}

TEST(CorruptRows, AnIndexThatHidesABanStopsTheStartAndIsRebuiltInTheCopy) {
  SavedGame game;
  build_and_kill(game);
  const std::int64_t page =
      game.ask_sql("SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_records_1'");
  std::string bytes = contents_of(world_file_in(game.folder));
  // The entry's checkpoint follows its table and key.
  const std::string_view entry = "bansvandal";
  bytes.at(bytes.find(entry, (page - 1) * game.ask_sql("PRAGMA page_size")) + entry.size()) = 99;
  game.write("data/world.db", bytes);
  expect_refused_untouched(game, "'records'");
  salvage(game);
  game.open();
  EXPECT_EQ(game->records().find("bans", "vandal"), "arson");
}

TEST(CorruptRows, ABatchOfTheJournalThatIsCorruptOrGoneStopsTheStart) {
  for (const bool gone : {false, true}) {
    SavedGame game;
    build_and_kill(game);
    gone ? game.sql("DELETE FROM journal WHERE id = 3")
         : game.flip_a_byte("journal", "data", "id = 3");
    expect_refused_untouched(game, "batch 3 of the journal");
    salvage(game);
    game.open();
    game.restart();
    EXPECT_EQ(game.run("count 0 0 0 9 0 0 wood")["cells"], 3);
    EXPECT_EQ(game.run("status")["tick"], 10);
    EXPECT_THAT(game.verify().problems, IsEmpty());
    EXPECT_THAT(game.verify().set_aside, ElementsAre("batch 3 of the journal"));
  }
}

TEST(CorruptRows, TheOldestCheckpointIsPassedOverAndTheCopyCanBeBackedUp) {
  SavedGame game;
  build_and_kill(game);
  game.flip_a_byte("checkpoints", "state", "id = 1");
  EXPECT_FALSE(must(game.replay()).verified());
  salvage(game);
  EXPECT_EQ(must(back_up_world(game.folder, game.path("copy"), game.settings())).tick, Tick{10});
}

TEST(CorruptRows, WithNoSoundCheckpointTheWorldIsRefusedAndNotMadeAnew) {
  SavedGame game;
  game.open();
  game.kill();
  game.flip_a_byte("checkpoints", "state", "1");
  EXPECT_THAT(cause_of(game.try_open()), HasSubstr("restore a backup"));
}

TEST(Backup, OfADamagedWorldFailsByNameLeavesNoCopyAndReplacesNone) {
  struct Case {
    const char *damage, *name;
  };
  for (const Case& each : std::initializer_list<Case>{
           {"UPDATE chunks SET data = zeroblob(20) WHERE x = 1 AND z = 0", kChunkName},
           {"DELETE FROM chunks WHERE x = 1 AND z = 0", kChunkName},
           {"UPDATE columns SET data = x'00'", "the summary of column 1 0"},
           {"UPDATE records SET data = x'00'", "the record 'vandal'"},
           {"UPDATE journal SET data = x'00' WHERE id = 1", "batch 1 of the journal"},
           {"UPDATE checkpoints SET state = x'00' WHERE id = 1", "the checkpoint at tick 0"}}) {
    SCOPED_TRACE(each.damage);
    SavedGame game;
    game.open();
    must(game->change_record({"bans", "vandal", ""}));
    must(game->submit(command::Fill{
        {}, Box::of(BlockPos{33, 1, 1}), *game->world().catalog().find_substance("wood")}));
    game.run("unload 32 0 32 0; save-all");
    must(game.store().wait_until_idle());
    const fs::path good = world_file_in(backup_folder_in(game.folder));
    const std::string bytes = contents_of(good);
    game.sql(each.damage);
    const auto names_it = AllOf(HasSubstr("world.db is damaged"), HasSubstr(each.name));
    EXPECT_THAT(game.attempt("save-all")["error"], names_it);
    EXPECT_THAT(game.attempt("backup new/copy")["error"], names_it);
    EXPECT_THAT(cause_of(back_up_world(game.folder, game.path("new/copy"), game.settings())),
                names_it);
    EXPECT_FALSE(fs::exists(game.path("new")));
    EXPECT_TRUE(contents_of(good) == bytes);
    EXPECT_FALSE(fs::exists(good.string() + ".part"));
  }
}

}  // namespace
}  // namespace cindertide
