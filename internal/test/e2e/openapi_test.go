package e2e

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestClientGeneratedFromOpenAPI(t *testing.T) {
	interpreter, modules := tool(t, "node"), filepath.Join(root, ".bin/node_modules")
	generator, compiler := filepath.Join(modules, ".bin/openapi-typescript"), filepath.Join(modules, ".bin/tsc")
	if _, err := os.Stat(generator); err != nil {
		skipWithout(t, "openapi-typescript (make node)")
	}
	const token = "secret"
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte(token), 0o600))
	url := "http://" + startSite(t, "--token-file", tokens).web

	// An ES module ignores NODE_PATH, so the driver is copied to where it has its packages beside it.
	project := t.TempDir()
	must(t, os.CopyFS(project, os.DirFS("testdata/openapi")))
	must(t, os.Symlink(modules, filepath.Join(project, "node_modules")))
	must(t, os.WriteFile(filepath.Join(project, "openapi.json"), servedDescription(t, url, token), 0o600))

	for _, args := range [][]string{
		{generator, "openapi.json", "--output", "api.d.ts"},
		{compiler},
		{"drive.mjs", url, token},
	} {
		cmd := exec.CommandContext(t.Context(), interpreter, args...)
		cmd.Dir = project
		if text, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", filepath.Base(args[0]), err, text)
		}
	}
}

func servedDescription(t *testing.T, url, token string) []byte {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/openapi.v3.json", nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("the description came with %s: %s", response.Status, body)
	}
	return body
}
