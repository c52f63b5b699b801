package e2e

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// mayImport gives, for each group of packages, the other groups that it may import.
var mayImport = map[string][]string{
	"gen":                {},
	"internal/spelling":  {},
	"internal/chess":     {"internal/spelling"},
	"internal/command":   {"internal/spelling"},
	"internal/admission": {},
	"internal/look":      {},
	"internal/solver":    {"internal/chess", "internal/admission"},
	"internal/rpc":       {"internal/chess", "gen"},
	"internal/calling":   {"internal/chess", "gen", "internal/rpc"},
	"client":             {"internal/chess", "gen", "internal/rpc", "internal/calling"},
	"server":             {"internal/chess", "gen", "internal/rpc", "internal/admission", "internal/solver"},
	"internal/cli":       {"internal/chess", "gen", "internal/rpc", "internal/command", "internal/look", "internal/spelling", "client", "server"},
	"internal/daemon":    {"internal/chess", "gen", "internal/rpc", "internal/admission", "internal/command", "internal/look", "server"},
	"client/cmd":         {"internal/cli"},
	"server/cmd":         {"internal/daemon"},
}

// mustNotLink gives what some packages must not depend on, however indirectly.
var mustNotLink = map[string]string{
	"./client/cmd/knightly": "prometheus|opentelemetry|grpc-gateway|playground",
	"./client":              "rpc/serverside|grpc-gateway",
	"./gen/...":             "grpc-gateway",
	"./server":              "rpc/clientside|grpc-gateway|playground",
	"./internal/solver/... ./internal/chess/...": "grpc|protobuf",
}

func goList(t *testing.T, args ...string) string {
	list := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	list.Dir = root
	return string(output(t, list))
}

// groupOf returns the longest group that holds one of the module's packages, or else the package itself.
func groupOf(path string) string {
	for group := path; strings.Contains(group, "/"); group = group[:strings.LastIndex(group, "/")] {
		if _, known := mayImport[group]; known {
			return group
		}
	}
	if top, _, _ := strings.Cut(path, "/"); top != "internal" {
		return top
	}
	return path
}

func TestImportsRunOneWay(t *testing.T) {
	module := strings.TrimSpace(goList(t, "-m")) + "/"
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		if strings.HasPrefix(importer, "internal/test/") {
			continue
		}
		allowed, known := mayImport[groupOf(importer)]
		if !known {
			t.Errorf("%s is in none of the groups", importer)
		}
		for _, path := range paths[1:] {
			imported, ours := strings.CutPrefix(path, module)
			if ours && groupOf(imported) != groupOf(importer) && !slices.Contains(allowed, groupOf(imported)) {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}

func TestProgramsLinkOnlyWhatTheyNeed(t *testing.T) {
	for packages, banned := range mustNotLink {
		dependencies := goList(t, append([]string{"-deps"}, strings.Fields(packages)...)...)
		if found := regexp.MustCompile(banned).FindString(dependencies); found != "" {
			t.Errorf("%s depends on %s", packages, found)
		}
	}
}
