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
	sig := &types.Signature{Result: result, ExternC: true, Intrinsic: true}
	for _, x := range args {
		if t := x.Type; !t.IsScalar() && (t.Kind != types.Vector || t.IsVarying() || t.Elem.Kind == types.Bool) {
			return c.fail(x, "an LLVM intrinsic takes numbers, bools, pointers and uniform short vectors of numbers, not '%s'", describe(x))
		}
		sig.Params = append(sig.Params, types.Param{Field: types.Field{Type: x.Type}})
	}
	f := &function{Func: &typed.Func{Name: name, Pos: at.Span().Pos, Sig: sig, Unmangled: true}}
	return node(typed.Call, result, append([]*typed.Expr{c.functionAddress(f, at.Span())}, args...)...)
}

var (
	intrinsicSuffix    = regexp.MustCompile(`\.(?:v([1-9]\d{0,3}))?(i1|i8|i16|i32|i64|f16|f32|f64)(?:\.|$)`)
	processorIntrinsic = regexp.MustCompile(`^llvm\.(x86|aarch64|arm)\.`)
	voidIntrinsic      = regexp.MustCompile(`^llvm\.(assume|masked\.(store|scatter|compressstore))\b`)
	loadingIntrinsic   = regexp.MustCompile(`^llvm\.masked\.(load|gather|expandload)\b`)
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
	case strings.HasPrefix(name, "llvm.ispc."):
		return c.fail(fun, "'%s' is ispc's own, and not one of LLVM's intrinsics", fun.Name)
	case anyInvalid(args...):
		return invalid()
	}
	result := usualResult(name, args)
	switch suffix := intrinsicSuffix.FindStringSubmatch(name); {
	case name == "llvm.readcyclecounter":
		result = uniform(types.Int64)
	case suffix == nil && result.Kind != types.Void && !processorIntrinsic.MatchString(name):
		name += c.typeSuffix(result)
	case suffix == nil || voidIntrinsic.MatchString(name):
	case suffix[1] == "" && (result.IsVarying() || result.Kind == types.Vector) && strings.HasSuffix(name, suffix[0]):
		result = result.WithComponent(types.Basic(suffixKinds[suffix[2]], result.Rate))
		name = strings.TrimSuffix(name, suffix[0]) + c.typeSuffix(result)
	case suffix[1] == "" || strings.HasPrefix(name, "llvm.vector.reduce."):
		result = uniform(suffixKinds[suffix[2]])
	case result.Kind == types.Vector:
		length, _ := strconv.ParseInt(suffix[1], 10, 64)
		result = types.VectorOf(uniform(suffixKinds[suffix[2]]), length)
	case suffix[1] == strconv.Itoa(c.cfg.Width) || result.IsVarying(): // LLVM corrects the name to fit
		result = varying(suffixKinds[suffix[2]])
	default:
		return c.fail(fun, "this intrinsic works on %s lanes, and the gang has %d", suffix[1], c.cfg.Width)
	}
	return c.intrinsic(e, name, result, args)
}

// usualResult is the type of the argument that an intrinsic's result resembles, or void.
func usualResult(name string, args []*typed.Expr) *types.Type {
	if len(args) == 0 || voidIntrinsic.MatchString(name) {
		return voidType()
	}
	model := args[0].Type
	if loadingIntrinsic.MatchString(name) {
		model = args[len(args)-1].Type
	}
	switch {
	case !model.Component().IsArithmetic():
		return voidType()
	case strings.HasPrefix(name, "llvm.vector.reduce."):
		return model.Component().WithRate(types.Uniform)
	}
	return model
}

// typeSuffix is what LLVM appends to the name of an intrinsic that is overloaded on t.
func (c *checker) typeSuffix(t *types.Type) string {
	if t.Kind == types.Vector {
		return fmt.Sprintf(".v%d%s", t.Len, t.Elem.IR())
	}
	lane := t.IR().String()
	if t.Kind == types.Bool {
		lane = "i1"
	}
	if t.IsVarying() {
		return fmt.Sprintf(".v%d%s", c.cfg.Width, lane)
	}
	return "." + lane
}
