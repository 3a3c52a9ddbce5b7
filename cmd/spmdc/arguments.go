package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"spmdc/frontend/preprocess"
)

const maxResponseFiles = 1000

// expandArguments appends the words of ISPC_ARGS, and replaces each @file with the words in it.
func (j *job) expandArguments(args []string, environment string) ([]string, error) {
	args = slices.Concat(args, splitWords(environment))
	for i, files := 0, 0; i < len(args); {
		path, isFile := strings.CutPrefix(args[i], "@")
		if !isFile {
			i++
			continue
		}
		if files++; files > maxResponseFiles {
			return nil, errors.New(args[i] + " includes itself")
		}
		text, err := preprocess.ReadFile(path)
		if err != nil {
			return nil, fileError("read", path, err)
		}
		j.outputs.protect(path)
		args = slices.Replace(args, i, i+1, splitWords(strings.TrimPrefix(string(text), "\ufeff"))...)
	}
	return args, nil
}

var (
	word    = regexp.MustCompile(`(?:\\"|"(?:\\"|[^"])*"|\S)+`)
	unquote = strings.NewReplacer(`\"`, `"`, `"`, "")
)

// splitWords splits text at white space outside double quotes. A backslash
// escapes only a quote, so that Windows paths need no care.
func splitWords(text string) []string {
	words := word.FindAllString(text, -1)
	for i := range words {
		words[i] = unquote.Replace(words[i])
	}
	return words
}

// oneDashFlags are the long flags that C compilers spell with one dash.
var oneDashFlags = []string{"MF", "MT", "MMM", "dD", "dM", "ffunction-sections", "fno-function-sections"}

// addDashes respells those flags for pflag.
func addDashes(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if name, isFlag := strings.CutPrefix(arg, "-"); isFlag && slices.Contains(oneDashFlags, name) {
			args[i] = "-" + arg
		}
	}
	return args
}
