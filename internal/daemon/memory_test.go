package daemon

import (
	"os"
	"regexp"
	"testing"

	"github.com/knightly/knightly/internal/command"
)

func configFor(t *testing.T, containerBytes int64, args ...string) *config {
	t.Helper()
	c := new(config)
	flags := c.flags()
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	if err := c.check(); err != nil {
		t.Fatal(err)
	}
	c.fitTo(containerBytes, flags)
	return c
}

func TestManifestHasRoomForTheWorstCase(t *testing.T) {
	manifest, err := os.ReadFile("../../server/deploy/kubernetes.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var limit command.Bytes
	if err := limit.Set(regexp.MustCompile(`limits:[\s{]*memory: (\w+)`).FindStringSubmatch(string(manifest))[1] + "B"); err != nil {
		t.Fatal(err)
	}
	if worst := configFor(t, 1<<62).worstCaseBytes(); worst > int64(limit) {
		t.Errorf("the defaults may need %d bytes, but the manifest allows %d", worst, limit)
	}
}

func TestLimitsFollowTheContainer(t *testing.T) {
	const container = 512 << 20
	if c := configFor(t, container); c.worstCaseBytes() > container || c.worstCaseBytes() < container*9/10 {
		t.Errorf("the worst case is %d bytes, with %+v", c.worstCaseBytes(), c)
	}
	if c := configFor(t, container, "--memory-budget", "200MiB"); c.worstCaseBytes() > container || c.limits.MemoryBytes != 200<<20 {
		t.Errorf("with a budget given, the worst case is %d bytes, with %+v", c.worstCaseBytes(), c)
	}
	if c := configFor(t, 1); c.limits.MemoryBytes != 128<<20 || c.calls < c.limits.Streams || c.connections < 1 {
		t.Errorf("in too small a container: %+v", c)
	}
}
