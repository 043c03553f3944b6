package driver

import (
	"math/rand/v2"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
	yielding "github.com/sasha-s/go-deadlock"
)

//go:linkname checkHealth github.com/apache/yunikorn-core/pkg/scheduler.(*HealthChecker).runOnce
func checkHealth(*scheduler.HealthChecker)

// A lane is one of the goroutines that production runs in a loop. It does its jobs in order.
type lane chan *request

// Enough for a whole sequence. What does not fit is dropped, as a ticker would.
const laneLength = 512

func (l lane) post(job *request) {
	unordered(func() {
		select {
		case l <- job:
		default:
		}
	})
}

// front is a real shim with its cluster, in place of our resource manager.
type front interface {
	// take tells whether it has left nothing of the step for the core.
	take(*request) bool
	stir()
	// letGo ends all holds and faults, and counts the allocations that were placed.
	letGo() int
	stop() bool
}

// startFreeShim is set in a driver that is built for the shim.
var startFreeShim func(*request, *freeSession)

// freeSession is one scheduler whose goroutines are never waited for in a way that orders them.
type freeSession struct {
	// plain translates requests. Its resource manager and its snapshots are not used.
	plain          *session
	rm             *freeRM
	shim           front
	cycles, scans  lane
	quota, reloads lane
	readers        []lane
	lanes          []lane
	// How often a step gets to finish before the next, and how often the loops run unasked, as 1 in so many.
	settleOneIn, stirOneIn int
}

func oneOf(choices ...int) int { return choices[rand.N(len(choices))] }

func startFree(reset *request, steps []*request) *freeSession {
	yielding.YieldOneIn(oneOf(2, 8, 32))
	// Each event bumps an atomic counter, which orders all that came before it and so hides races.
	settings["event.trackingEnabled"] = strconv.FormatBool(rand.N(4) == 0)
	f := &freeSession{rm: newFreeRM(steps), settleOneIn: oneOf(1, 2, 2, 4), stirOneIn: oneOf(2, 6, 20)}
	if startFreeShim != nil {
		startFreeShim(reset, f)
	} else {
		f.plain = boot(reset)
		// If it refuses the configuration, the first request says so.
		go f.plain.register(reset, f.rm)
	}
	// Start-up is not under test, so this wait does order it before all else.
	runtime.YunicheckSettle()
	f.openLanes(steps)
	return f
}

func (f *freeSession) openLanes(steps []*request) {
	s := f.plain
	f.cycles = f.newLane(func(*request) { scheduleOnce(s.cluster) })
	f.scans = f.newLane(func(*request) { scanOutstanding(s.core.Scheduler) })
	f.quota = f.newLane(func(*request) { s.preemptForQuotas() })
	f.reloads = f.newLane(func(r *request) {
		// A rejected reload is part of the test.
		_ = s.core.RMProxy.UpdateConfiguration(&si.UpdateConfigurationRequest{
			RmID: rmID, PolicyGroup: policyGroup, Config: string(r.Config), ExtraConfig: settings,
		})
	})
	checker, paths := scheduler.NewHealthChecker(s.cluster), append(s.openWebApp(), pathsAbout(s.partition, steps)...)
	browse := func(*request) { get(paths[rand.N(len(paths))]) }
	f.readers = []lane{
		f.newLane(func(*request) { checkHealth(checker) }),
		f.newLane(func(*request) { monitorNodes(s.monitor()) }),
		// The web server gives each request a goroutine. Two are enough for a race.
		f.newLane(browse),
		f.newLane(browse),
	}
}

// pathsAbout adds what an inspect step leaves out for its cost.
func pathsAbout(partition string, steps []*request) []string {
	paths := []string{"/ws/v1/clusters", "/ws/v1/config", "/ws/v1/events/batch"}
	for _, r := range steps {
		if r.Op == "add-app" {
			paths = append(paths, "/ws/v1/partition/"+url.PathEscape(partition)+"/queue/"+url.PathEscape(r.Queue)+"/applications")
		}
	}
	return paths
}

func (f *freeSession) newLane(do func(*request)) lane {
	jobs := make(lane, laneLength)
	f.lanes = append(f.lanes, jobs)
	go func() {
		for {
			var job *request
			unordered(func() { job = <-jobs })
			if job == endOfLane {
				return
			}
			do(job)
		}
	}()
	return jobs
}

var endOfLane = &request{}

// feed sends the steps in order, often before the last has had its effect.
func (f *freeSession) feed(steps []*request) {
	for _, r := range steps {
		if rand.N(f.stirOneIn) == 0 {
			f.stir()
		}
		f.apply(r)
		if r.Op == "advance" {
			// Timers that have just fired meet the next step.
			continue
		}
		if rand.N(f.settleOneIn) == 0 {
			unordered(runtime.YunicheckSettle)
		} else if rand.N(2) == 0 {
			yielding.GiveWay()
		}
	}
}

// stir runs some of the loops that production runs all the time, whatever the RM is doing.
func (f *freeSession) stir() {
	if f.shim != nil && rand.N(2) == 0 {
		f.shim.stir()
	}
	for _, each := range append([]lane{f.cycles, f.scans, f.quota}, f.readers...) {
		if rand.N(2) == 0 {
			each.post(nil)
		}
	}
}

func (f *freeSession) apply(r *request) {
	if f.shim != nil && f.shim.take(r) {
		return
	}
	switch r.Op {
	case "schedule":
		f.quota.post(nil)
		f.cycles.post(nil)
	case "scan":
		f.scans.post(nil)
	case "inspect":
		for _, reader := range f.readers {
			reader.post(nil)
		}
	case "reload":
		f.reloads.post(r)
	case "advance":
		f.advance(r.Seconds.duration())
	case "refuse":
		f.rm.refuse(r)
	case "hold-rm", "answer-rm", "resume-rm", "fail-rm":
		f.rm.obey(r.Op)
	default:
		if r.Op == "release" && r.Reason != "stopped" && !f.rm.wasAsked(r) {
			// This run has gone another way than the one that the steps were made for.
			return
		}
		f.plain.send(r)
	}
}

// advance wakes whenever one of the core's timers fires, or nothing would ever run beside them.
func (f *freeSession) advance(left time.Duration) {
	for left > 0 {
		unordered(runtime.YunicheckSettle)
		step := time.Duration(runtime.YunicheckNextCallback(int64(left)))
		time.Sleep(step)
		if left -= step; left > 0 {
			f.stir()
			if left <= lateBy {
				return
			}
		}
	}
}

// Generated jumps end a second after a timer. Ending them at the timer lets it meet the RM's next request.
const lateBy = time.Second

// finish waits for all that is under way. Only now may the wait order anything.
func (f *freeSession) finish() (placed int, problem *crash) {
	f.rm.obey("resume-rm")
	if f.shim != nil {
		placed = f.shim.letGo()
	}
	runtime.YunicheckSettle()
	// A lane waits out of the detector's sight, so only its end orders what it did before what is read here.
	if !f.closeLanes() || yielding.Blocked() > 0 {
		return placed + f.rm.placed, &crash{Kind: "deadlock", Stacks: stackDump(true)}
	}
	return placed + f.rm.placed, dpanic
}

// closeLanes tells whether each was idle.
func (f *freeSession) closeLanes() bool {
	for _, each := range f.lanes {
		each.post(endOfLane)
	}
	runtime.YunicheckSettle()
	return !slices.ContainsFunc(f.lanes, func(each lane) bool { return len(each) > 0 })
}

// stop tears the scheduler down, and tells whether all its goroutines ended.
func (f *freeSession) stop() bool {
	if f.shim != nil {
		return f.shim.stop()
	}
	go f.plain.core.StopAll()
	runtime.YunicheckSettle()
	return runtime.YunicheckOthers() == 0
}
