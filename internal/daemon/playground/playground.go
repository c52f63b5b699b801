// Package playground has the files of the page that knightlyd serves with --playground.
//
// The page is a client of the public HTTP API, and holds no solver. Its modules are in the
// folder page, and are served as they are written. main.js says how they fit together.
package playground

import (
	"embed"
	"encoding/json"
	"fmt"
	"path"

	"github.com/knightly/knightly/internal/daemon/gateway"
	"github.com/knightly/knightly/internal/look"
)

//go:embed page
var page embed.FS

// contentTypes is by extension. Package mime would ask the system, and a browser refuses a module of the wrong type.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
}

// Files returns the files of the given server's page, by the paths at which they are served.
func Files(server Server) (map[string]gateway.File, error) {
	files := map[string]gateway.File{}
	add := func(name string, content []byte) {
		servedAt := "/playground/" + name
		if name == "index.html" {
			servedAt = "/"
		}
		files[servedAt] = gateway.File{ContentType: contentTypes[path.Ext(name)], Content: content}
	}

	entries, err := page.ReadDir("page")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		content, err := page.ReadFile("page/" + entry.Name())
		if err != nil {
			return nil, err
		}
		add(entry.Name(), content)
	}
	setupJSON, err := json.Marshal(newSetup(server))
	if err != nil {
		return nil, err
	}
	add("setup.json", setupJSON)
	add("icon.svg", icon())
	return files, nil
}

// icon returns the picture for the browser's tab.
func icon() []byte {
	const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">` +
		`<rect width="100" height="100" rx="18" fill="%v"/><path d="%s" fill="%v"/></svg>`
	knight := look.PieceSign("knight")
	return fmt.Appendf(nil, svg, look.LightSquare, knight.Path, knight.Fill)
}
