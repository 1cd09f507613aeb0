// An HTTPS server on loopback that gives every client one answer, ends it with close_notify, and
// leaves it to the client to close the socket.
#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "protocol/crypto/tls.h"
#include "tests/support/certificate.h"

namespace cindertide {

class MockHttps {
 public:
  MockHttps(const Certificate& certificate, const std::string& answer)
      : context_(*TlsContext::for_server(certificate.file, certificate.key)),
        answer_(answer.begin(), answer.end()) {
    socklen_t size = sizeof own_;
    auto* const address = reinterpret_cast<sockaddr*>(&own_);
    if (bind(listener_, address, size) != 0 || getsockname(listener_, address, &size) != 0 ||
        listen(listener_, SOMAXCONN) != 0) {
      throw std::runtime_error("cannot listen");
    }
    thread_ = std::thread([this] {
      for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
           close(client))
        serve(client);
    });
  }
  ~MockHttps() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }
  MockHttps(const MockHttps&) = delete;
  MockHttps& operator=(const MockHttps&) = delete;

  std::uint16_t port() const { return ntohs(own_.sin_port); }

 private:
  void serve(int client) const {
    TlsStream tls = TlsStream::accept(context_);
    std::array<std::uint8_t, 4096> block{};
    for (ssize_t size = 0; (size = read(client, block.data(), block.size())) > 0;) {
      if (!tls.receive({block.data(), static_cast<std::size_t>(size)}).plain.empty()) {
        tls.send(answer_);
        tls.close();
      }
      const Bytes output = tls.take_output();
      send(client, output.data(), output.size(), MSG_NOSIGNAL);
    }
  }

  TlsContext context_;
  Bytes answer_;
  sockaddr_in own_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::thread thread_;
};

}  // namespace cindertide
