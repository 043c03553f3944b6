// The files named free_*.go join package driver only in the build with the race detector.

package driver

import (
	"os"
	"runtime"
)

const sequencesPerCollection = 32

// RunFree does what the first argument says.
func RunFree() {
	// The detector judges by what orders two accesses, not by whether they overlap, so one thread will do.
	setUpRuntime()
	if os.Args[1] == "probe" {
		runtime.YunicheckBubble(raceOnPurpose)
		return
	}
	connect()
	for count := 1; ; count++ {
		reset := parseRequest(readLine())
		inBubble(reset, func() { serveFree(reset) })
		if count%sequencesPerCollection == 0 {
			runtime.GC()
		}
	}
}

// serveFree answers twice, so that what the teardown reports can be told apart. It is not under test.
// The detector writes its own reports to standard error.
func serveFree(reset *request) {
	var steps []*request
	for next := parseRequest(readLine()); next.Op != "run"; next = parseRequest(readLine()) {
		steps = append(steps, next)
	}
	f := startFree(reset, steps)
	f.feed(steps)
	placed, problem := f.finish()
	tell(map[string]any{"placed": placed, "problem": problem})
	readLine()
	if !f.stop() {
		// Goroutines cannot be killed. Python starts a new process.
		os.Exit(0)
	}
	tell("stopped")
}

// Seen by the detector, our own signalling would order the core's accesses in ways that production does not,
// and hide their races.
func init() {
	unordered = func(signal func()) {
		runtime.RaceDisable()
		signal()
		runtime.RaceEnable()
	}
}

var racedOn int

// raceOnPurpose shows that the detector works on this machine, and that our way of waiting hides nothing.
func raceOnPurpose() {
	go func() { racedOn++ }()
	unordered(runtime.YunicheckSettle)
	racedOn++
}
