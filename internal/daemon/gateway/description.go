package gateway

import _ "embed"

var (
	//go:embed generated/knightly.swagger.json
	openAPI2 []byte
	//go:embed generated/knightly.openapi.json
	openAPI3 []byte
)

// descriptions holds the API's OpenAPI descriptions, by the path at which each is served.
var descriptions = map[string][]byte{"/openapi.json": openAPI2, "/openapi.v3.json": openAPI3}
