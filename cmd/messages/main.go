// Messages lists the diagnostics that no test produces, and fails if there are any.
// It reads a coverage profile from standard input, and runs in the module's root.
//
// A diagnostic is a string with words in it that is given to one of the
// reporters below, or that is anywhere in the front end but in a panic.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/cover"
)

var (
	reporters = regexp.MustCompile(`^(Errorf|Warnf|PerfWarnf|Notef|Labelf|New)$`)
	words     = regexp.MustCompile(`[a-z]{2} [a-z%']|[s'] [a-z]{2}`)

	// Only a fault in spmdc itself leads to these, so no input can test them.
	ourFaults = regexp.MustCompile(`^targets/(gopkg/block|split)/|"after pass |"__ir needs |"something else"`)
)

func main() {
	log.SetFlags(0)
	profiles, err := cover.ParseProfilesFromReader(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	total, untested := 0, 0
	for _, profile := range profiles {
		path, files := strings.TrimPrefix(profile.FileName, "spmdc/"), token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			log.Fatal(err)
		}
		for _, message := range messagesIn(file, strings.HasPrefix(path, "frontend/")) {
			if ourFaults.MatchString(path + message.Value) {
				continue
			}
			total++
			if at := files.Position(message.Pos()); neverRan(profile, at) {
				untested++
				fmt.Printf("%s: no test produces %s\n", at, message.Value)
			}
		}
	}
	fmt.Printf("%d of %d messages have a test\n", total-untested, total)
	if untested > 0 || total == 0 {
		os.Exit(1)
	}
}

// messagesIn finds the messages under a node. If reported, every string with words is one.
func messagesIn(root ast.Node, reported bool) (found []*ast.BasicLit) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BasicLit:
			if reported && words.MatchString(n.Value) {
				found = append(found, n)
			}
		case *ast.CallExpr:
			if name, ok := n.Fun.(*ast.Ident); ok && name.Name == "panic" {
				return false
			}
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && !reported && reporters.MatchString(method.Sel.Name) {
				found = append(found, messagesIn(n, true)...)
				return false
			}
		}
		return true
	})
	return found
}

func neverRan(profile *cover.Profile, at token.Position) bool {
	place := []int{at.Line, at.Column}
	return slices.ContainsFunc(profile.Blocks, func(b cover.ProfileBlock) bool {
		return b.Count == 0 && slices.Compare([]int{b.StartLine, b.StartCol}, place) <= 0 && slices.Compare(place, []int{b.EndLine, b.EndCol}) < 0
	})
}
