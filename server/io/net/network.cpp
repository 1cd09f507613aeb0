#include "server/io/net/network.h"

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/post.hpp>
#include <list>
#include <thread>

#include "server/io/net/game_stream.h"
#include "server/io/net/listener.h"
#include "server/io/net/udp_port.h"

namespace cindertide {
namespace {

using asio::ip::udp;
using std::chrono::milliseconds;

constexpr int kFreePortAttempts = 64;
// How long the last bytes of each connection may take to leave.
constexpr milliseconds kStopLinger{1000};
constexpr std::size_t kCrowdConnections = 64;
constexpr milliseconds kCrowdNap{2};

}  // namespace

// NOLINTBEGIN(misc-no-recursion): each handler starts the next operation and returns.
class Network::Sockets {
 public:
  explicit Sockets(Warn warn) : warn_(std::move(warn)) {}
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;
  ~Sockets() {
    if (!thread_.joinable()) return;
    asio::post(context_, [this] { stop(); });
    work_.reset();
    thread_.join();
  }

  Status bind(Service service) {
    const bool any_port = service.port == 0;
    Listener& listener = listeners_.emplace_back(context_, std::move(service), board_, warn_);
    for (int attempt = 1;; ++attempt) {
      if (Status bound = listener.bind(); !bound) return bound;
      local_ = {listener.local().address(), listener.local().port()};
      const std::error_code error = udp_.bind(local_);
      if (!error) return Ok{};
      if (!any_port || attempt == kFreePortAttempts) return listener.bind_failure("UDP", error);
    }
  }

  Result<Endpoint> serve(Service service) {
    Listener& listener = listeners_.emplace_back(context_, std::move(service), board_, warn_);
    if (const Status bound = listener.bind(); !bound) return bound.error();
    asio::post(context_, [&listener] { listener.accept(); });
    return from_asio(listener.local());
  }

  void start() {
    listeners_.front().accept();
    udp_.start();
    thread_ = std::thread([this] { run(); });
  }

  void post(std::function<void()> work) { asio::post(context_, std::move(work)); }

  void replace_tls(TlsContext tls) {
    post([this, tls = std::move(tls)] {
      for (Listener& listener : listeners_) listener.replace_tls(tls);
    });
  }

  Endpoint endpoint() const { return from_asio(local_); }
  Refusals& refusals() { return board_.refusals; }
  const ByteCounts& byte_counts() const { return board_.bytes; }

  Inbound take() {
    Mailbox::Contents mail = board_.mailbox.take();
    for (std::function<void()>& resume : mail.paused) asio::post(context_, std::move(resume));
    return std::move(mail.inbound);
  }

  void send(Outbound outbound) {
    asio::post(context_, [this, batch = std::move(outbound)]() mutable {
      for (Outbound::Write& each : batch.writes) write(each);
      udp_.send(batch.datagrams);
    });
  }

 private:
  // Waking for each of a crowd's datagrams costs more than reading it, and interrupts the tick.
  void run() {
    while (context_.run_one() > 0) {
      context_.poll();
      if (board_.connections.size() >= kCrowdConnections) std::this_thread::sleep_for(kCrowdNap);
    }
  }

  void write(Outbound::Write& each) {
    const auto found = board_.connections.find(each.connection);
    if (found == board_.connections.end()) return;
    const std::shared_ptr<TcpConnection> connection = found->second;
    connection->write(std::move(each.bytes), each.close);
  }

  void stop() {
    udp_.close();
    for (Listener& listener : listeners_) listener.close();
    const auto open_now = board_.connections;
    for (const auto& [id, connection] : open_now) connection->close(kStopLinger);
  }

  Warn warn_;
  asio::io_context context_{1};
  asio::executor_work_guard<asio::io_context::executor_type> work_{context_.get_executor()};
  Switchboard board_;
  // The game's is first.
  std::list<Listener> listeners_;

  udp::endpoint local_;
  UdpPort udp_{context_, board_};

  std::thread thread_;
};
// NOLINTEND(misc-no-recursion)

Result<std::unique_ptr<Network>> Network::listen(const std::string& address, std::uint16_t port,
                                                 Warn warn, std::optional<TlsContext> tls) {
  auto sockets = std::make_unique<Sockets>(std::move(warn));
  if (const Status bound = sockets->bind(game_service(address, port, std::move(tls))); !bound)
    return bound.error();
  sockets->start();
  return std::unique_ptr<Network>(new Network(std::move(sockets)));
}

Network::Network(std::unique_ptr<Sockets> sockets) : sockets_(std::move(sockets)) {}
Network::~Network() = default;

Endpoint Network::endpoint() const { return sockets_->endpoint(); }
Result<Endpoint> Network::serve(Service service) { return sockets_->serve(std::move(service)); }
void Network::replace_tls(TlsContext tls) { sockets_->replace_tls(std::move(tls)); }
void Network::post(std::function<void()> work) { sockets_->post(std::move(work)); }
Refusals& Network::refusals() { return sockets_->refusals(); }
const ByteCounts& Network::byte_counts() const { return sockets_->byte_counts(); }
Inbound Network::take() { return sockets_->take(); }

void Network::send(Outbound outbound) {
  if (!outbound.empty()) sockets_->send(std::move(outbound));
}

}  // namespace cindertide
