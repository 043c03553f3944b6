// The files named free_*.go join package driver only in the build with the race detector.

package driver

import (
	"os"
	"runtime"
	"runtime/debug"
)

const sequencesPerCollection = 32

// freeReply answers a whole sequence. The detector writes its own reports to standard error.
type freeReply struct {
	Placed int    `json:"placed"`
	Crash  string `json:"crash"`
	Text   string `json:"text"`
	Stacks string `json:"stacks"`
}

// RunFree does what the first argument says.
func RunFree() {
	// The detector judges by what orders two accesses, not by whether they overlap, so one thread will do.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(memoryLimit)
	debug.SetMaxStack(stackLimit)
	if os.Args[1] == "probe" {
		runtime.YunicheckBubble(raceOnPurpose)
		return
	}
	connect()
	for count := 1; ; count++ {
		reset, steps := readSequence()
		runtime.YunicheckMapRand = reset.MapOrder * 0x9E3779B97F4A7C15
		runtime.YunicheckBubble(func() { serveFree(reset, steps) })
		if count%sequencesPerCollection == 0 {
			runtime.GC()
		}
	}
}

// serveFree answers twice, so that what the teardown reports can be told apart. It is not under test.
func serveFree(reset *request, steps []*request) {
	f := startFree(reset, steps)
	f.feed(steps)
	tell(f.finish())
	readRequest()
	if !f.stop() {
		// Goroutines cannot be killed. Python starts a new process.
		os.Exit(0)
	}
	tell(freeReply{})
}

func readSequence() (reset *request, steps []*request) {
	reset = readRequest()
	for next := readRequest(); next.Op != "run"; next = readRequest() {
		steps = append(steps, next)
	}
	return reset, steps
}

func readRequest() *request {
	line, err := input.ReadBytes('\n')
	if err != nil {
		os.Exit(0)
	}
	return parseRequest(line)
}

// unordered does our own signalling out of the detector's sight. Seen, it would order the core's accesses
// in ways that production does not, and hide their races.
func unordered(signal func()) {
	runtime.RaceDisable()
	signal()
	runtime.RaceEnable()
}

var racedOn int

// raceOnPurpose shows that the detector works on this machine, and that our way of waiting hides nothing.
func raceOnPurpose() {
	go func() { racedOn++ }()
	unordered(runtime.YunicheckSettle)
	racedOn++
}
