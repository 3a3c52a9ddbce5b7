package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"spmdc/spmdcfg/passes"
	"spmdc/targets"
)

// completions lists every flag, and every flag with each value that it can take.
func completions() []string {
	values := map[string][]string{
		"target": slices.Concat([]string{"host", "avx2", "avx512", "neon"}, targets.Names()),
		"width":  {"4", "8", "16", "32", "64"}, "arch": {"x86-64", "aarch64"},
		"cpu": targets.CPUNames(), "device": targets.CPUNames(), "target-os": targets.SystemNames(),
		"opt": honouredOpts, "dump-after": dumpPoints(), "disable-pass": passes.Names(),
	}
	var words []string
	listedFlags(func(_ string, flag *pflag.Flag) {
		known := slices.Concat(values[flag.Name], flag.Annotations[choicesKey])
		if known == nil || flag.NoOptDefVal != "" {
			words = append(words, spelling(flag))
		}
		for _, value := range known {
			words = append(words, spelling(flag)+"="+value)
		}
	})
	return words
}

// completionScripts complete the words, and otherwise file names.
var completionScripts = map[string]string{
	"bash": `_spmdc() {
    local word=${COMP_LINE:0:COMP_POINT}
    word=${word##* }
    [[ $word == -* ]] || return
    COMPREPLY=($(compgen -W '%s' -- "$word"))
    [[ $word == *=* && $COMP_WORDBREAKS == *=* ]] && COMPREPLY=("${COMPREPLY[@]#*=}")
}
complete -o default -F _spmdc spmdc
`,
	"zsh":  "#compdef spmdc\nif [[ $PREFIX == -* ]]; then compadd -- %s; else _files; fi\n",
	"fish": "complete -c spmdc -n 'string match -q -- \"-*\" (commandline -ct)' -a '%s'\n",
}

func completionScript(shell string) string {
	return fmt.Sprintf(completionScripts[shell], strings.Join(completions(), " "))
}
