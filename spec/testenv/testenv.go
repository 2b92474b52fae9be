// Package testenv finds what some tests need from outside the checkout: public data, peers and
// a browser. When one is absent the test skips with a message, or fails if CI is set.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
)

// T is the part of testing.TB that GinkgoT also has.
type T interface {
	Helper()
	Skipf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Root returns the top of the checkout.
func Root() string { return root }

// root is found as the test starts, in its package's folder. A source path would not survive -trimpath.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "spec", "testenv")); err == nil {
			break
		}
	}
	return dir
}()

// Missing ends a test that cannot run without the named thing.
func Missing(t T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Data returns the path of a public data file, such as "dl19/qrels.txt".
func Data(t T, name string) string {
	t.Helper()
	return existing(t, filepath.Join(Root(), "..", "shared", "data", name), "the public data in ../shared/data")
}

// Peer returns a path, such as "bin/trec_eval", in the environment that .ci/install makes.
func Peer(t T, name string) string {
	t.Helper()
	home, _ := os.UserHomeDir()
	peers := cmp.Or(os.Getenv("RANKSPEC_PEERS"), filepath.Join(home, ".cache", "rankspec", "peers"))
	return existing(t, filepath.Join(peers, name), name+", which .ci/install provides")
}

// Program returns the path of a program on PATH.
func Program(t T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// Env returns an environment variable that names a running service.
func Env(t T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		Missing(t, "$"+name)
	}
	return value
}

func existing(t T, path, what string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		Missing(t, what)
	}
	return path
}
