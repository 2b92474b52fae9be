package opensearch

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/spec/testenv/mock"
)

// New sends nothing, so no address here is ever contacted.
func TestNewRefusesWhatCouldLeak(t *testing.T) {
	const local = "http://127.0.0.1"
	for _, c := range []struct {
		want   string
		config Config
	}{
		{"no credentials", Config{URL: "http://ann:s3cret@127.0.0.1"}},
		{"no credentials", Config{URL: "ann:s3cret/%zz@127.0.0.1"}},
		{"no credentials", Config{URL: local + "?token=s3cret"}},
		{"must look like", Config{URL: ""}},
		{"must look like", Config{URL: "localhost:9200"}},
		{"must look like", Config{URL: "ftp://127.0.0.1"}},
		{"must look like", Config{URL: "http://127.0.0.1:s3cret"}},
		{"set both", Config{URL: local, Credentials: Credentials{Password: "s3cret"}}},
		{"not both", Config{URL: local, Credentials: Credentials{Username: "ann", Password: "s3cret", Token: "s3cret"}}},
		{"unencrypted", Config{URL: "http://search.invalid", Credentials: Credentials{Token: "s3cret"}}},
		{"no PEM", Config{URL: local, Authority: []byte("s3cret")}},
	} {
		_, err := New(c.config)
		mock.WantError(t, err, c.want)
		if err != nil && strings.Contains(err.Error(), "s3cret") {
			t.Errorf("the error holds the secret: %v", err)
		}
	}
	token := Credentials{Token: "t"}
	for _, config := range []Config{
		{URL: "http://localhost", Credentials: token}, {URL: "http://[::1]", Credentials: token},
		{URL: "https://search.invalid", Credentials: token}, {URL: "http://search.invalid"},
	} {
		if _, err := New(config); err != nil {
			t.Errorf("%s: %v", config.URL, err)
		}
	}
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	for header, credentials := range map[string]Credentials{
		"Basic a2ltOmtpbS1zM2NyZXQ=":     {Username: "kim", Password: "kim-s3cret"},
		"Basic czNjcmV0LWtpbTpzM2NyZXQ=": {Username: "s3cret-kim", Password: "s3cret"},
		"Bearer t0ken":                   {Token: "t0ken"},
	} {
		echo := header + " " + credentials.Username + " " + credentials.Password
		for _, reply := range []http.HandlerFunc{
			mock.Status(http.StatusUnauthorized, echo),
			mock.OK(echo),
			responses(`{"status":403,"error":{"type":"security_exception","reason":"` + echo + `"}}`),
		} {
			m := newMock(t, Config{Credentials: credentials}, reply)
			_, err := m.run(t.Context(), "docs", DefaultTemplate, "q")
			mock.WantError(t, err, "[hidden]")
			for _, secret := range []string{"kim", "s3cret", "t0ken", "a2lt"} {
				if strings.Contains(err.Error(), secret) {
					t.Errorf("the error holds %s: %v", secret, err)
				}
			}
			if got := m.Requests()[0].Header.Get("Authorization"); got != header {
				t.Errorf("sent %q, want %q", got, header)
			}
		}
	}
}

func TestARefusalSaysWhatTheAccountLacks(t *testing.T) {
	for want, reply := range map[string]http.HandlerFunc{
		"HTTP 401 Unauthorized\nCheck OPENSEARCH_USERNAME": mock.Status(http.StatusUnauthorized, ""),
		"among the role's cluster permissions": mock.Status(http.StatusForbidden,
			`{"error":{"type":"security_exception","reason":"no permissions for [indices:data/read/msearch]"}}`),
	} {
		_, err := newMock(t, Config{}, reply).run(t.Context(), "docs", DefaultTemplate, "q")
		mock.WantError(t, err, want)
	}
}

func TestTheEnvironmentGivesCredentialsAndTrust(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		_, _ = io.WriteString(w, `"`+user+":"+password+`"`)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	t.Setenv("OPENSEARCH_USERNAME", "3")
	t.Setenv("OPENSEARCH_PASSWORD", "10")
	t.Setenv("OPENSEARCH_TOKEN", "")
	t.Setenv("OPENSEARCH_CACERT", authority)
	_, err := FromEnvironment(server.URL)
	mock.WantError(t, err, "OPENSEARCH_CACERT")

	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	get := Request{Method: http.MethodGet}
	if got := mock.Must(Call[string](t.Context(), mock.Must(New(mock.Must(FromEnvironment(server.URL)))), get)); got != "3:10" {
		t.Errorf("the server saw the credentials %q", got)
	}
	_, err = Call[string](t.Context(), mock.Must(New(Config{URL: server.URL})), get)
	if mock.WantError(t, err, "certificate"); !NeverPerformed(err) {
		t.Error("a request to an untrusted server may have been performed")
	}
}
