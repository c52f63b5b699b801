package main

import (
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi3"
)

// A document is as much of OpenAPI 2 as protoc-gen-openapiv2 writes. The types of kin-openapi would
// drop a description that stands beside a reference, which is the comment of every field that is a message.
type document struct {
	Swagger             string                              `json:"swagger"`
	Info                openapi3.Info                       `json:"info"`
	Tags                openapi3.Tags                       `json:"tags"`
	Consumes            []string                            `json:"consumes"`
	Produces            []string                            `json:"produces"`
	Paths               map[string]pathItem                 `json:"paths"`
	Definitions         map[string]*schema                  `json:"definitions"`
	SecurityDefinitions map[string]*openapi2.SecurityScheme `json:"securityDefinitions"`
	Security            openapi2.SecurityRequirements       `json:"security"`
}

type pathItem struct {
	Post *operation `json:"post"`
}

type operation struct {
	Summary     string               `json:"summary,omitempty"`
	Description string               `json:"description,omitempty"`
	ID          string               `json:"operationId"`
	Deprecated  bool                 `json:"deprecated,omitempty"`
	Consumes    []string             `json:"consumes,omitempty"`
	Produces    []string             `json:"produces,omitempty"`
	Responses   map[string]*response `json:"responses"`
	Parameters  []*parameter         `json:"parameters"`
	Tags        []string             `json:"tags"`
}

// body returns the operation's only parameter, which is the request message.
func (o *operation) body() *parameter { return o.Parameters[0] }

type parameter struct {
	Name        string  `json:"name"`
	Description string  `json:"description,omitempty"`
	In          string  `json:"in"`
	Required    bool    `json:"required"`
	Schema      *schema `json:"schema"`
}

type response struct {
	Description string            `json:"description"`
	Headers     map[string]schema `json:"headers,omitempty"`
	Schema      *schema           `json:"schema"`
	Line        *schema           `json:"x-itemSchema,omitempty"`
}

type schema struct {
	Ref                  string             `json:"$ref,omitempty"`
	AllOf                []*schema          `json:"allOf,omitempty"`
	Type                 string             `json:"type,omitempty"`
	Format               string             `json:"format,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Default              any                `json:"default,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"`
	MinProperties        int                `json:"minProperties,omitempty"`
	MaxProperties        int                `json:"maxProperties,omitempty"`
}

const definitionPrefix = "#/definitions/"

func referenceTo(name string) *schema { return &schema{Ref: definitionPrefix + name} }

// referent returns the name of the definition that s refers to.
func (s *schema) referent() string { return strings.TrimPrefix(s.Ref, definitionPrefix) }
