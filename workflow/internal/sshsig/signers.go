package sshsig

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// signer is one line of allowed_signers.
type signer struct {
	principals, namespaces string
	key                    ssh.PublicKey
	authority              bool
	after, before          time.Time
}

type signers struct {
	lines []signer
	// fault is the first line that could not be read. Such a line allows nobody, and spoils no other.
	fault error
}

func parseSigners(src []byte) signers {
	var all signers
	for i, line := range strings.Split(strings.TrimPrefix(string(src), "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if s, err := parseSigner(line); err == nil {
			all.lines = append(all.lines, s)
		} else if all.fault == nil {
			all.fault = fmt.Errorf("line %d of allowed_signers %w", i+1, err)
		}
	}
	return all
}

func parseSigner(line string) (signer, error) {
	end := max(strings.IndexAny(line, " \t"), 0)
	if line[0] == '"' {
		end = strings.IndexByte(line[1:], '"') + 2
	}
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line[min(end, len(line)):]))
	if err != nil {
		return signer{}, errors.New("is not a principal followed by a public key")
	}
	s := signer{principals: strings.Trim(line[:end], `"`), namespaces: "*", key: key}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		switch value = strings.Trim(value, `"`); strings.ToLower(name) {
		case "cert-authority":
			s.authority = true
		case "namespaces":
			s.namespaces = value
		case "valid-after":
			s.after, err = parseTime(value)
		case "valid-before":
			s.before, err = parseTime(value)
		default:
			err = errors.New("unknown option")
		}
		if err != nil {
			return signer{}, fmt.Errorf("has the bad option %q", option)
		}
	}
	return s, nil
}

func parseTime(value string) (time.Time, error) {
	const layout = "20060102150405"
	zone := time.Local
	value, utc := strings.CutSuffix(strings.ToUpper(value), "Z")
	if utc {
		zone = time.UTC
	}
	if !slices.Contains([]int{8, 12, 14}, len(value)) {
		return time.Time{}, errors.New("not a date")
	}
	return time.ParseInLocation(layout[:len(value)], value, zone)
}

// allow says why key may not sign as principal, or returns nil.
func (all signers) allow(key ssh.PublicKey, principal string, now time.Time) error {
	err := all.unlisted(key)
	for _, s := range all.lines {
		if !s.lists(key) {
			continue
		}
		if err = s.allow(key, principal, now); err == nil {
			return nil
		}
	}
	return err
}

func (all signers) unlisted(key ssh.PublicKey) error {
	err := fmt.Errorf("the key %s is not in allowed_signers", ssh.FingerprintSHA256(key))
	if all.fault != nil {
		return fmt.Errorf("%w (%w)", err, all.fault)
	}
	return err
}

func (s signer) lists(key ssh.PublicKey) bool {
	if s.authority {
		cert, ok := key.(*ssh.Certificate)
		if !ok {
			return false
		}
		key = cert.SignatureKey
	}
	return bytes.Equal(s.key.Marshal(), key.Marshal())
}

func (s signer) allow(key ssh.PublicKey, principal string, now time.Time) error {
	switch {
	case principal == "" || !matchList(s.principals, principal):
		return fmt.Errorf("allowed_signers does not give this key to %q", principal)
	case !matchList(s.namespaces, Namespace):
		return fmt.Errorf("allowed_signers does not allow the key of %q in the namespace %s", principal, Namespace)
	case now.Before(s.after):
		return fmt.Errorf("the key of %q is not valid until %s", principal, s.after.Format(time.DateOnly))
	case !s.before.IsZero() && now.After(s.before):
		return fmt.Errorf("the key of %q expired on %s", principal, s.before.Format(time.DateOnly))
	}
	if cert, ok := key.(*ssh.Certificate); ok && s.authority {
		if cert.CertType != ssh.UserCert || !slices.Contains(cert.ValidPrincipals, principal) {
			return fmt.Errorf("the certificate was not issued to the user %q", principal)
		}
		checker := ssh.CertChecker{Clock: func() time.Time { return now }}
		return checker.CheckCert(principal, cert)
	}
	return nil
}

// matchList matches an OpenSSH pattern list: commas, * and ?, and ! to exclude.
func matchList(list, s string) bool {
	// path.Match is the same but for its brackets, escapes and slashes.
	literal := strings.NewReplacer("[", `\[`, `\`, `\\`, "/", "\x00")
	matched := false
	for pattern := range strings.SplitSeq(list, ",") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if ok, _ := path.Match(literal.Replace(pattern), strings.ReplaceAll(s, "/", "\x00")); ok {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

// principalOf names the holder of key. A pattern names nobody, so there the key's comment has to.
func (all signers) principalOf(key ssh.PublicKey, comment string, now time.Time) (string, error) {
	var names []string
	if cert, ok := key.(*ssh.Certificate); ok {
		names = slices.Clone(cert.ValidPrincipals)
	}
	for _, s := range all.lines {
		if s.lists(key) {
			names = append(names, strings.Split(s.principals, ",")...)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, "*?!") })
	names = append(names, comment)
	for _, name := range names {
		if all.allow(key, name, now) == nil {
			return name, nil
		}
	}
	return "", all.allow(key, names[0], now)
}
