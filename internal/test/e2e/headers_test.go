package e2e

import (
	"strings"
	"testing"
)

func TestLongHeadersAreRefusedAndHarmNoOtherCall(t *testing.T) {
	const refusals = 7
	want := strings.Repeat("RESOURCE_EXHAUSTED the call's headers take more than the limit, 16384 bytes\n", refusals) +
		"OK\nthe stream has 1 more\n"
	for _, route := range []string{"direct", "nginx"} {
		t.Run(route, func(t *testing.T) {
			client, s := python(t), startSite(t)
			address := s.address
			if route == "nginx" {
				address = startNginx(t, []*server{s.server, s.server, s.server}).address
			}
			if got := string(output(t, client.command("testdata/clients/long_headers.py", address))); got != want {
				t.Errorf("got\n%s", got)
			}
			if count := scrape(t, s.admin)[`knightly_refusals_total{reason="LIMIT_EXCEEDED"}`]; count != refusals {
				t.Errorf("%v were counted", count)
			}
			eventually(t, "one is logged with its caller", func() bool { return strings.Contains(s.log.String(), `"caller":"connection `) })
		})
	}
}
