#include "server/io/http/fetch.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/certificate.h"
#include "tests/support/eventually.h"
#include "tests/support/mock_http.h"
#include "tests/support/mock_https.h"

namespace cindertide {
namespace {

using testing::HasSubstr;

std::string outcome_of(const Fetch& request) {
  const Result<Fetched> answer = fetch(request);
  return answer ? std::to_string(answer->status) + " " + answer->body : answer.error().message;
}

TEST(Fetch, TheCertificateIsCheckedUnlessTheCallerSaysNot) {
  const Certificate certificate;
  const Certificate other;
  const MockHttps server(certificate, MockHttp::response(200, "hello"));
  Fetch request{{"127.0.0.1", server.port(), true}, "/", kTestPatience};
  EXPECT_THAT(outcome_of(request), HasSubstr("tls.ca_file"));
  request.server.authorities = {other.file};
  EXPECT_THAT(outcome_of(request), HasSubstr("tls.ca_file"));
  request.server.authorities = {other.file, certificate.file};
  EXPECT_EQ(outcome_of(request), "200 hello");
  request.server.host = "localhost";
  EXPECT_THAT(outcome_of(request), HasSubstr("tls.ca_file"));
  request.checks_certificate = false;
  EXPECT_EQ(outcome_of(request), "200 hello");
}

TEST(Fetch, CloseNotifyEndsAnAnswerThatHasNoLength) {
  const Certificate certificate;
  const MockHttps server(certificate, "HTTP/1.0 200 OK\r\n\r\nto the end");
  EXPECT_EQ(
      outcome_of({{"127.0.0.1", server.port(), true, {certificate.file}}, "/", kTestPatience}),
      "200 to the end");
}

TEST(Fetch, FollowsNoRedirectUsesNoProxyAndLimitsTheAnswer) {
  MockHttp proxy([](const MockHttp::Request&) { return MockHttp::response(200, "proxy"); });
  proxy.start();
  const std::string elsewhere = "http://127.0.0.1:" + std::to_string(proxy.port());
  MockHttp server([&](const MockHttp::Request& request) {
    if (request.path == "/long") return MockHttp::response(200, std::string((4 << 20) + 1, 'x'));
    return "HTTP/1.1 302 Found\r\nLocation: " + elsewhere + "\r\nContent-Length: 0\r\n\r\n";
  });
  server.start();
  setenv("http_proxy", elsewhere.c_str(), 1);
  setenv("no_proxy", "other.test", 1);
  Fetch request{{"127.0.0.1", server.port()}, "/", kTestPatience};
  EXPECT_EQ(outcome_of(request), "302 ");
  request.path = "/long";
  EXPECT_THAT(outcome_of(request), HasSubstr("too long"));
  request.may_use_proxy = true;
  EXPECT_EQ(outcome_of(request), "200 proxy");
  unsetenv("http_proxy");
}

}  // namespace
}  // namespace cindertide
