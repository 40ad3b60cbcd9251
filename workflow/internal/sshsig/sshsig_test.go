//go:build unix

package sshsig

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const reviewer = "reviewer@example.com"

var message = []byte("approve item-1\n")

func keygen(t testing.TB, args ...string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("OpenSSH is not installed")
	}
	return openSSH(t.Context(), message, "ssh-keygen", args...)
}

// newKey returns the path of a private key and its public line.
func newKey(t testing.TB, args ...string) (path, public string) {
	t.Helper()
	t.Setenv("SSH_AUTH_SOCK", "")
	path = filepath.Join(t.TempDir(), "key")
	if _, err := keygen(t, append([]string{"-q", "-t", "ed25519", "-N", "", "-C", reviewer, "-f", path}, args...)...); err != nil {
		t.Fatal(err)
	}
	line, err := os.ReadFile(path + ".pub")
	if err != nil {
		t.Fatal(err)
	}
	return path, string(line)
}

func sign(t testing.TB, key, allowed string) string {
	t.Helper()
	signature, principal, err := Sign(t.Context(), key, []byte(allowed), message)
	if err != nil || principal != reviewer {
		t.Fatalf("Sign gave %q, %v", principal, err)
	}
	return signature
}

func TestEachKeyTypeSignsOnlyItsMessage(t *testing.T) {
	for _, args := range [][]string{{}, {"-t", "ecdsa"}, {"-t", "rsa", "-b", "2048"}} {
		key, public := newKey(t, args...)
		allowed := reviewer + " " + public
		signature := sign(t, key, allowed)
		if err := Verify([]byte(allowed), reviewer, signature, message); err != nil {
			t.Errorf("%v: %v", args, err)
		}
		if Verify([]byte(allowed), reviewer, signature, []byte("approve item-2\n")) == nil {
			t.Errorf("%v: the signature was replayed", args)
		}
	}
}

func TestVerifyAgreesWithSSHKeygen(t *testing.T) {
	key, public := newKey(t)
	_, other := newKey(t)
	signature := sign(t, key, "*@example.com "+public)
	for allowed, want := range map[string]bool{
		"# team\n\nlead," + reviewer + " " + public:      true,
		"broken line\n\"" + reviewer + "\" " + public:    true,
		`*@example.com namespaces="git,spec*" ` + public: true,
		reviewer + ` valid-after="20200101Z" ` + public:  true,
		reviewer + " " + other + "lead " + public:        false,
		"*,!reviewer@* " + public:                        false,
		reviewer + ` namespaces="git" ` + public:         false,
		reviewer + ` valid-before="20200101" ` + public:  false,
		reviewer + ` valid-after="29990101" ` + public:   false,
		reviewer + ` valid-before="soon" ` + public:      false,
		reviewer + " cert-authority " + public:           false,
		reviewer + " no-such-option " + public:           false,
		public:                                           false, "\"": false, "": false,
	} {
		if err := Verify([]byte(allowed), reviewer, signature, message); (err == nil) != want {
			t.Errorf("Verify with %q: %v", allowed, err)
		}
		for name, text := range map[string]string{".allowed": allowed, ".sig": signature} {
			if err := os.WriteFile(key+name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := keygen(t, "-Y", "verify", "-n", "specgate", "-I", reviewer, "-f", key+".allowed", "-s", key+".sig"); (err == nil) != want {
			t.Errorf("ssh-keygen with %q: %v", allowed, err)
		}
	}
}

func TestOtherSignaturesAreRefused(t *testing.T) {
	key, public := newKey(t)
	commit, err := keygen(t, "-Y", "sign", "-n", "git", "-f", key)
	if err != nil {
		t.Fatal(err)
	}
	for signature, want := range map[string]string{commit: `made for "git"`, "": "not an SSH signature", commit[:90] + commit[94:]: "signature"} {
		if err := Verify([]byte(reviewer+" "+public), reviewer, signature, message); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, _, err := Sign(t.Context(), key, []byte(public), message); err == nil || !strings.Contains(err.Error(), "line 1 of allowed_signers") {
		t.Errorf("a line with no principal gave %v", err)
	}
}

func TestACertificateCountsForItsOwnPrincipal(t *testing.T) {
	authority, public := newKey(t)
	key, _ := newKey(t)
	if _, err := keygen(t, "-s", authority, "-I", "id", "-n", reviewer, key+".pub"); err != nil {
		t.Fatal(err)
	}
	allowed := "*@example.com cert-authority " + public
	signature := sign(t, key+"-cert.pub", allowed)
	if err := Verify([]byte(allowed), reviewer, signature, message); err != nil {
		t.Error(err)
	}
	if Verify([]byte(allowed), "security@example.com", signature, message) == nil {
		t.Error("the certificate signed for someone else")
	}
}

func TestTheAgentsAllowedKeyIsChosen(t *testing.T) {
	stranger, _ := newKey(t)
	key, public := newKey(t)
	t.Chdir(t.TempDir()) // a socket's path must be short
	agent := exec.CommandContext(t.Context(), "ssh-agent", "-D", "-a", "socket")
	ready, err := agent.StdoutPipe()
	if err != nil || agent.Start() != nil {
		t.Skip("ssh-agent does not start")
	}
	t.Cleanup(func() { _ = agent.Wait() })
	bufio.NewScanner(ready).Scan()
	t.Setenv("SSH_AUTH_SOCK", "socket")
	if _, err := openSSH(t.Context(), nil, "ssh-add", stranger, key); err != nil {
		t.Fatal(err)
	}
	allowed := reviewer + " " + public
	if err := Verify([]byte(allowed), reviewer, sign(t, "", allowed), message); err != nil {
		t.Error(err)
	}
	if _, _, err := Sign(t.Context(), "", nil, message); err == nil || !strings.Contains(err.Error(), "holds no allowed key") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkVerify(b *testing.B) {
	key, public := newKey(b)
	allowed := reviewer + " " + public
	signature := sign(b, key, allowed)
	for b.Loop() {
		if err := Verify([]byte(allowed), reviewer, signature, message); err != nil {
			b.Fatal(err)
		}
	}
}
