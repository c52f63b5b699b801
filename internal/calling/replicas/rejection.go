package replicas

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"

	"google.golang.org/grpc/status"
)

// IsRejected reports whether err says that the TLS handshake fails with every replica, which no retry can cure.
func IsRejected(err error) bool { return hasCause[rejectedError](err) }

// A rejectedError marks the error of a call for which the TLS handshake failed with every replica.
type rejectedError struct{ error }

func (e rejectedError) Unwrap() error { return e.error }

func (e rejectedError) GRPCStatus() *status.Status { return status.Convert(e.error) }

// isHandshakeFailure reports whether a connection failed because one end refused the other in TLS.
func isHandshakeFailure(err error) bool {
	// Package tls reports an alert as one of these two operations, and does not export the alert's type.
	operation, isOperation := errors.AsType[*net.OpError](err)
	isAlert := isOperation && (operation.Op == "remote error" || operation.Op == "local error")

	// A caller's own verifier returns the errors of package x509 unwrapped.
	isBadCertificate := hasCause[*tls.CertificateVerificationError](err) ||
		hasCause[x509.UnknownAuthorityError](err) ||
		hasCause[x509.CertificateInvalidError](err) ||
		hasCause[x509.HostnameError](err)

	isNotTLS := hasCause[tls.RecordHeaderError](err)
	return isAlert || isBadCertificate || isNotTLS
}

func hasCause[Cause error](err error) bool {
	_, found := errors.AsType[Cause](err)
	return found
}
