package driver

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	deadlock "github.com/sasha-s/go-deadlock"
)

// pause stops the first goroutine of a part that comes to its nth lock within a function.
type pause struct {
	part, function string
	locksLeft      int
	// The rest is set once it has stopped one.
	goroutine uint64
	since     time.Time
	functions []string
	goOn      chan struct{}
}

type partIn struct{ part, function string }

type pauses struct {
	armed, stopped []*pause
	// locksIn counts since the points were last asked for. It is nil until they are.
	locksIn map[partIn]int
	// points has the places at which a pause could have stopped a goroutine.
	points encoder
}

func (p *pauses) arm(r *request) {
	p.armed = append(p.armed, &pause{part: r.Goroutine, function: ornaments.Replace(r.Function), locksLeft: r.Occurrence})
	deadlock.Before = p.beforeLock
}

// resume lets goroutines go on, one at a time and the longest stopped first. An empty part means all.
func (p *pauses) resume(part string) {
	meant := func(each *pause) bool { return part == "" || each.part == part }
	if part == "" {
		p.armed = nil
	}
	for at := slices.IndexFunc(p.stopped, meant); at >= 0; at = slices.IndexFunc(p.stopped, meant) {
		close(p.stopped[at].goOn)
		p.stopped = slices.Delete(p.stopped, at, at+1)
		runtime.YunicheckSettle()
		if part != "" {
			break
		}
	}
	if len(p.armed) == 0 && p.locksIn == nil {
		deadlock.Before = nil
	}
}

func (p *pauses) beforeLock(wanted deadlock.Hold) {
	part := ownPart()
	if part == "" || !isScheduling(wanted.Site.Function) || printing[wanted.Goroutine] {
		return
	}
	functions := ownFunctions()
	if p.locksIn != nil && len(functions) > 0 {
		p.notePoint(part, functions, wanted)
	}
	var due *pause
	for _, each := range p.armed {
		if each.part == part && slices.ContainsFunc(functions, each.isMeant) {
			if each.locksLeft--; each.locksLeft <= 0 && due == nil {
				due = each
			}
		}
	}
	if due != nil {
		due.goroutine, due.since, due.functions, due.goOn = wanted.Goroutine, time.Now(), functions, make(chan struct{})
		p.armed = slices.DeleteFunc(p.armed, func(each *pause) bool { return each == due })
		p.stopped = append(p.stopped, due)
		<-due.goOn
	}
}

// isMeant also takes a name with its package, as stacks have it.
func (p *pause) isMeant(function string) bool {
	return function == p.function || strings.HasSuffix(p.function, "."+function)
}

// notePoint names a point by the function in which it comes earliest, and so depends least on other code.
func (p *pauses) notePoint(part string, functions []string, wanted deadlock.Hold) {
	best, occurrence := "", math.MaxInt
	for _, function := range functions {
		p.locksIn[partIn{part, function}]++
		if count := p.locksIn[partIn{part, function}]; count <= occurrence {
			best, occurrence = function, count
		}
	}
	out := &p.points
	out.item()
	out.text("goroutine", part)
	out.text("function", best)
	writeCount(out, "occurrence", occurrence)
	out.time("at_ms", time.Now())
	out.text("taker", takerName(wanted.Site.Function))
	out.texts("holders", holdersOf(wanted.Goroutine))
	// The core has too many points to give each its stack.
	if strings.HasPrefix(wanted.Site.Function, shimPrefix) {
		out.texts("functions", functions)
	}
	out.close('}')
}

// holdersOf lists the functions that took the locks which a goroutine holds.
func holdersOf(goroutine uint64) (functions []string) {
	for _, hold := range deadlock.Holds {
		if hold.Goroutine == goroutine {
			functions = append(functions, takerName(hold.Site.Function))
		}
	}
	return functions
}

// writePoints lists the points since the last time, and notes them from now on.
func (s *session) writePoints(out *encoder) {
	out.list("points", &s.pauses.points)
	s.pauses.locksIn, deadlock.Before = map[partIn]int{}, s.pauses.beforeLock
}

// writePaused tells who stands still, and which pauses have yet to stop anyone.
func (s *session) writePaused(out *encoder) {
	var armed []string
	for _, each := range s.pauses.armed {
		armed = append(armed, each.function)
	}
	out.texts("armed", armed)
	writeItems(out, "paused", s.pauses.stopped, func(each *pause) {
		out.text("goroutine", each.part)
		out.time("since_ms", each.since)
		out.texts("functions", each.functions)
		out.texts("holders", holdersOf(each.goroutine))
	})
}
