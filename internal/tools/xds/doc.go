// Package xds tests the client against a service mesh's control plane, on loopback.
//
// It has no code but its tests. It is a module of its own so that those who use
// Knightly neither link nor download gRPC's xds package and Envoy's API.
package xds
