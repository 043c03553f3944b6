// Package driver plays the resource manager to a real yunikorn-core, under virtual time.
//
//	driver COMMAND REPLIES [LOG_LEVEL]
//
// It reads one JSON request a line from standard input, and answers each with one line on the file
// descriptor REPLIES. Standard output and error are YuniKorn's. It reports what the core holds and says;
// judging is Python's job. It opens no socket.
package driver

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
)

// Garbage is collected only while the core is idle, because a collection reorders goroutines.
const (
	garbageBetweenSequences = 12 << 20
	// A sequence of a search makes far less.
	garbageWithinASequence = 64 << 20
	requestsPerWeighing    = 16
	// Only a request with thousands of asks gets this far.
	memoryLimit = 400 << 20
	// A loop that allocates must end as the scheduler's crash, before it takes the machine with it.
	hardMemoryLimit = 3 << 30
	// Go would let an endless recursion take a gigabyte, and seconds. The scheduler needs kilobytes.
	stackLimit = 8 << 20
)

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// collectAfter collects if so much has been allocated since the mark, which it then moves.
func collectAfter(garbage uint64, mark *uint64) {
	if allocated()-*mark > garbage {
		runtime.GC()
		// The finalizer goroutine must not wake in the middle of a step.
		runtime.Gosched()
		*mark = allocated()
	}
}

func setUpRuntime() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(memoryLimit)
	debug.SetMaxStack(stackLimit)
}

// Main does what the first argument says.
func Main() {
	setUpRuntime()
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: hardMemoryLimit, Max: hardMemoryLimit})
	connect()
	loadBlocks()
	switch os.Args[1] {
	case "describe":
		describe()
	case "serve":
		serve(&pipe{})
	case "bare":
		serve(newRecording())
	}
}

// A sequence is what a reset starts: a core, alone or behind a shim.
type sequence interface {
	apply(*request)
	writeReply(*encoder)
	writePoints(*encoder)
	writeDump(*encoder)
	writeOutside(*encoder, *request)
	forgetMessages()
	stop() bool
}

// begin is replaced in a driver that is built for the shim.
var begin = func(reset *request) sequence { return start(reset) }

// A source gives requests, and takes the outcome of each. It ends the process when it has no more.
type source interface {
	next() *request
	answer(sequence)
}

func serve(from source) {
	for reset, mark := from.next(), allocated(); ; {
		inBubble(reset, func() { reset = runSequence(reset, from) })
		collectAfter(garbageBetweenSequences, &mark)
	}
}

// inBubble gives each sequence a virtual time of its own, or old timers would keep old cores alive.
func inBubble(reset *request, run func()) {
	// Go's own order for small maps is one of eight rotations. An odd factor reaches each of them.
	runtime.YunicheckMapRand = reset.MapOrder * 0x9E3779B97F4A7C15
	runtime.YunicheckBubble(run)
}

// runSequence serves a reset and all that follows it, and returns the next reset.
func runSequence(reset *request, from source) *request {
	clearCoverage()
	s := begin(reset)
	from.answer(s)
	for count, mark := 1, allocated(); ; count++ {
		if count%requestsPerWeighing == 0 {
			collectAfter(garbageWithinASequence, &mark)
		}
		next := from.next()
		if next.Op == "reset" {
			if !s.stop() {
				// Goroutines cannot be killed. Python starts a new process and asks again.
				os.Exit(0)
			}
			return next
		}
		s.apply(next)
		from.answer(s)
	}
}
