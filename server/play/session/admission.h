// Turns a client that has said hello into a player: a new one, or one who is there already.
#pragma once

#include <cstddef>

#include "server/play/login/gate.h"
#include "server/play/session/seats.h"
#include "server/play/session/session.h"

namespace cindertide {

class Admission {
 public:
  Admission(SessionContext& context, Seats& seats, const SessionSettings& settings);

  Credentials& credentials() { return gate_.credentials(); }

  // How many joins' worth of time admit() takes for it.
  std::size_t cost_of(const Session& session) const;
  // For a session that wants to join, at every tick. True while it must wait for another server,
  // and if its link is then ended.
  bool holds(Session& session);
  // Likewise, while its token waits for the issuer's keys.
  bool waits_for_keys(Session& session, Moment now);
  // After those. False if it is refused, with its link ended, or if holds() must be asked again.
  bool admit(Session& session, const UdpKeys& keys, Moment now, Outbound& out);

 private:
  // Each gives null, with the link ended, for a refusal.
  Seat* resume(Session& session, const message::Hello& hello, message::Welcome& welcome,
               Moment now);
  Seat* log_in(Session& session, const message::Hello& hello, message::Welcome& welcome,
               Moment now);
  bool redeem_ticket(Session& session);
  Seat* add_player(Session& session, Visitor visitor, Moment now);
  // Chooses the name that others see, and remembers who had it.
  std::string name_visitor(const Visitor& visitor, EntityId body, Session& session);
  Seat* take_over(Seat& seat, Session& session, const message::Goodbye& for_old_session,
                  Moment now);

  SessionContext& context_;
  Seats& seats_;
  Gate gate_;
};

}  // namespace cindertide
