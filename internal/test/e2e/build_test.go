package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// buildAndRun builds the programs and runs the tests. It fails if any program reported a data race.
func buildAndRun(m *testing.M) error {
	flag.Parse()
	goMod, err := exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("finding the repository: %w", err)
	}
	root = filepath.Dir(strings.TrimSpace(string(goMod)))
	programs, err = os.MkdirTemp("", "knightly")
	if err != nil {
		return err
	}
	defer os.RemoveAll(programs)

	if err := buildPrograms(); err != nil {
		return err
	}
	raceLog := filepath.Join(programs, "race")
	if err := directReports(raceLog); err != nil {
		return err
	}
	m.Run()
	return reportedRaces(raceLog)
}

// buildPrograms gives the programs the race detector and coverage if this test
// binary has them, unless benchmarks are to run: those measure plain builds.
func buildPrograms() error {
	build := exec.CommandContext(context.Background(), "go", "build", "-tags", "grpcnotrace", "-o", programs)
	build.Dir = root

	benchmarking := flag.Lookup("test.bench").Value.String() != ""
	if raceEnabled() && !benchmarking {
		build.Args = append(build.Args, "-race")
	} else {
		build.Env = append(os.Environ(), "CGO_ENABLED=0") // as released; only the race detector needs cgo
	}
	if mode := testing.CoverMode(); mode != "" && !benchmarking {
		build.Args = append(build.Args, "-covermode", mode)
	}
	build.Args = append(build.Args, "./client/cmd/knightly", "./server/cmd/knightlyd")

	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the programs: %w: %s", err, output)
	}
	return nil
}

func raceEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// directReports tells the programs, through the environment that they inherit,
// to write coverage beside this binary's own and each race to raceLog.PID.
// A race is written when it is found, so it outlasts a program that is killed.
func directReports(raceLog string) error {
	// By default, a program with the race detector sleeps for a second as it exits.
	raceOptions := fmt.Sprintf(`%s log_path="%s" atexit_sleep_ms=0`, os.Getenv("GORACE"), raceLog)
	coverageDir := flag.Lookup("test.gocoverdir").Value.String()
	return errors.Join(os.Setenv("GORACE", raceOptions), os.Setenv("GOCOVERDIR", coverageDir))
}

// reportedRaces returns an error with the text of every race report, or nil if there is none.
func reportedRaces(raceLog string) error {
	paths, err := filepath.Glob(raceLog + ".*")
	if err != nil {
		return err
	}
	var races []error
	for _, path := range paths {
		report, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		races = append(races, fmt.Errorf("a program reported a data race:\n%s", report))
	}
	return errors.Join(races...)
}
