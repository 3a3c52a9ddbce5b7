package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"spmdc/frontend/source"
	"spmdc/targets"
)

const (
	version         = "0.2.0"
	languageVersion = "1.31.0"
)

// information is what the options ask for in place of a compilation, if anything.
func (o *options) information() string {
	// Build scripts read the language's version from this form.
	banner := fmt.Sprintf("spmdc (compatible with ISPC), %s (spmdc %s)\n", languageVersion, version)
	switch {
	case o.help:
		return banner + usage()
	case o.showVersion:
		return banner
	case o.supportMatrix:
		return supportMatrix()
	case o.completion != "":
		return completionScript(o.completion)
	}
	return ""
}

// listedFlags visits the flags that --help shows.
func listedFlags(visit func(title string, flag *pflag.Flag)) {
	for _, s := range new(options).flags() {
		s.VisitAll(func(flag *pflag.Flag) {
			if s.title != "" && !flag.Hidden {
				visit(s.title, flag)
			}
		})
	}
}

// spelling is how people write a flag.
func spelling(flag *pflag.Flag) string {
	switch {
	case flag.Shorthand != "":
		return "-" + flag.Shorthand
	case slices.Contains(oneDashFlags, flag.Name):
		return "-" + flag.Name
	}
	return "--" + flag.Name
}

func takesValue(flag *pflag.Flag) bool { return flag.NoOptDefVal != "true" }

func usage() string {
	const column = 34
	var text strings.Builder
	text.WriteString("\nusage: spmdc [flags] file.ispc      (- reads standard input; @file reads flags)\n")
	lastTitle := ""
	listedFlags(func(title string, flag *pflag.Flag) {
		if title != lastTitle {
			text.WriteString("\n" + title + "\n")
			lastTitle = title
		}
		form := spelling(flag)
		value, meaning := pflag.UnquoteUsage(flag)
		if choices := flag.Annotations[choicesKey]; choices != nil {
			value = strings.Join(choices, "|")
		}
		switch {
		case !takesValue(flag):
		case flag.NoOptDefVal != "":
			form += "[=" + value + "]"
		case strings.HasPrefix(form, "--"):
			form += "=" + value
		default:
			form += " " + value
		}
		indent := "\n" + strings.Repeat(" ", column)
		if len(form) > column-4 {
			form += indent[:column-1]
		}
		fmt.Fprintf(&text, "  %-*s  %s\n", column-4, form, strings.ReplaceAll(meaning, "\n", indent))
	})
	return text.String()
}

func supportMatrix() string {
	var text strings.Builder
	text.WriteString("Targets (--width gives any of them 4, 8, 16, 32 or 64 lanes):")
	lastISA := ""
	for _, name := range targets.Names() {
		if isa, _, _ := strings.Cut(name, "-"); isa != lastISA {
			text.WriteString("\n ")
			lastISA = isa
		}
		text.WriteString(" " + name)
	}
	fmt.Fprintf(&text, "\n\nArchitectures: aarch64 for neon, x86-64 for the rest\n\nSystems: %s\n\nProcessors:", strings.Join(targets.SystemNames(), " "))
	for row := range slices.Chunk(targets.CPUNames(), 7) {
		text.WriteString("\n  " + strings.Join(row, " "))
	}
	return text.String() + "\n"
}

// rewordFlagError puts the flag parser's complaints in our words.
func rewordFlagError(err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if strings.HasPrefix(invalid.GetFlag().Value.Type(), "int") {
			return fmt.Errorf("%s takes a number, not %q", spelling(invalid.GetFlag()), invalid.GetValue())
		}
		return invalid.Unwrap()
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		if missing.GetFlag().Shorthand == "h" {
			return errors.New("-h needs the name of the header to write; --help lists the flags")
		}
		return fmt.Errorf("%s needs a value", spelling(missing.GetFlag()))
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			name = "-" + short
		}
		var known []string
		listedFlags(func(_ string, flag *pflag.Flag) { known = append(known, spelling(flag)) })
		if name, _, _ := strings.Cut(name, "="); len(name) > 4 { // a short one is near to too many
			if meant := source.Nearest(name, known); meant != "" {
				return fmt.Errorf("unknown flag %s; did you mean %s?", name, meant)
			}
		}
		return fmt.Errorf("unknown flag %s; --help lists the flags", name)
	}
	return err
}
