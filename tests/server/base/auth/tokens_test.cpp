#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "server/base/auth/key_ring.h"
#include "server/config/settings.h"
#include "tests/support/files.h"
#include "tests/support/key_pair.h"

namespace cindertide {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Overrides = std::vector<std::string>;

constexpr WallTime kNow{1'000'000s};
constexpr const char* kSecret = "0123456789abcdef0123456789abcdef";

// Keys and foreign tokens come from the openssl program, so that they owe nothing to the code here.
class Tokens : public testing::Test {
 protected:
  std::string shell(const std::string& command) {
    const std::string line =
        "cd '" + folder_.path().string() + "' && (" + command + ") >out 2>/dev/null";
    if (std::system(line.c_str()) != 0) throw std::runtime_error("failed: " + command);
    return contents_of(folder_.path() / "out");
  }

  std::string path(const std::string& name) const { return folder_.path() / name; }

  void make_keys(const std::string& name, const std::string& options) {
    shell("openssl genpkey " + options + " -out " + name + " && openssl pkey -pubout -in " + name +
          " -out " + name + ".pub");
  }

  std::string foreign(const std::string& claims, const std::string& header = R"({"alg":"HS256"})",
                      const std::string& signer = std::string("-hmac ") + kSecret) {
    folder_.write("header", header);
    folder_.write("claims", claims);
    return shell(
        "b() { basenc --base64url -w0 | tr -d =; }; t=$(b <header).$(b <claims); "
        "printf %s $t.$(printf %s $t | openssl dgst -sha256 -binary " +
        signer + " | b)");
  }

  static TokenSettings load(Overrides overrides) {
    const Result<Settings> settings = load_settings({.overrides = std::move(overrides)});
    if (!settings) throw std::runtime_error(settings.error().message);
    return settings->login.tokens;
  }

  static std::string refusal(Overrides overrides) {
    const Result<Settings> settings = load_settings({.overrides = std::move(overrides)});
    return settings ? "accepted" : settings.error().message;
  }

  static TokenSettings with_secret(Overrides more = {}) {
    more.push_back(std::string("jwt.secret=") + kSecret);
    return load(std::move(more));
  }

  Overrides key_file(const std::string& text, const std::string& algorithm = "ES256") const {
    return {"jwt.algorithm=" + algorithm, "jwt.public_key=" + folder_.write("keys", text).string()};
  }
  TokenSettings trusting(const std::string& text) const { return load(key_file(text)); }

  static std::string signed_by(const std::string& file, const std::string& key_id = "") {
    return *mint_token(load({"jwt.algorithm=ES256", "jwt.private_key=" + file}), {"ann"}, kNow, 1s,
                       key_id);
  }

  // "IDENTITY/NAME", or why it is refused.
  static std::string verdict(const TokenSettings& settings, const std::string& token) {
    if (const Status genuine = check_signature(settings, token); !genuine)
      return genuine.error().message;
    const Result<Bearer> bearer = read_claims(settings, token, kNow);
    return bearer ? bearer->identity + "/" + bearer->name : bearer.error().message;
  }

  ScratchFolder folder_;
};

constexpr const char* kP256 = "-algorithm EC -pkeyopt ec_paramgen_curve:P-256";

TEST_F(Tokens, ClaimsAreReadAsNakamaAndSupabaseWriteThem) {
  const std::string nakama = foreign(R"({"uid":"9f3c","usn":"Zoë","exp":1000060})");
  EXPECT_EQ(verdict(with_secret({"jwt.identity_claim=uid", "jwt.name_claim=usn"}), nakama),
            "9f3c/Zoë");
  EXPECT_THAT(verdict(with_secret(), nakama), HasSubstr("jwt.identity_claim"));
  const std::string nested = foreign(
      R"({"sub":42,"user_metadata":{"name":"Ann"},"https://a.example/n":"Bo","exp":1000000.5})");
  EXPECT_EQ(verdict(with_secret({"jwt.name_claim=user_metadata.name"}), nested), "42/Ann");
  EXPECT_EQ(verdict(with_secret({"jwt.name_claim=https://a.example/n"}), nested), "42/Bo");
}

TEST_F(Tokens, APathMayGoOnFromAClaimThatAUrlNames) {
  const std::string token =
      foreign(R"({"https://a":{},"https://a.example/jwt":{"id":"7","v1.2":{"n":"Bo"}},"exp":2e6})");
  EXPECT_EQ(verdict(with_secret({"jwt.identity_claim=https://a.example/jwt.id",
                                 "jwt.name_claim=https://a.example/jwt.v1.2.n"}),
                    token),
            "7/Bo");
}

TEST_F(Tokens, OneThatNamesAnAudienceNeedsTheServerToHaveIt) {
  for (const std::string audience : {R"("other")", R"(["other"])", "[]"}) {
    EXPECT_THAT(verdict(with_secret(), foreign(R"({"sub":"a","exp":2e6,"aud":)" + audience + "}")),
                HasSubstr("jwt.audience"));
  }
}

TEST_F(Tokens, EveryKeyOfAPemFileCountsOrIsRefused) {
  const KeyPair first;
  const KeyPair second;
  const std::string pem = first.public_pem();
  for (const std::string& start : {pem, pem.substr(0, pem.size() - 1), pem + "\xEF\xBB\xBF"}) {
    const TokenSettings both = trusting(start + second.public_pem());
    EXPECT_EQ(verdict(both, signed_by(first.private_file())), "ann/");
    EXPECT_EQ(verdict(both, signed_by(second.private_file(), "any")), "ann/");
  }
  EXPECT_THAT(verdict(trusting(pem), signed_by(second.private_file())), HasSubstr("is wrong"));
  EXPECT_THAT(refusal(key_file(pem + pem.substr(0, 60))), HasSubstr("damaged key: number 2"));
  std::string many;
  for (std::size_t count = 0; count <= kMaxKeysTried; ++count) many += pem;
  EXPECT_THAT(refusal(key_file(many)), HasSubstr("limit"));
}

TEST_F(Tokens, TheAuthorityInACertificateChainSignsNone) {
  const KeyPair authority;
  const KeyPair issuer;
  const TokenSettings chain =
      trusting(shell("openssl req -x509 -subj /CN=ca -out ca -key " + authority.private_file() +
                     " && openssl req -x509 -subj /CN=t -CA ca -CAkey " + authority.private_file() +
                     " -key " + issuer.private_file() + " && cat ca"));
  EXPECT_EQ(verdict(chain, signed_by(issuer.private_file())), "ann/");
  EXPECT_THAT(verdict(chain, signed_by(authority.private_file())), HasSubstr("is wrong"));
}

TEST_F(Tokens, AKeySetIsSearchedByKidAndItsOtherKeysAreSkipped) {
  const KeyPair old;
  const KeyPair fresh;
  const KeyPair rsa(KeyPair::Kind::kRsa);
  const std::string set =
      "\xEF\xBB\xBF{\"keys\":[7,{\"kty\":\"OKP\"},{\"kty\":\"EC\",\"crv\":\"P-256\",\"x\":\"é\"}," +
      old.jwk("old") + "," + fresh.jwk("new", R"("use":"sig","alg":"ES256",)") + "," +
      old.jwk("use", R"("use":"enc",)") + "," + old.jwk("alg", R"("alg":"ECDH-ES",)") + "," +
      old.jwk("ops", R"("key_ops":["deriveKey"],)") + "," + rsa.jwk("rsa") + "]}";
  const TokenSettings settings = trusting(set);
  EXPECT_EQ(verdict(settings, signed_by(old.private_file(), "old")), "ann/");
  EXPECT_EQ(verdict(settings, signed_by(fresh.private_file(), "new")), "ann/");
  EXPECT_EQ(verdict(settings, signed_by(fresh.private_file())), "ann/");
  EXPECT_THAT(verdict(settings, signed_by(fresh.private_file(), "old")), HasSubstr("is wrong"));
  for (const char* id : {"use", "alg", "ops", "rsa", "absent"}) {
    EXPECT_THAT(verdict(settings, signed_by(old.private_file(), id)), HasSubstr("(kid)")) << id;
  }
  EXPECT_EQ(verdict(load(key_file(set, "RS256")),
                    foreign(R"({"sub":"bo","exp":2e6})", R"({"alg":"RS256","kid":"rsa"})",
                            "-sign " + rsa.private_file())),
            "bo/");
  EXPECT_THAT(refusal(key_file(old.public_pem() + rsa.public_pem())), HasSubstr("key 2 of"));
  EXPECT_THAT(refusal(key_file(R"({"keys":[]})")), HasSubstr("no key that checks ES256"));
  EXPECT_THAT(refusal(key_file(R"({"keys":)" + std::string(500'000, '['))),
              HasSubstr("not a JSON Web Key Set"));
}

TEST_F(Tokens, AKeySetComesByHttpsOrFromThisMachine) {
  const auto verdict_on = [](const std::string& url) {
    return refusal({"jwt.algorithm=RS256", "jwt.public_key=" + url});
  };
  for (const char* url : {"https://a.test/jwks.json?x=1", "HTTP://localhost:1", "http://[::1]/k"}) {
    EXPECT_EQ(verdict_on(url), "accepted");
  }
  for (const char* url : {"http://a.test/", "http://127.0.0.1.a.test/", "http://127.0.0.1@a.test/",
                          "file:///keys", "https://a.test/a b"}) {
    EXPECT_THAT(verdict_on(url), HasSubstr("https://example.com")) << url;
  }
}

TEST(KeyRing, ARequestIsMetOnlyByAFetchThatBeginsAfterIt) {
  KeyRing ring({{"old"}});
  const auto now = std::chrono::steady_clock::now();
  ASSERT_TRUE(ring.begin_fetch(now, now, {}));
  const std::uint64_t wanted = ring.request_fetch();
  ring.end_fetch(std::nullopt);
  EXPECT_FALSE(ring.has_fetched(wanted));
  EXPECT_EQ(ring.find("old").size(), 1);
  ASSERT_TRUE(ring.begin_fetch(now, now + 1h, {}));
  ring.end_fetch(PublicKeys{{"new"}});
  EXPECT_TRUE(ring.has_fetched(wanted));
  EXPECT_TRUE(ring.find("old").empty());
}

TEST_F(Tokens, EachFaultOfTheClaimsIsNamed) {
  const TokenSettings settings = with_secret({"jwt.issuer=us", "jwt.audience=game"});
  const std::string ours = R"({"iss":"us","aud":"game",)";
  for (const auto& [claims, expected] : std::vector<std::pair<std::string, std::string>>{
           {ours + R"("sub":"a","exp":1000001,"nbf":1000030})", "a/"},
           {R"({"iss":"us","aud":["x","game"],"sub":"a","exp":2e6})", "a/"},
           {ours + R"("sub":"a","exp":1000000})", "expired"},
           {ours + R"("sub":"a"})", "no expiry"},
           {ours + R"("sub":"a","exp":"2000000"})", "no expiry"},
           {ours + R"("sub":"a","exp":2e6,"nbf":1.5e6})", "not valid yet"},
           {ours + R"("sub":["a"],"exp":2e6})", "no claim"},
           {ours + R"("sub":"a\nb","exp":2e6})", "plain text"},
           {ours + R"("sub":"guest:00","exp":2e6})", "not start with guest:"},
           {R"({"aud":"game","sub":"a","exp":2e6})", "jwt.issuer"},
           {R"({"iss":"us","aud":"games","sub":"a","exp":2e6})", "jwt.audience"},
           {R"({"iss":"us","sub":"a","exp":2e6})", "jwt.audience"},
           {"[[[", "no expiry"}}) {
    EXPECT_THAT(verdict(settings, foreign(claims)), HasSubstr(expected)) << claims;
  }
}

TEST_F(Tokens, TheAlgorithmIsTheConfigsWhateverTheTokenSays) {
  make_keys("rsa", "-algorithm RSA");
  const TokenSettings rsa = load({"jwt.algorithm=RS256", "jwt.public_key=" + path("rsa.pub")});
  const std::string claims = R"({"sub":"ann","exp":2e6})";
  EXPECT_EQ(verdict(rsa, foreign(claims, R"({"alg":"RS256","kid":"k"})", "-sign rsa")), "ann/");
  EXPECT_EQ(
      verdict(rsa, *mint_token(load({"jwt.algorithm=rs256", "jwt.private_key=" + path("rsa")}),
                               {"bo"}, kNow, 1s)),
      "bo/");
  EXPECT_THAT(verdict(rsa, foreign(claims)), HasSubstr("not signed with RS256"));
  EXPECT_THAT(verdict(rsa, foreign(claims, R"({"alg":"RS256"})")), HasSubstr("signature is wrong"));
  for (const char* header : {R"({"alg":"none"})", R"({"alg":"HS512"})", R"({"alg":7})", "{}"}) {
    EXPECT_THAT(verdict(with_secret(), foreign(claims, header)),
                HasSubstr("not signed with HS256"));
  }
  EXPECT_THAT(refusal({"jwt.algorithm=ES256", "jwt.public_key=" + path("rsa.pub")}),
              HasSubstr("P-256"));
}

TEST_F(Tokens, AMintedOneIsGoodUntilAnyLetterIsChangedOrCut) {
  make_keys("ec", kP256);
  for (const TokenSettings& settings :
       {with_secret({"jwt.audience=game"}),
        load({"jwt.algorithm=ES256", "jwt.private_key=" + path("ec")})}) {
    const std::string token = *mint_token(settings, {"ann", "Ann"}, kNow, 1s);
    EXPECT_EQ(verdict(settings, token), "ann/Ann");
    for (std::size_t place = 0; place < token.size(); place += 3) {
      for (const char letter : {token[place] < 'a' ? 'w' : 'A', '.', '\xff'}) {
        std::string changed = token;
        changed[place] = letter;
        // The last letter has bits that count for nothing.
        if (changed != token && place + 1 < token.size()) {
          EXPECT_FALSE(check_signature(settings, changed)) << changed;
        }
      }
      EXPECT_FALSE(check_signature(settings, token.substr(0, place)));
    }
    EXPECT_THAT(verdict(settings, token + std::string(kMaxTokenBytes, 'A')), HasSubstr("limit"));
  }
}

TEST_F(Tokens, KeysThatCannotWorkStopStartUpAndAreNeverShown) {
  make_keys("a", kP256);
  make_keys("b", kP256);
  shell("openssl pkey -in a -aes128 -passout pass:word -out locked");
  const std::string es = "jwt.algorithm=ES256";
  EXPECT_THAT(refusal({"jwt.secret=hunter2"}),
              AllOf(HasSubstr("32 bytes"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(refusal({es}), HasSubstr("needs jwt.public_key"));
  EXPECT_THAT(refusal({"jwt.public_key=" + path("a.pub")}), HasSubstr("jwt.algorithm"));
  EXPECT_THAT(refusal({"jwt.algorithm=RS256", "jwt.public_key=" + path("a.pub")}),
              HasSubstr("RSA key"));
  EXPECT_THAT(refusal({es, "jwt.public_key=" + path("a.pub"), "jwt.private_key=" + path("b")}),
              HasSubstr("not a pair"));
  EXPECT_THAT(refusal({es, "jwt.private_key=" + path("locked")}), HasSubstr("passphrase"));
  EXPECT_THAT(refusal({es, "jwt.private_key=" + contents_of(path("a"))}),
              AllOf(HasSubstr("name a file"), Not(HasSubstr("BEGIN"))));
  EXPECT_FALSE(mint_token(load({es, "jwt.public_key=" + path("a.pub")}), {"ann"}, kNow, 1s));
}

TEST_F(Tokens, FilesAreReadAsPeopleSaveThem) {
  make_keys("ec", kP256);
  shell("openssl req -x509 -key ec -subj /CN=t | sed 's/$/\\r/' >certificate");
  EXPECT_EQ(verdict(trusting(contents_of(path("certificate"))), signed_by(path("ec"))), "ann/");
  folder_.write("secret", std::string("\xEF\xBB\xBF") + kSecret + "\r\n");
  EXPECT_EQ(load({"jwt.secret_file=" + path("secret")}).secret, kSecret);
}

}  // namespace
}  // namespace cindertide
