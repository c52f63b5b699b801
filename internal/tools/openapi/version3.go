package main

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
)

// toVersion3 converts a corrected document, which it changes, and adds what version 2 cannot say.
func toVersion3(d *document) (*openapi3.T, error) {
	for _, definition := range d.Definitions {
		wrapReferences(definition)
	}
	text, err := json.Marshal(d)
	if err != nil {
		return nil, err
	}
	var version2 openapi2.T
	if err := json.Unmarshal(text, &version2); err != nil {
		return nil, err
	}
	version3, err := openapi2conv.ToV3(&version2)
	if err != nil {
		return nil, err
	}

	version3.Components.SecuritySchemes[bearerScheme].Value = &openapi3.SecurityScheme{
		Type: "http", Scheme: "bearer", Description: "A token, if the server has a token file.",
	}
	for name, path := range d.Paths {
		converted := version3.Paths.Value(name).Post
		allowNumbers(converted.RequestBody.Value.Content[jsonType].Schema.Value, map[*openapi3.Schema]bool{})
		separateMediaTypes(path.Post, converted)
	}
	return version3, version3.Validate(context.Background())
}

// wrapReferences keeps the comments of a message's fields, since version 3 allows nothing beside a reference.
func wrapReferences(message *schema) {
	for _, field := range message.Properties {
		if field.Ref != "" && field.Title+field.Description != "" {
			field.AllOf, field.Ref = []*schema{{Ref: field.Ref}}, ""
		}
	}
}

// allowNumbers lets each 64-bit number within a request be a JSON number as well as a string.
// Messages that only responses use keep their plain strings, so that a reader has one case to handle.
func allowNumbers(s *openapi3.Schema, seen map[*openapi3.Schema]bool) {
	if seen[s] {
		return
	}
	seen[s] = true
	if s.Type.Is(openapi3.TypeString) && (s.Format == "int64" || s.Format == "uint64") {
		s.OneOf = openapi3.SchemaRefs{
			openapi3.NewStringSchema().WithFormat(s.Format).NewRef(),
			openapi3.NewIntegerSchema().WithFormat(s.Format).NewRef(),
		}
		s.Type, s.Format = nil, ""
	}
	for _, field := range s.Properties {
		allowNumbers(field.Value, seen)
	}
	for _, part := range s.AllOf {
		allowNumbers(part.Value, seen)
	}
	if s.Items != nil {
		allowNumbers(s.Items.Value, seen)
	}
}

// separateMediaTypes gives each body its own types, where the conversion gave it all the operation's.
func separateMediaTypes(original *operation, converted *openapi3.Operation) {
	if slices.Contains(original.Consumes, jsonLinesType) {
		converted.RequestBody.Value.Content[jsonLinesType] = linesOf(original.body().Schema)
	}
	for status, response := range original.Responses {
		body := converted.Responses.Value(status).Value
		if response.Line == nil {
			delete(body.Content, jsonLinesType)
		} else {
			body.Content, body.Extensions = openapi3.Content{jsonLinesType: linesOf(response.Line)}, nil
		}
	}
}

func linesOf(line *schema) *openapi3.MediaType {
	return &openapi3.MediaType{
		Schema:     openapi3.NewStringSchema().WithFormat("binary").NewRef(),
		Extensions: map[string]any{"x-itemSchema": schema{Ref: openapi2conv.ToV3Ref(line.Ref)}},
	}
}
