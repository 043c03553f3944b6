package driver

// beforeStep is where `yunicheck replay --debug` stops. The step has not yet reached YuniKorn.
//
// Set a breakpoint, such as `break Application.tryAllocate`, and `continue`.
//
//go:noinline
func beforeStep(number int, step string) {
	// To stop before step 2: `condition step number >= 2`, `restart` and `continue`.
}
