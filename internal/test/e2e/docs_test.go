package e2e

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the output that the docs and the scripts expect")

const docsAddress, docsHTTPAddress = "127.0.0.1:50051", "127.0.0.1:8080"

// TestDocs runs each command in a console block, and compares what it prints with the page.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	must(t, err)
	web := freeAddress(t)
	addresses := strings.NewReplacer(docsAddress, startServer(t, "--http-listen", web).address, docsHTTPAddress, web)
	for _, path := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			page, err := os.ReadFile(path)
			must(t, err)
			dir := t.TempDir()
			must(t, os.Symlink(filepath.Join(root, "docs"), filepath.Join(dir, "docs")))

			rerun := regexp.MustCompile("(?s)```console\n.*?```").ReplaceAllStringFunc(string(page), func(block string) string {
				got := "```console\n" + transcript(t, block, dir, addresses) + "```"
				if got != block && !*update {
					t.Errorf("the page has\n%s\nbut it now goes\n%s", block, got)
				}
				return got
			})
			if *update {
				must(t, os.WriteFile(path, []byte(rerun), 0o666))
			}
		})
	}
}

// TestManualsTurn runs the Go program of a page, and compares what it prints with the text block that follows it.
func TestManualsTurn(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(root, "docs", "routes.md"))
	must(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```.*?```text\n(.*?)```").FindStringSubmatch(string(page))
	if blocks == nil {
		t.Fatal("the page has no program with its output")
	}
	program := filepath.Join(t.TempDir(), "main.go")
	must(t, os.WriteFile(program, []byte(strings.ReplaceAll(blocks[1], docsAddress, startServer(t).address)), 0o600))
	if got, err := exec.CommandContext(t.Context(), "go", "run", program).CombinedOutput(); string(got) != blocks[2] {
		t.Errorf("the page has\n%s\nbut it now goes\n%s%v", blocks[2], got, err)
	}
}

func transcript(t *testing.T, block, dir string, addresses *strings.Replacer) string {
	var text strings.Builder
	for line := range strings.Lines(block) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		if !isCommand {
			continue
		}
		if arguments, found := strings.CutPrefix(command, "grpcurl "); found {
			command = "'" + tool(t, "grpcurl") + "' " + arguments
		}
		if strings.Contains(command, docsHTTPAddress) {
			tool(t, "curl")
		}
		shell := exec.CommandContext(t.Context(), "sh", "-c", addresses.Replace(command))
		shell.Dir, shell.Env = dir, append(os.Environ(), "PATH="+programs+":"+os.Getenv("PATH"))
		output, _ := shell.CombinedOutput() // some examples show an error
		text.WriteString(line + string(output))
	}
	return text.String()
}
