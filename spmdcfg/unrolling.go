package spmdcfg

// Unrolling is the Aux of a loop whose source says how to unroll it.
type Unrolling struct {
	Fully bool  // if its number of iterations is a constant
	Times int64 // otherwise, how many copies of its body to make; 1 keeps it rolled
}
