package check

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"spmdc/frontend/syntax"
	"spmdc/frontend/typed"
	"spmdc/frontend/types"
)

// intrinsic calls one of LLVM's functions, declared to fit the call.
func (c *checker) intrinsic(at syntax.Node, name string, result *types.Type, args []*typed.Expr) *typed.Expr {
	sig := &types.Signature{Result: result, Unmasked: true}
	for _, x := range args {
		if !x.Type.IsScalar() {
			return c.fail(x, "an LLVM intrinsic takes numbers, bools and pointers, not '%s'", describe(x))
		}
		sig.Params = append(sig.Params, types.Param{Field: types.Field{Type: x.Type}})
	}
	f := &function{Func: &typed.Func{Name: name, Pos: at.Span().Pos, Sig: sig, Unmangled: true, Intrinsic: true}}
	return node(typed.Call, result, append([]*typed.Expr{c.functionAddress(f, at.Span())}, args...)...)
}

var (
	intrinsicSuffix    = regexp.MustCompile(`\.(?:v(\d+))?(i1|i8|i16|i32|i64|f16|f32|f64)(?:\.|$)`)
	processorIntrinsic = regexp.MustCompile(`^llvm\.(x86|aarch64|arm)\.`)
	suffixKinds        = map[string]types.Kind{
		"i1": types.Bool, "i8": types.Int8, "i16": types.Int16, "i32": types.Int32, "i64": types.Int64,
		"f16": types.Float16, "f32": types.Float, "f64": types.Double,
	}
)

// intrinsicCall checks @llvm.name(args). LLVM runs in another process and
// cannot be asked, so the result's type is the first one that the name spells,
// or else the first argument's.
func (c *checker) intrinsicCall(e *syntax.CallExpr, fun *syntax.Ident) *typed.Expr {
	name, args := fun.Name[1:], c.values(e.Args)
	switch {
	case !c.cfg.LLVMIntrinsics && !c.inLibrary:
		return c.fail(fun, "calling an LLVM intrinsic needs --enable-llvm-intrinsics")
	case !strings.HasPrefix(name, "llvm."):
		return c.fail(fun, "the name of an LLVM intrinsic starts with '@llvm.'")
	case anyInvalid(args...):
		return invalid()
	}
	result := voidType()
	if len(args) > 0 && args[0].Type.IsArithmetic() && name != "llvm.assume" {
		result = args[0].Type
	}
	switch suffix := intrinsicSuffix.FindStringSubmatch(name); {
	case name == "llvm.readcyclecounter":
		result = uniform(types.Int64)
	case suffix == nil && result.Kind != types.Void && !processorIntrinsic.MatchString(name):
		name += c.typeSuffix(result)
	case suffix == nil:
	case suffix[1] == "" && result.IsVarying() && strings.HasSuffix(name, suffix[0]):
		result = varying(suffixKinds[suffix[2]])
		name = strings.TrimSuffix(name, suffix[0]) + c.typeSuffix(result)
	case suffix[1] == "" || strings.HasPrefix(name, "llvm.vector.reduce."):
		result = uniform(suffixKinds[suffix[2]])
	case suffix[1] == strconv.Itoa(c.cfg.Width):
		result = varying(suffixKinds[suffix[2]])
	default:
		return c.fail(fun, "this intrinsic works on %s lanes, and the gang has %d", suffix[1], c.cfg.Width)
	}
	return c.intrinsic(e, name, result, args)
}

// typeSuffix is what LLVM appends to the name of an intrinsic that is overloaded on t.
func (c *checker) typeSuffix(t *types.Type) string {
	lane := t.IR().String()
	if t.Kind == types.Bool {
		lane = "i1"
	}
	if t.IsVarying() {
		return fmt.Sprintf(".v%d%s", c.cfg.Width, lane)
	}
	return "." + lane
}
