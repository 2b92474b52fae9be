package workbench

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The limits on a request, in bytes.
const (
	MaxHeader = 32 << 10
	maxBody   = 64 << 10
)

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Guard decides who may reach the workbench.
type Guard struct {
	// Token opens every page, and AssessorToken the desk alone. Both are empty only where no other
	// machine can connect.
	Token, AssessorToken string

	isShared bool
	hosts    []string
}

// NewGuard returns the guard for a store's server, which is bound to the address and may also be
// called by the given host names. If other machines can reach it and no token is given, it draws one.
func NewGuard(bound netip.Addr, hosts []string, token, storePath string) (*Guard, error) {
	g := &Guard{Token: token, isShared: !bound.IsLoopback() || len(hosts) > 0, hosts: hosts}
	switch {
	case token != "" && !regexp.MustCompile(`^[\w.~-]{16,256}$`).MatchString(token):
		return nil, errors.New("a token is 16 to 256 letters, digits, dots, dashes, tildes or underscores")
	case token != "":
		g.AssessorToken = deriveToken(token, "assessor")
	case g.isShared:
		key, err := userKey()
		if err != nil {
			return nil, fmt.Errorf("set it, since no key for the assessors' token can be kept: %w", err)
		}
		g.Token, g.AssessorToken = rand.Text(), deriveToken(key, storePath)
	}
	return g, nil
}

func deriveToken(key, purpose string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(purpose))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// userKey lets the assessors' token outlive a server. It is not kept with the store, which people pass on.
func userKey() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "rankspec", "workbench.key")
	if key, err := os.ReadFile(file); len(key) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return string(key), err
	}
	key := rand.Text()
	return key, cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(key), 0o600))
}

// Protect puts the guard in front of a handler.
func (g *Guard) Protect(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(next, maxBody))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		// A full referrer would tell the desk which rankers the page before it showed.
		header.Set("Referrer-Policy", "strict-origin")
		switch given := r.URL.Query().Get("token"); {
		case !g.knowsHost(r.Host):
			http.Error(w, "This workbench does not answer to that host name. To allow it, start with --allow-host NAME.", http.StatusMisdirectedRequest)
		case sameToken(given, g.Token), sameToken(given, g.AssessorToken):
			admit(w, r, given)
		case g.Token == "", carries(r, g.Token):
			next.ServeHTTP(w, g.asAddressed(r.WithContext(context.WithValue(r.Context(), assessorTokenKey{}, g.AssessorToken))))
		case carries(r, g.AssessorToken) && isForAssessors(r.URL.Path):
			next.ServeHTTP(w, g.asAddressed(r))
		case carries(r, g.AssessorToken):
			http.Error(w, "An assessor's token opens only the desk. Open the link that you were given.", http.StatusForbidden)
		default:
			header.Set("WWW-Authenticate", "Bearer")
			http.Error(w, "This workbench needs a token. Open the whole link that you were given, or the one that it printed.", http.StatusUnauthorized)
		}
	})
}

type assessorTokenKey struct{}

// assessorToken returns the token that the maker of a request may hand out, if there is one.
func assessorToken(ctx context.Context) string {
	token, _ := ctx.Value(assessorTokenKey{}).(string)
	return token
}

func isForAssessors(address string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(address, "/"), "/")
	return address == path.Clean(address) && (first == "desk" || first == "static")
}

// knowsHost stops DNS rebinding, where a foreign site points its own name at this server.
// An IP address cannot be rebound.
func (g *Guard) knowsHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	if addr, err := netip.ParseAddr(host); err == nil {
		return g.isShared || addr.IsLoopback()
	}
	return strings.EqualFold(host, "localhost") || g.allows(hostPort)
}

func (g *Guard) allows(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	return slices.ContainsFunc(g.hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

// asAddressed puts back an allowed host name that a proxy replaced with the server's own address.
// Over plain HTTP, a browser's write would otherwise look cross-origin.
func (g *Guard) asAddressed(r *http.Request) *http.Request {
	origin, err := url.Parse(r.Header.Get("Origin"))
	if err != nil || !g.allows(origin.Host) || g.allows(r.Host) {
		return r
	}
	r = r.Clone(r.Context())
	r.Host = origin.Host
	return r
}

func sameToken(given, token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
}

// cookieName keeps apart the tokens of several workbenches on one host, whose ports share cookies.
func cookieName(token string) string { return "rankspec-token-" + deriveToken(token, "cookie")[:16] }

func carries(r *http.Request, token string) bool {
	if cookie, err := r.Cookie(cookieName(token)); err == nil && sameToken(cookie.Value, token) {
		return true
	}
	bearer, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return ok && sameToken(bearer, token)
}

// admit moves the token from the address bar to a cookie, and keeps the rest of the address.
func admit(w http.ResponseWriter, r *http.Request, token string) {
	http.SetCookie(w, &http.Cookie{Name: cookieName(token), Value: token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	query := r.URL.Query()
	query.Del("token")
	_, page := path.Split(r.URL.Path)
	redirect(w, (&url.URL{Path: "./" + page, RawQuery: query.Encode()}).String())
}

// redirect leaves the address relative, like every link, so that a proxy can serve the workbench under any path.
func redirect(w http.ResponseWriter, address string) {
	w.Header().Set("Location", address)
	w.WriteHeader(http.StatusSeeOther)
}
