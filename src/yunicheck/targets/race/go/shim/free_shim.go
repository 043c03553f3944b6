// This file joins package driver only in the build that has both the race detector and a shim.

package driver

import (
	"runtime"
	"slices"
	"time"

	posted "github.com/apache/yunikorn-k8shim/pkg/common/events"
	yielding "github.com/sasha-s/go-deadlock"
)

var toKubernetes int64

func init() {
	fromServer = func() { runtime.RaceAcquire(pointer(&toKubernetes)) }
	toServer = func() { runtime.RaceReleaseMerge(pointer(&toKubernetes)) }
	startFreeShim = func(reset *request, f *freeSession) {
		s := startShim(reset)
		s.link.direct = true
		posted.SetRecorder(posted.NewMockedRecorder())
		f.plain, f.shim = s.session, &freeShim{
			shimSession: s,
			ticks:       f.newLane(func(*request) { tickShim(s.shim) }),
			dumps:       f.newLane(func(*request) { s.inspectShim() }),
		}
	}
}

// freeShim has the stepped driver's Kubernetes, which takes no locks. Python drops the reports about that.
type freeShim struct {
	*shimSession
	ticks, dumps lane
}

func (s *freeShim) stir() { s.ticks.post(nil) }

// take changes Kubernetes in the detector's sight. The informers' stores order accesses in production too.
func (s *freeShim) take(r *request) bool {
	fromServer()
	defer toServer()
	s.kube.reconcile()
	switch r.Op {
	case "tick", "schedule":
		s.ticks.post(nil)
	case "inspect":
		s.dumps.post(nil)
	case "scan", "advance":
	case "hold-rm", "answer-rm", "resume-rm":
		s.rm.obey(r.Op)
	default:
		s.kube.apply(r)
	}
	return !slices.Contains([]string{"schedule", "inspect", "scan", "advance"}, r.Op)
}

func (s *freeShim) letGo() (placed int) {
	unordered(func() {
		s.rm.obey("resume-rm")
		s.kube.faults.end()
		s.kube.faults.resumeBinds()
		runtime.YunicheckSettle()
	})
	if yielding.Blocked()+s.rm.blocked+len(s.kube.faults.waiting) > 0 {
		time.Sleep(longestRetry)
	}
	for _, each := range s.rm.messages {
		if each.kind == "placed" {
			placed++
		}
	}
	return placed
}
