// Openapi finishes the description of JSON over HTTP that protoc-gen-openapiv2 begins.
//
//	openapi VERSION2.json VERSION3.json
//
// It corrects the first file in place, and writes the second from it. It knows no RPC or message by
// name, so a new one is described without a change here.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: openapi VERSION2.json VERSION3.json")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("openapi: ", err)
	}
}

func run(version2Path, version3Path string) error {
	version2, err := read(version2Path)
	if err != nil {
		return err
	}
	if version2.Security != nil {
		return fmt.Errorf("%s is already corrected: run make generate, which writes it afresh", version2Path)
	}
	correct(version2)
	if err := write(version2Path, version2); err != nil {
		return err
	}
	version3, err := toVersion3(version2)
	if err != nil {
		return fmt.Errorf("making version 3: %w", err)
	}
	return write(version3Path, version3)
}

// read refuses a key that document lacks, since it would otherwise vanish from both descriptions.
func read(path string) (*document, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var d document
	if err := decoder.Decode(&d); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return &d, nil
}

// write gives the same bytes for the same description, because encoding/json sorts the keys of maps.
func write(path string, description any) error {
	text, err := json.MarshalIndent(description, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
