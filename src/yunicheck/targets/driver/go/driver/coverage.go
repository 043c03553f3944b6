package driver

import (
	"runtime"
	"runtime/coverage"
	"slices"
	"strconv"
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
	// counterOf has nil for a block whose function has not been seen to run.
	counterOf []*uint32
	// sizeAt has, at the place of each header that has been seen, the block count.
	sizeAt []uint32
	// Each reply tells which of the watched blocks have run since their lastCount.
	watched   []int
	lastCount []uint32
)

// loadBlocks must run after every package has registered its counters, which they do in init.
func loadBlocks() {
	must(coverage.YunicheckBlocks(func(pkg, function uint32, file, name string, first, last, statements uint32) {
		path, inCore := strings.CutPrefix(file, coveredModule)
		if !inCore {
			return
		}
		if _, seen := firstBlock[functionID{pkg, function}]; !seen {
			firstBlock[functionID{pkg, function}] = len(blocks)
		}
		blocks = append(blocks, [5]any{path, first, last, statements, name})
	}))
	reported, counterOf, lastCount = make([]bool, len(blocks)), make([]*uint32, len(blocks)), make([]uint32, len(blocks))
	sizeAt = make([]uint32, len(runtime.YunicheckCounters()))
}

// clearCoverage forgets what the last teardown ran, which no test asked for.
func clearCoverage() {
	findCounters()
	clear(runtime.YunicheckCounters())
	clear(lastCount)
	deadlock.DropNestings()
}

// writeNewCoverage lists the blocks that this sequence ran and this process has not yet reported.
func writeNewCoverage(out *encoder) {
	var covered []int
	eachThatRan(func(block int, _ *uint32) {
		if !reported[block] {
			reported[block], covered = true, append(covered, block)
		}
	})
	out.json("covered", covered)
}

// writeJustRun tells how often each block ran since it was last called.
func writeJustRun(out *encoder) {
	out.open("counts", '{')
	eachThatRan(func(block int, counter *uint32) {
		out.number(strconv.Itoa(block), int64(*counter))
		*counter = 0
	})
	out.close('}')
}

func writeWatched(out *encoder) {
	if slices.ContainsFunc(watched, func(block int) bool { return counterOf[block] == nil }) {
		findCounters()
	}
	var ran []int
	for _, block := range watched {
		if counter := counterOf[block]; counter != nil && *counter != lastCount[block] {
			lastCount[block], ran = *counter, append(ran, block)
		}
	}
	out.json("ran", ran)
}

func eachThatRan(visit func(block int, counter *uint32)) {
	findCounters()
	for block, counter := range counterOf {
		if counter != nil && *counter != 0 {
			visit(block, counter)
		}
	}
}

// findCounters goes by the header that a function writes as it starts: its block count, its package from 1, its index.
// What it has found it keeps, since a closure counts on after its header has been cleared.
func findCounters() {
	const header = 3
	counters := runtime.YunicheckCounters()
	for at := 0; at < len(counters); at++ {
		if sizeAt[at] == 0 && counters[at] != 0 {
			sizeAt[at] = counters[at]
			if first, inCore := firstBlock[functionID{counters[at+1] - 1, counters[at+2]}]; inCore {
				for offset := range int(sizeAt[at]) {
					counterOf[first+offset] = &counters[at+header+offset]
				}
			}
		}
		if sizeAt[at] != 0 {
			at += header + int(sizeAt[at]) - 1
		}
	}
}
