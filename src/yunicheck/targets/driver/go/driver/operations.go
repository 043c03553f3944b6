package driver

import (
	"maps"
	"runtime"
	"strings"

	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

// ownOrder marks the order of one step. The overlay knows it too.
const ownOrder = 1 << 32

// apply performs one operation, and returns when the core can do no more by itself.
func (s *session) apply(r *request) {
	s.onlyAllocations = r.Op == "ask" || r.Op == "recover" || r.Op == "release" || r.Op == "schedule" || r.Op == "pause"
	switch r.Op {
	case "refuse":
		s.rm.refuse(placement{r.Key, r.Node}, r.While, r.Lifted)
	case "schedule":
		if r.MapOrder != 0 {
			defer func(usual uint64) { runtime.YunicheckMapRand = usual }(runtime.YunicheckMapRand)
			runtime.YunicheckMapRand = ownOrder | r.MapOrder
		}
		s.cycle()
	case "advance":
		s.advance(r.Seconds.duration())
	case "hold-rm", "answer-rm", "resume-rm", "fail-rm":
		s.rm.obey(r.Op)
	case "reload":
		s.reload(r)
	case "idle":
	case "scan":
		s.turn("scan", asReader, func() { scanOutstanding(s.core.Scheduler) })
	case "inspect":
		s.callAs(asReader, s.inspect)
	case "pause":
		s.pauses.arm(r)
	case "resume":
		s.pauses.resume(r.Goroutine)
	default:
		s.send(r)
	}
	runtime.YunicheckSettle()
}

func (s *session) cycle() {
	if s.looping["cycle"] {
		return
	}
	s.turn("quota", asTimer, s.preemptForQuotas)
	runtime.YunicheckSettle()
	s.turn("cycle", asCycle, func() { scheduleOnce(s.cluster) })
}

// preemptForQuotas is a turn of a loop that manual scheduling leaves off. Other cores do that in the cycle, or never.
func (s *session) preemptForQuotas() {
	if hasQuotaLoop {
		triggerQuotaPreemption(s.core.Scheduler)
	}
}

// turn runs one turn of a loop, unless the last is still under way: the real core has one goroutine for each.
func (s *session) turn(loop, part string, body func()) {
	if !s.looping[loop] {
		s.looping[loop] = true
		s.callAs(part, func() {
			body()
			s.looping[loop] = false
		})
	}
}

// An answer does not say which reload it is for, so they are heard in the order in which the core takes them.
func (s *session) reload(r *request) {
	s.noteResolver(r)
	extra := maps.Clone(settings)
	maps.Copy(extra, r.Settings)
	earlier, heard := s.reloadHeard, make(chan struct{})
	s.reloadHeard = heard
	s.call(func() {
		defer close(heard)
		err := s.core.RMProxy.UpdateConfiguration(&si.UpdateConfigurationRequest{
			RmID: rmID, PolicyGroup: policyGroup, Config: string(r.Config), ExtraConfig: extra,
		})
		if earlier != nil {
			<-earlier
		}
		s.rm.hearReload(err)
	})
}

// noteResolver keeps a configured resolver from ever being asked. It would go to the operating system or to an LDAP server.
func (s *session) noteResolver(r *request) {
	s.namesResolver = s.namesResolver || strings.Contains(strings.ToLower(string(r.Config)), "usergroupresolver")
}
