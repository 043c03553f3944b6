package driver

import (
	"runtime"
	"runtime/coverage"
	"strings"

	deadlock "github.com/sasha-s/go-deadlock"
)

const corePrefix = "github.com/apache/yunikorn-core/"

// coveredModule is the shim in a driver that is built for it.
var coveredModule = corePrefix

type functionID struct{ pkg, function uint32 }

var (
	// blocks has the file, first line, last line, statement count and function of each block of the core.
	blocks     [][5]any
	firstBlock = map[functionID]int{}
	reported   []bool
)

// loadBlocks must run after every package has registered its counters, which they do in init.
func loadBlocks() {
	err := coverage.YunicheckBlocks(func(pkg, function uint32, file, name string, first, last, statements uint32) {
		path, inCore := strings.CutPrefix(file, coveredModule)
		if !inCore {
			return
		}
		if _, seen := firstBlock[functionID{pkg, function}]; !seen {
			firstBlock[functionID{pkg, function}] = len(blocks)
		}
		blocks = append(blocks, [5]any{path, first, last, statements, name})
	})
	if err != nil {
		giveUp(err.Error())
	}
	reported = make([]bool, len(blocks))
}

// clearCoverage forgets what the last teardown ran, which no test asked for.
func clearCoverage() {
	clear(runtime.YunicheckCounters())
	deadlock.DropNestings()
}

// writeNewCoverage lists the blocks that this sequence ran and this process has not yet reported.
func writeNewCoverage(out *encoder) {
	writeCovered(out, func(block int, _ *uint32) bool {
		isNew := !reported[block]
		reported[block] = true
		return isNew
	})
}

// writeJustRun lists the blocks that ran since it was last called.
func writeJustRun(out *encoder) {
	// The headers stay, as a goroutine in a loop does not enter its function again.
	writeCovered(out, func(_ int, counter *uint32) bool {
		*counter = 0
		return true
	})
}

func writeCovered(out *encoder, wanted func(block int, counter *uint32) bool) {
	// A function that has run has a header of three words: its block count, its package from 1, its index.
	const header = 3
	counters := runtime.YunicheckCounters()
	out.open("covered", '[')
	for at := 0; at < len(counters); at++ {
		size := int(counters[at])
		if size == 0 {
			continue
		}
		if at+header+size > len(counters) {
			break
		}
		first, inCore := firstBlock[functionID{counters[at+1] - 1, counters[at+2]}]
		for offset := range size {
			if counter := &counters[at+header+offset]; inCore && *counter != 0 && wanted(first+offset, counter) {
				out.element(int64(first + offset))
			}
		}
		at += header + size - 1
	}
	out.close(']')
}
