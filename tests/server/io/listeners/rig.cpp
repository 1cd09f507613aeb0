#include "tests/server/io/listeners/rig.h"
#include "server/config/settings.h"

namespace cindertide {

Result<Settings> try_settings(std::vector<std::string> overrides) {
  overrides.insert(overrides.begin(), {"net.port=0", "http.port=0", "rcon.port=0", "sim.threads=1",
                                       "health.stuck_seconds=3600", "http.timeout_seconds=3600"});
  return load_settings({.overrides = std::move(overrides)});
}

Rig::Rig(const std::vector<std::string>& overrides)
    : settings(*try_settings(overrides)), listeners(*Listeners::open(settings)) {
  listeners->health().beat(Health::Clock::now());
}

void Rig::take_until(const std::function<bool(const Inbound&)>& condition) {
  const auto append = [](auto& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  const bool came = eventually([&] {
    const Inbound more = listeners->network().take();
    append(seen.opened, more.opened);
    append(seen.received, more.received);
    append(seen.drained, more.drained);
    append(seen.ended, more.ended);
    return condition(seen);
  });
  if (!came) throw std::runtime_error("it never came");
}

Peer::Peer(std::uint16_t port, const std::optional<TlsContext>& tls) : socket_(SOCK_STREAM, port) {
  if (!tls) return;
  tls_ = TlsStream::connect(*tls, "127.0.0.1");
  socket_.write(tls_->take_output());
  while (!tls_->established() && fill()) {
  }
}

void Peer::write(std::string_view text) {
  if (tls_) tls_->send(bytes_of(text));
  socket_.write(tls_ ? tls_->take_output() : Bytes(text.begin(), text.end()));
}

bool Peer::fill() {
  const Bytes bytes = socket_.read();
  if (bytes.empty()) return false;
  const TlsStream::Input input = tls_ ? tls_->receive(bytes) : TlsStream::Input{bytes};
  if (input.failure) throw std::runtime_error(input.failure->message);
  if (tls_) write("");
  unread_ += text_of(input.plain);
  return true;
}

std::string Peer::take(std::size_t size) {
  std::string text = unread_.substr(0, size);
  unread_.erase(0, size);
  return text;
}

std::string Peer::read(std::size_t size) {
  while (unread_.size() < size && fill()) {
  }
  return take(size);
}

std::string Peer::read_through(std::string_view mark) {
  while (unread_.find(mark) == std::string::npos) {
    if (!fill()) return take(SIZE_MAX);
  }
  return take(unread_.find(mark) + mark.size());
}

std::string Peer::read_response() {
  constexpr std::string_view kLength = "Content-Length: ";
  const std::string head = read_through("\r\n\r\n");
  const std::size_t at = head.find(kLength);
  return head + (at == std::string::npos ? "" : read(std::stoul(head.substr(at + kLength.size()))));
}

std::string Peer::get(const std::string& path, const std::string& headers) {
  write("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
  return read_response();
}

}  // namespace cindertide
