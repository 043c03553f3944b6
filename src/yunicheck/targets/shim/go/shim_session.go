// The files named shim_*.go join package driver when it is built for yunikorn-k8shim.
//
// Nothing here may call shim.NewShimScheduler, client.NewAPIFactory or client.NewKubeClient. They load the
// user's credentials, and would act on a real cluster.

package driver

import (
	"runtime"
	"time"

	"github.com/apache/yunikorn-k8shim/pkg/cache"
	"github.com/apache/yunikorn-k8shim/pkg/conf"
	"github.com/apache/yunikorn-k8shim/pkg/dispatcher"
	"github.com/apache/yunikorn-k8shim/pkg/log"
	"github.com/apache/yunikorn-k8shim/pkg/plugin/predicates"
	"github.com/apache/yunikorn-k8shim/pkg/shim"
	deadlock "github.com/sasha-s/go-deadlock"
	"go.uber.org/zap"
	v1 "k8s.io/api/core/v1"
)

const shimPrefix = "github.com/apache/yunikorn-k8shim/"

// A shim that has not finished with a failed bind after this long is not going to. rm/past.py has the same.
const longestRetry = 150 * time.Second

func init() {
	coveredModule = shimPrefix
	begin = func(reset *request) sequence {
		if reset.Shim {
			return startShim(reset)
		}
		return start(reset)
	}
	// The shim's own log goes to standard output, where the last words before an exit would be lost.
	*log.RootLogger() = *zap.New(printer{LevelEnabler: zap.DebugLevel}, zap.AddCaller())
	log.UpdateLoggingConfig(settings)
	own := &v1.ConfigMap{Data: map[string]string{
		"log.level":         "DPANIC",
		conf.CMSvcClusterID: rmID,
		// Longer than any scenario. The loop takes its first turn by itself, and the rest when a step says so.
		conf.CMSvcSchedulingInterval: "10000h",
	}}
	must(conf.UpdateConfigMaps([]*v1.ConfigMap{nil, own}, true))
	predicates.EnableOptionalKubernetesFeatureGates()
}

// shimSession is a core with the real shim as its resource manager, and a cluster in front of that.
type shimSession struct {
	*session
	api     *apiServer
	link    *link
	context *cache.Context
	shim    *shim.KubernetesShim
	// parts has the core's steps since the last reply, already encoded.
	parts  encoder
	saving bool
	told   toldOfCluster
}

func startShim(reset *request) *shimSession {
	if printsLog {
		log.UpdateLoggingConfig(settings)
	}
	s := &shimSession{session: boot(reset)}
	s.link = &link{SchedulerAPI: s.core.RMProxy, session: s.session, nodes: map[string]bool{}}
	s.api = newAPIServer(s.session, reset)
	provider := newProvider(s.api, s.link)
	// The dispatcher is made once for the process, and its channels belong to the bubble that made them.
	dispatcher.UnregisterAllEventHandlers()
	initDispatcher()
	s.context = cache.NewContext(provider)
	s.shim = newShim(s.context, provider, cache.NewAsyncRMCallback(s.context))
	s.call(func() {
		if err := s.shim.Run(); err != nil {
			s.refusal = err.Error()
		}
	})
	runtime.YunicheckSettle()
	s.notePart(nil)
	s.relay()
	return s
}

// apply performs one operation, and returns when neither shim nor core can do more by itself.
func (s *shimSession) apply(r *request) {
	switch r.Op {
	case "save":
		s.saving = true
	case "tick":
		s.tick()
	case "schedule":
		s.tick()
		s.relay()
		clear(s.rm.refused)
		fallthrough
	case "advance", "hold-rm", "answer-rm", "resume-rm", "scan", "inspect":
		s.session.apply(r)
		s.notePart(nil)
	default:
		wasBlocked := s.rm.blocked > 0
		s.api.apply(r)
		runtime.YunicheckSettle()
		if wasBlocked {
			s.onlyAllocations = false
			s.notePart(func(out *encoder) { out.text("op", "answer-rm") })
		}
	}
	s.relay()
}

func (s *shimSession) tick() {
	s.turn("tick", "", func() { tickShim(s.shim) })
	runtime.YunicheckSettle()
}

// relay hands the shim's requests to the core one at a time, so that each can be judged by itself.
func (s *shimSession) relay() {
	for len(s.link.queued) > 0 && dpanic == nil {
		next := s.link.queued[0]
		s.link.queued = s.link.queued[1:]
		s.onlyAllocations = next.aboutAllocations
		must(next.send())
		runtime.YunicheckSettle()
		s.notePart(next.describe)
	}
}

// notePart records one step of the core. Without describe, its request is the operation itself.
func (s *shimSession) notePart(describe func(*encoder)) {
	out := &s.parts
	out.item()
	if describe != nil {
		out.open("request", '{')
		describe(out)
		out.close('}')
	} else {
		s.writeRefusals(out)
	}
	s.writeProgress(out)
	out.close('}')
}

func (s *shimSession) writeRefusals(out *encoder) {
	out.open("refused", '[')
	for pair := range s.rm.refused {
		out.item()
		out.text("key", pair.key)
		out.text("node", pair.node)
		out.close('}')
	}
	out.close(']')
}

// writeReply answers one request. targets/shim/wire.py has the shape.
func (s *shimSession) writeReply(out *encoder) {
	if s.saving {
		s.saving = false
		out.text("saved", asJSON(s.api.stored))
		return
	}
	out.open("parts", '[')
	out.bytes = append(out.bytes, s.parts.bytes...)
	out.close(']')
	s.parts.bytes = s.parts.bytes[:0]
	s.onlyAllocations = true
	s.writeProgress(out)
	s.writeCluster(out)
	s.writeProblem(out, s.stuck())
}

// retrying tells whether the shim may be sleeping, with a lock held, before it tries a bind again.
func (s *shimSession) retrying() bool {
	return len(deadlock.Holds) > 0 && time.Since(s.api.binds.lastFailure) < longestRetry
}

func (s *shimSession) stuck() bool {
	return len(s.api.binds.waiting) == 0 && !s.retrying() && s.session.stuck()
}

func (s *shimSession) stop() bool {
	s.rm.resume()
	clear(s.api.binds.failing)
	s.api.binds.resume()
	runtime.YunicheckSettle()
	s.relay()
	if s.session.stuck() {
		return false
	}
	// The shim's own Stop ends only one of its two loops, since the process is about to exit.
	close(shimStop.of(pointer(s.shim)))
	s.call(dispatcher.Stop)
	s.call(shimPlaceholders.of(pointer(s.shim)).Stop)
	return s.session.stop()
}
