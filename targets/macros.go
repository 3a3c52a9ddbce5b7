package targets

import (
	"slices"
	"strconv"
	"strings"
)

// Macro is a predefined macro without parameters.
type Macro struct{ Name, Value string }

// Macros lists the predefined macros that depend on the target: ispc's, and
// those by which the standard library picks instructions.
func (t *Target) Macros() []Macro {
	macros := []Macro{
		{"ISPC_POINTER_SIZE", "64"},
		{"TARGET_WIDTH", strconv.Itoa(t.Width)},
		{"TARGET_ELEMENT_WIDTH", strconv.Itoa(t.elementBits / 8)},
		{"ISPC_MASK_BITS", strconv.Itoa(t.MaskBits)},
	}
	define := func(name string, holds bool) {
		if macro := (Macro{name, "1"}); holds && !slices.Contains(macros, macro) {
			macros = append(macros, macro)
		}
	}
	define("ISPC_TARGET_"+t.ISA.macro, true)
	for _, format := range []string{"FP16", "FP64"} {
		define("ISPC_TARGET_HAS_"+format+"_SUPPORT", true)
		define("ISPC_"+format+"_SUPPORTED", true)
	}
	define("__SPMDC_HAS_FMA", t.FMA)
	define("__SPMDC_HAS_ROUNDING", t.Rounding)
	define("__SPMDC_HAS_HALF", t.Half)
	define("__SPMDC_HAS_RDRAND", t.Has("rdrnd"))
	define("__SPMDC_HAS_MASK_REGISTERS", t.MaskRegisters)
	define("__SPMDC_OS_"+strings.ToUpper(t.OS.String()), true)
	define("__SPMDC_OS_LINUX", t.OS == Android)
	define("__SPMDC_OS_MACOS", t.OS == IOS)
	for _, native := range t.Natives {
		define("__SPMDC_HAS_"+strings.ToUpper(native.Name+"_"+native.Result.String()), true)
	}
	return macros
}
