package sshsig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// Sign signs message and names the principal that allowedSigners gives the key. key is the path of a
// private key, or of a public key that the agent holds; empty means the agent's first allowed key.
func Sign(ctx context.Context, key string, allowedSigners, message []byte) (signature, principal string, err error) {
	all := parseSigners(allowedSigners)
	if key == "" {
		dir, err := os.MkdirTemp("", "specgate-key-")
		if err != nil {
			return "", "", err
		}
		defer os.RemoveAll(dir)
		key = filepath.Join(dir, "agent.pub")
		if err := chooseAgentKey(ctx, all, key); err != nil {
			return "", "", err
		}
	}
	signature, err = openSSH(ctx, message, "ssh-keygen", "-q", "-Y", "sign", "-n", Namespace, "-f", key)
	if err != nil {
		return "", "", err
	}
	public, err := signedBy(signature, message)
	if err != nil {
		return "", "", err
	}
	if principal, err = all.principalOf(public, comment(key), time.Now()); err != nil {
		return "", "", err
	}
	return signature, principal, nil
}

// chooseAgentKey writes the public half of the agent's first allowed key to file.
func chooseAgentKey(ctx context.Context, all signers, file string) error {
	held, err := openSSH(ctx, nil, "ssh-add", "-L")
	if err != nil {
		return fmt.Errorf("no key was named, and ssh-agent offers none: %w", err)
	}
	var refusals []string
	for line := range strings.Lines(held) {
		key, comment, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			continue
		}
		if _, err = all.principalOf(key, comment, time.Now()); err == nil {
			return os.WriteFile(file, []byte(line), 0o600)
		}
		refusals = append(refusals, err.Error())
	}
	return errors.New("ssh-agent holds no allowed key: " + strings.Join(refusals, "; "))
}

func comment(key string) string {
	line, _ := os.ReadFile(strings.TrimSuffix(key, ".pub") + ".pub") // a private key may come alone
	_, text, _, _, _ := ssh.ParseAuthorizedKey(line)
	return text
}

// openSSH runs a tool in this process's session, where it can ask for a passphrase on the terminal.
func openSSH(ctx context.Context, stdin []byte, tool string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("signing needs OpenSSH 8.1 or later: %w", err)
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		said := strings.ReplaceAll(stderr.String()+stdout.String(), "@@", "")
		return "", fmt.Errorf("%s: %s (%w)", tool, strings.Join(strings.Fields(said), " "), err)
	}
	return stdout.String(), nil
}
