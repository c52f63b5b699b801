// Package e2e tests and measures the real programs, as processes on loopback.
package e2e
