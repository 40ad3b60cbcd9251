// Package sshsig makes and checks the SSH signatures of ssh-keygen -Y.
//
// Signing is left to OpenSSH, which knows passphrases, agents and hardware keys. Checking is done
// here, because every gate does it and CI may not have OpenSSH.
package sshsig

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	"golang.org/x/crypto/ssh"
)

// Namespace keeps a signature made for something else, such as a commit, from counting as an approval.
const Namespace = "specgate"

const magic = "SSHSIG"

// envelope is the signature format of OpenSSH's PROTOCOL.sshsig.
type envelope struct {
	Magic     [6]byte
	Version   uint32
	PublicKey []byte
	Namespace string
	Reserved  string
	Hash      string
	Signature []byte
}

// Verify checks that signature covers message and was made by a key that allowedSigners gives principal now.
func Verify(allowedSigners []byte, principal, signature string, message []byte) error {
	key, err := signedBy(signature, message)
	if err != nil {
		return err
	}
	return parseSigners(allowedSigners).allow(key, principal, time.Now())
}

// signedBy returns the key that made signature, once it is shown to cover message.
func signedBy(signature string, message []byte) (ssh.PublicKey, error) {
	var env envelope
	var sig ssh.Signature
	block, _ := pem.Decode([]byte(signature))
	if block == nil || block.Type != "SSH SIGNATURE" || ssh.Unmarshal(block.Bytes, &env) != nil ||
		string(env.Magic[:]) != magic || env.Version != 1 || ssh.Unmarshal(env.Signature, &sig) != nil {
		return nil, errors.New("the signature is not an SSH signature")
	}
	if env.Namespace != Namespace {
		return nil, fmt.Errorf("the signature was made for %q, not for %s", env.Namespace, Namespace)
	}
	key, err := ssh.ParsePublicKey(env.PublicKey)
	if err != nil {
		return nil, fmt.Errorf("the signature's key cannot be read: %w", err)
	}
	if sig.Format == ssh.KeyAlgoRSA {
		return nil, errors.New("the signature uses SHA-1")
	}
	digest, err := hash(env.Hash, message)
	if err != nil {
		return nil, err
	}
	signed := ssh.Marshal(struct {
		Magic                     [6]byte
		Namespace, Reserved, Hash string
		Digest                    []byte
	}{env.Magic, env.Namespace, "", env.Hash, digest})
	if key.Verify(signed, &sig) != nil {
		return nil, errors.New("the signature does not match what it should cover")
	}
	return key, nil
}

func hash(algorithm string, message []byte) ([]byte, error) {
	switch algorithm {
	case "sha256":
		sum := sha256.Sum256(message)
		return sum[:], nil
	case "sha512":
		sum := sha512.Sum512(message)
		return sum[:], nil
	}
	return nil, fmt.Errorf("the signature uses the unknown hash %q", algorithm)
}
