package run

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/server"
)

func TestTotalCountsItemsThatWaitForAnswersButNotThoseSkipped(t *testing.T) {
	s := &source{Input: Input{Path: filepath.Join(t.TempDir(), "queries"), Schema: records.Superpiece}}
	if err := os.WriteFile(s.Path, []byte(strings.Repeat("N 0 0 2 2\n", 3000)), 0o600); err != nil {
		t.Fatal(err)
	}
	p := &pipeline{options: &Options{Skip: 1000}, queue: semaphore.NewWeighted(queueBytes)}
	for block := range p.blocks(t.Context(), s) {
		block.Release()
	}
	if got := s.itemsToAnswer(); got != 2000 || s.err != nil {
		t.Errorf("got %d, %v", got, s.err)
	}
}

func TestEachFileHasItsOwnRate(t *testing.T) {
	service, err := server.New(server.Config{})
	if err != nil {
		t.Fatal(err)
	}
	conn, err := service.Connect()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	p, err := newPipeline(&Options{Schema: records.Superpiece}, client.New(conn))
	if err != nil {
		t.Fatal(err)
	}
	time.Sleep(10 * time.Millisecond) // as if an earlier file had been answered
	begun := time.Now()
	empty := &source{Input: Input{Path: os.DevNull, Schema: records.Superpiece, IfEmpty: io.EOF}}
	if err := p.solve(t.Context(), empty); !errors.Is(err, io.EOF) || p.progress.Elapsed() > time.Since(begun) {
		t.Errorf("the clock shows %v, %v", p.progress.Elapsed(), err)
	}
}
