package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi3"
)

const (
	jsonType      = "application/json"
	jsonLinesType = "application/jsonl"

	bearerScheme    = "bearer"
	statusName      = "rpcStatus"
	streamErrorName = "StreamError"

	// protoc-gen-openapiv2 marks streams only by ending their descriptions with these words.
	requestStreamMark  = "(streaming inputs)"
	responseStreamMark = "(streaming responses)"
)

// correct makes the document say what the server does, where protoc-gen-openapiv2 cannot know it.
func correct(d *document) {
	d.Info = openapi3.Info{
		Title: "Knightly", Version: "v1",
		Description: "The server writes 64-bit numbers as strings, and reads them as strings or as numbers. " +
			"It leaves out a field that has its default value, unless the field tells absence from zero.",
	}
	d.SecurityDefinitions = map[string]*openapi2.SecurityScheme{bearerScheme: {
		Type: "apiKey", In: "header", Name: "Authorization",
		Description: `"Bearer TOKEN", if the server has a token file.`,
	}}
	// The empty alternative makes the token optional, since a server may have none.
	d.Security = openapi2.SecurityRequirements{{bearerScheme: {}}, {}}

	for _, definition := range d.Definitions {
		markRequired(definition)
	}
	d.Definitions[streamErrorName] = &schema{
		Type: "object", Description: "Why a stream failed before its first result.",
		Required: []string{"error"}, Properties: map[string]*schema{"error": referenceTo(statusName)},
	}
	for _, path := range d.Paths {
		o, failureName := path.Post, statusName
		if strings.HasSuffix(o.body().Description, requestStreamMark) {
			describeRequestStream(o)
		}
		if strings.HasSuffix(o.Responses["200"].Description, responseStreamMark) {
			describeResponseStream(d, o)
			failureName = streamErrorName
		}
		describeFailures(o, failureName)
	}
}

var requiredSentence = regexp.MustCompile(`(?:^|\.\s+)Required\b[^.]*`)

// isRequired is the one rule for the comments in proto/: a field is required if a sentence of its
// comment starts with "Required", and that sentence has no "unless".
func isRequired(comment string) bool {
	sentence := requiredSentence.FindString(comment)
	return sentence != "" && !strings.Contains(sentence, "unless")
}

func markRequired(message *schema) {
	for _, name := range slices.Sorted(maps.Keys(message.Properties)) {
		// The plugin makes a title of a comment's first paragraph if that has no full stop.
		if field := message.Properties[name]; isRequired(field.Title) || isRequired(field.Description) {
			message.Required = append(message.Required, name)
		}
	}
}

func describeRequestStream(o *operation) {
	o.Consumes = []string{jsonType, jsonLinesType}
	o.body().Description = "One " + o.body().Schema.referent() + " as JSON, or several as JSON Lines."
}

// describeResponseStream declares the body as bytes, which a generated client hands over unparsed.
// The schema of a line is named by x-itemSchema, after the itemSchema of OpenAPI 3.2.
func describeResponseStream(d *document, o *operation) {
	lineName := strings.ReplaceAll(o.ID, "_", "") + "Line"
	d.Definitions[lineName] = &schema{
		Type: "object", Description: "A line of the response to " + o.ID + ": a result, or the error that ends it.",
		Properties: o.Responses["200"].Schema.Properties, MinProperties: 1, MaxProperties: 1,
	}
	o.Produces = []string{jsonLinesType, jsonType} // Version 2 has one list for the results and the errors.
	o.Responses["200"] = &response{
		Description: "JSON Lines, each a " + lineName + ". If the stream fails after its first result, " +
			"the status is still 200, and the last line has the error.",
		Schema: &schema{Type: "string", Format: "binary"},
		Line:   referenceTo(lineName),
	}
}

func describeFailures(o *operation, failureName string) {
	o.Responses["default"] = &response{Description: "The call failed.", Schema: referenceTo(failureName)}
	o.Responses["429"] = &response{
		Description: "The call is past a limit, or was idle for too long. With Retry-After, the server is only busy.",
		Headers: map[string]schema{"Retry-After": {
			Type: "integer", Description: "The seconds to wait before sending the same request again.",
		}},
		Schema: referenceTo(failureName),
	}
}
