#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/world/store/store.h"
#include "tests/server/play/session/fake_network.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/files.h"

namespace cindertide {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class SavedEdits : public testing::Test {
 protected:
  Edit dig(int east) const { return {EditAction::kDig, net_.spawn() + BlockPos{east, 0, -1}}; }
  std::vector<message::EditResult> results() const { return peer_.all<message::EditResult>(); }
  void save_and_run() {
    ASSERT_TRUE(net_.game().store()->wait_until_idle());
    net_.run(3);
  }

  FaultyDisk disk_;
  ScratchFolder folder_;
  FakeNetwork net_{{}, folder_.path()};
  FakePeer& peer_ = net_.join();
};

TEST_F(SavedEdits, AreSeenAtOnceButAcceptedOnlyWhenDurable) {
  disk_.hold(true);
  peer_->edit(dig(2));
  net_.run(60);
  EXPECT_EQ(peer_->replica().world().block_at({}, dig(2).pos), kAir);
  EXPECT_THAT(results(), IsEmpty());
  disk_.hold(false);
  save_and_run();
  ASSERT_THAT(results(), SizeIs(1));
  EXPECT_EQ(results()[0].verdict, EditVerdict::kAccepted);
}

TEST_F(SavedEdits, AreRefusedOnAFullDiskWhilePlayersStillJoinAndMove) {
  disk_.fill_after(0);
  peer_->edit(dig(2));
  net_.run(30);
  ASSERT_FALSE(net_.game().wait_until_durable());
  EXPECT_EQ(net_.edit(peer_, dig(3)).verdict, EditVerdict::kForbidden);
  FakePeer& other = net_.join();
  const Vec3 start = other.position();
  net_.run(60, [&] { other->steer({0, 127}); });
  EXPECT_GT(net_.body_of(other).position.y, start.y + 2);
  EXPECT_THAT(results(), SizeIs(1));
  disk_.make_room();
  save_and_run();
  ASSERT_THAT(results(), SizeIs(2));
  EXPECT_EQ(results()[1].verdict, EditVerdict::kAccepted);
}

TEST(Columns, ThoseOfTheLastPlayersUnloadAfterARestart) {
  const FaultyDisk disk;
  const ScratchFolder folder;
  {
    FakeNetwork net({}, folder.path());
    net.command("load 0 0 0 0");
    net.join();
    ASSERT_TRUE(net.game().wait_until_durable());
  }
  FakeNetwork net({}, folder.path());
  ASSERT_EQ(net.game().world().column_count(), 10);
  net.run(6 * kTicksPerSecond);
  EXPECT_THAT(net.game().world().column_addresses(), testing::ElementsAre(ColumnAddress{}));
}

}  // namespace
}  // namespace cindertide
