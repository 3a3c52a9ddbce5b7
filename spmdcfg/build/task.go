package build

import (
	"slices"

	"spmdc/frontend/typed"
	"spmdc/frontend/types"
	"spmdc/spmdcfg"
)

// taskParams are the parameters that follow a task's own.
func taskParams() []spmdcfg.Param {
	return slices.Repeat([]spmdcfg.Param{{Type: spmdcfg.I32}}, len(typed.TaskVariables()))
}

// The members of the struct in which a launch hands its arguments to the task system.
const (
	launchMask = iota // the bits of the launcher's active lanes
	launchTask        // the function, if the launch goes through a pointer
	launchArgs
)

func launchData(sig *types.Signature) *types.Type {
	r := &types.Record{Complete: true, Fields: []types.Field{
		launchMask: {Type: types.Basic(types.Int64, types.Uniform)},
		launchTask: {Type: types.PointerTo(types.FunctionOf(sig), types.Uniform)},
	}}
	for _, p := range sig.Params {
		r.Fields = append(r.Fields, p.Field)
	}
	return &types.Type{Kind: types.Struct, Rate: types.Uniform, Record: r}
}

func (f *function) launch(s *typed.Stmt) {
	counts := f.arguments(s.Exprs)
	pointer := s.X.Args[0]
	sig := pointer.Type.Elem.Sig
	task, args := f.scalar(pointer), f.arguments(s.X.Args[1:])
	f.Pos = s.Pos
	data := place{t: launchData(sig)}
	data.addr = f.callC("ISPCAlloc", spmdcfg.Ptr, f.tasks, f.Const(spmdcfg.I64, f.layout.Size(data.t)), f.int32(f.layout.Align(data.t)))
	f.store(f.member(data, launchMask), f.activeBits())
	if pointer.Func == nil {
		f.store(f.member(data, launchTask), task)
	}
	f.Unmasked(func() {
		for i, p := range sig.Params {
			if to := f.member(data, launchArgs+i); p.Type.IsAggregate() {
				f.copy(to, place{addr: args[i], t: p.Type})
			} else {
				f.store(to, args[i])
			}
		}
	})
	thunk := f.Func.FuncAddr(f.thunk(pointer, data.t))
	f.callC("ISPCLaunch", spmdcfg.Void, append([]*value{f.tasks, thunk, data.addr}, counts...)...)
}

// thunk gives the C function by which the task system runs the task that pointer leads to.
func (f *function) thunk(pointer *typed.Expr, data *types.Type) *spmdcfg.Func {
	task := pointer.Func
	if task == nil {
		task = &typed.Func{Name: "task", Pos: f.Pos, Sig: pointer.Type.Elem.Sig}
	}
	if f.thunks[task] == nil {
		sig := spmdcfg.Signature{Convention: spmdcfg.C, Params: append([]spmdcfg.Param{{Type: spmdcfg.Ptr}}, taskParams()...)}
		f.thunks[task] = f.define(task.Name+"___launch", sig, task, true)
		f.enter(f.thunks[task], task).runTask(pointer, data)
	}
	return f.thunks[task]
}

// runTask builds a thunk: it unpacks a launch's data and calls the task with the launcher's lanes active.
func (f *function) runTask(pointer *typed.Expr, dataType *types.Type) {
	sig, data := f.source.Sig, place{addr: f.Func.Params[0], t: dataType}
	var task *value
	if pointer.Func != nil {
		task = f.scalar(pointer)
	} else {
		task = f.load(f.member(data, launchTask))
	}
	args := make([]*value, len(sig.Params))
	for i, p := range sig.Params {
		if from := f.member(data, launchArgs+i); p.Type.IsAggregate() {
			args[i] = from.addr
		} else {
			args[i] = f.load(from)
		}
	}
	args = append(f.recopy(args, sig), f.Func.Params[1:]...)
	run := func() { f.CallThrough(task, f.callSignature(pointer, sig), args...) }
	if !sig.TakesMask() {
		run()
		return
	}
	bits := f.load(f.member(data, launchMask))
	all := f.Const(spmdcfg.I64, int64(^uint64(0)>>(64-f.layout.Width)))
	f.If(f.Binary(spmdcfg.OpEq, bits, all), run, func() {
		lane := f.resize(f.Emit(spmdcfg.OpLane, spmdcfg.I32), spmdcfg.I64)
		bit := f.Binary(spmdcfg.OpAnd, f.Binary(spmdcfg.OpLShr, bits, lane), f.Const(spmdcfg.I64, 1))
		f.If(f.Binary(spmdcfg.OpNe, bit, f.Const(spmdcfg.I64, 0)), run, nil).Flags = spmdcfg.Taken
	})
}

// sync waits for the tasks that this function has launched.
func (f *function) sync() {
	if f.tasks == nil {
		return
	}
	handle, none := f.Load(spmdcfg.Ptr, f.tasks, 0), f.Const(spmdcfg.Ptr, 0)
	f.If(f.Binary(spmdcfg.OpNe, handle, none), func() {
		f.callC("ISPCSync", spmdcfg.Void, handle)
		f.Store(f.tasks, none, 0)
	}, nil)
}
