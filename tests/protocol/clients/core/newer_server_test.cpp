// A client whose server is of a later release, with messages, fields and values that are new.
#include <flatbuffers/flatbuffers.h>
#include <gmock/gmock.h>

#include "protocol/clients/core/client_session.h"
#include "protocol/compression/compress.h"
#include "protocol/crypto/cipher.h"
#include "protocol/wire/table.h"
#include "protocol/wire/versions.h"
#include "protocol/wire/world_info.h"
#include "tests/support/catalog.h"

namespace cindertide {
namespace {

struct NewerServer {
  void send(const std::vector<Message>& messages) {
    FrameWriter writer;
    for (const Message& message : messages) writer.write({}, message);
    client.receive_stream(writer.take(), {});
  }
  void send_datagram(const std::vector<Message>& messages) {
    Bytes payload;
    for (const Message& message : messages) append_message(payload, message);
    client.receive_datagram(udp.seal(payload), {});
  }
  void welcome() { send({encode_session_message(message::Welcome{.name = "Ann", .udp = keys})}); }

  UdpKeys keys = random_udp_keys();
  DatagramChannel udp{kChaCha20Poly1305, keys, DatagramChannel::End::kServer};
  ClientSession client{{decompress, kChaCha20Poly1305}, {}, {}};
};

TEST(NewerServer, EveryUnknownOptionalTypeIsSkippedAtEveryStageOnBothTransports) {
  NewerServer server;
  std::vector<Message> unknown;
  for (int each = kFirstOptionalType; each <= UINT8_MAX; ++each) {
    const auto type = static_cast<std::uint8_t>(each);
    if (!is_known_type(type)) unknown.push_back({type, {0x1f}});
  }
  server.send(unknown);
  server.welcome();
  server.send(unknown);
  server.send_datagram(unknown);
  server.send({encode_world_info(World(shipped_catalog(), {{MapId{0}, "", 32, 32}}))});
  server.send(unknown);
  server.send({{0xff, Bytes(3 * kMaxFrameBytes)}, encode_session_message(message::Chat{"hi"})});
  unknown.push_back(encode_session_message(message::Pong{}));
  server.send_datagram(unknown);
  EXPECT_TRUE(server.client.playing());
  EXPECT_EQ(server.client.take_chat().size(), 1);
  EXPECT_TRUE(server.client.uses_udp());
}

TEST(NewerServer, AnUnknownTypeThatIsNeededEndsTheSessionAndSaysToUpgrade) {
  for (const auto send : {&NewerServer::send, &NewerServer::send_datagram}) {
    NewerServer server;
    server.welcome();
    (server.*send)({{0x1f, {1, 2, 3}}});
    EXPECT_EQ(server.client.goodbye(),
              (message::Goodbye{GoodbyeReason::kWrongVersion,
                                "message 0x1f is needed to stay in sync, and this client does not "
                                "know it: upgrade the client"}));
  }
}

TEST(NewerServer, AnUnknownFieldIsSkipped) {
  flatbuffers::FlatBufferBuilder builder;
  const auto text = builder.CreateString("hi");
  const flatbuffers::uoffset_t start = builder.StartTable();
  builder.AddOffset(flatbuffers::FieldIndexToOffset(0), text);
  builder.AddElement<double>(flatbuffers::FieldIndexToOffset(20), 1.5, 0);
  const flatbuffers::Offset<flatbuffers::Table> chat(builder.EndTable(start));
  NewerServer server;
  server.welcome();
  server.send({table_message(encode_session_message(message::Chat{}).type, builder, chat)});
  EXPECT_EQ(server.client.take_chat().at(0).text, "hi");
}

TEST(NewerServer, AnUnknownVerdictOrReasonStillBringsItsText) {
  NewerServer server;
  server.welcome();
  server.send({encode_session_message(message::EditResult{{}, EditVerdict{99}, "too wet"}),
               encode_session_message(message::Goodbye{GoodbyeReason{99}, "closed for winter"})});
  EXPECT_EQ(server.client.take_edit_results().at(0).text, "too wet");
  EXPECT_EQ(name_of(server.client.goodbye().value().reason), "unknown");
  EXPECT_EQ(server.client.goodbye().value().text, "closed for winter");
}

}  // namespace
}  // namespace cindertide
