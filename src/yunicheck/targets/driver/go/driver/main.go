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

func collect() {
	runtime.GC()
	// The finalizer goroutine must not wake in the middle of a step.
	runtime.Gosched()
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Main does what the first argument says.
func Main() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(memoryLimit)
	debug.SetMaxStack(stackLimit)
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

// A source gives requests, and takes the outcome of each.
type source interface {
	// next returns nil at the end.
	next() *request
	answer(sequence)
}

func serve(from source) {
	next := from.next()
	for atLastCollection := allocated(); next != nil; {
		// Go's own order for small maps is one of eight rotations. An odd factor reaches each of them.
		runtime.YunicheckMapRand = next.MapOrder * 0x9E3779B97F4A7C15
		// A new bubble for each sequence, or old timers would keep old cores alive.
		runtime.YunicheckBubble(func() { next = runSequence(next, from) })
		if allocated()-atLastCollection > garbageBetweenSequences {
			collect()
			atLastCollection = allocated()
		}
	}
}

// runSequence serves a reset and all that follows it, and returns the next reset.
func runSequence(reset *request, from source) *request {
	clearCoverage()
	s := begin(reset)
	from.answer(s)
	for count, atLastCollection := 1, allocated(); ; count++ {
		if count%requestsPerWeighing == 0 && allocated()-atLastCollection > garbageWithinASequence {
			collect()
			atLastCollection = allocated()
		}
		next := from.next()
		if next == nil {
			os.Exit(0)
		}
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
