package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// addDependencies queues what -M and -MMM ask for: the files that any target read.
func (j *job) addDependencies(units []*unit) error {
	var files []string
	seen := map[string]bool{"<stdin>": true}
	for _, u := range units {
		for _, file := range u.read {
			if !seen[file] {
				seen[file] = true
				files = append(files, file)
			}
		}
	}
	if j.includeList == "" && !j.makeRule {
		return nil
	}
	if i := slices.IndexFunc(files, func(file string) bool { return strings.ContainsAny(file, "\r\n") }); i >= 0 {
		return fmt.Errorf("cannot list %q as a dependency, because its name has a line break", files[i])
	}
	if j.includeList != "" {
		j.outputs.add(j.includeList, []byte(strings.Join(append(files, ""), "\n")))
	}
	if j.makeRule {
		j.outputs.add(cmp.Or(j.ruleFile, "-"), j.rule(files))
	}
	return nil
}

func (j *job) rule(files []string) []byte {
	target := cmp.Or(j.ruleTarget, j.output, strings.TrimSuffix(j.input, filepath.Ext(j.input))+".o")
	rule := escapeForMake(target) + ":"
	for i, file := range files {
		if i > 0 {
			rule += " \\\n"
		}
		rule += " " + escapeForMake(file)
	}
	return []byte(rule + "\n")
}

var specialToMake = regexp.MustCompile(`(\\*)([ \t#:])`)

// escapeForMake quotes a path as make, Ninja and CMake read it. The colon of a Windows drive stays bare.
func escapeForMake(path string) string {
	volume := filepath.VolumeName(path)
	if !strings.HasSuffix(volume, ":") {
		volume = ""
	}
	return volume + specialToMake.ReplaceAllString(strings.ReplaceAll(path[len(volume):], "$", "$$"), `$1$1\$2`)
}
