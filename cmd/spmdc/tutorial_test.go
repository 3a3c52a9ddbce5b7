package main

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(ispc|c|console)\n(.*?)^```")

// TestTutorial saves the tutorial's files and types its commands, which must print what it shows.
func TestTutorial(t *testing.T) {
	dir, transcripts := t.TempDir(), 0
	for _, block := range fencedBlock.FindAllStringSubmatch(readFile(t, "../../docs/tutorial.md"), -1) {
		if name := map[string]string{"ispc": "glow.ispc", "c": "main.c"}[block[1]]; name != "" {
			writeFile(t, filepath.Join(dir, name), block[2])
			continue
		}
		if runtime.GOARCH != "amd64" && strings.Contains(block[2], "sse2") {
			continue
		}
		script, want := "cd \"$0\"\n", ""
		for line := range strings.Lines(block[2]) {
			if typed, ok := strings.CutPrefix(line, "$ "); ok {
				script += typed
			} else {
				want += line
			}
		}
		if got := command(t, "sh", "-ec", script, dir); got != want {
			t.Errorf("%sprints %q, not %q", script, got, want)
		}
		transcripts++
	}
	if transcripts == 0 {
		t.Error("the tutorial has no commands")
	}
}
