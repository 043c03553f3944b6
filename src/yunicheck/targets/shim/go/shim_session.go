// The files named shim_*.go join package driver when it is built for yunikorn-k8shim.
//
// Nothing here may call shim.NewShimScheduler, client.NewAPIFactory or client.NewKubeClient. They load the
// user's credentials, and would act on a real cluster.

package driver

import (
	"maps"
	"runtime"
	"time"

	"github.com/apache/yunikorn-core/pkg/events"
	"github.com/apache/yunikorn-k8shim/pkg/cache"
	posted "github.com/apache/yunikorn-k8shim/pkg/common/events"
	"github.com/apache/yunikorn-k8shim/pkg/conf"
	"github.com/apache/yunikorn-k8shim/pkg/dispatcher"
	"github.com/apache/yunikorn-k8shim/pkg/log"
	"github.com/apache/yunikorn-k8shim/pkg/plugin/predicates"
	"github.com/apache/yunikorn-k8shim/pkg/shim"
	deadlock "github.com/sasha-s/go-deadlock"
	"go.uber.org/zap"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/util/feature"
)

// A shim that has not finished with a failed call after this long is not going to. rm/history.py has the same.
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
	*log.RootLogger() = *zap.New(logSink{LevelEnabler: zap.DebugLevel, take: printLine}, zap.AddCaller())
	log.UpdateLoggingConfig(settings)
	configure(nil)
	predicates.EnableOptionalKubernetesFeatureGates()
	// Our cluster has no devices. Their tracker would wait for ever, and each sequence would need a new process.
	_ = feature.DefaultMutableFeatureGate.Set("DRADeviceTaints=false")
}

// configured has the scenario's settings that the shim last started with. It keeps them in a global.
var configured map[string]string

func configure(service map[string]string) {
	configured = service
	own := &v1.ConfigMap{Data: map[string]string{
		"log.level":         "DPANIC",
		conf.CMSvcClusterID: rmID,
		// Longer than any scenario. The loop takes its first turn by itself, and the rest when a step says so.
		conf.CMSvcSchedulingInterval: "10000h",
	}}
	must(conf.UpdateConfigMaps([]*v1.ConfigMap{{Data: service}, own}, true))
}

// shimSession is a core with the real shim as its resource manager, and a cluster in front of that.
type shimSession struct {
	*session
	kube     *kubernetesCluster
	link     *link
	context  *cache.Context
	shim     *shim.KubernetesShim
	callback *cache.AsyncRMCallback
	recorder recorder
	// parts has the core's steps since the last reply, already encoded.
	parts encoder
	// asked is "save" or "journal", if the next reply is to give that.
	asked string
	// sentOfCluster is what Python was last told of Kubernetes and the shim.
	sentOfCluster sentTables
	// These save working out each version of a pod again.
	sizes     map[*v1.Pod]v1.ResourceList
	manifests map[*v1.Pod][]byte
}

func startShim(reset *request) *shimSession {
	resetMetrics()
	s := &shimSession{
		session: boot(reset), recorder: recorder{seen: map[[5]string]bool{}}, sentOfCluster: sentTables{},
		sizes: map[*v1.Pod]v1.ResourceList{}, manifests: map[*v1.Pod][]byte{},
	}
	s.outside.listen()
	posted.SetRecorder(&s.recorder)
	s.kube = newCluster(s.session, reset)
	if !maps.Equal(configured, s.kube.Service) {
		configure(s.kube.Service)
	}
	if printsLog {
		log.UpdateLoggingConfig(settings)
	}
	s.link = &link{SchedulerAPI: s.core.RMProxy, session: s.session, tap: newTap(s.rm), inForce: &s.kube.InForce}
	provider := newProvider(s.kube, s.link)
	// The dispatcher is made once for the process, and its channels belong to the bubble that made them.
	dispatcher.UnregisterAllEventHandlers()
	initDispatcher()
	s.context = cache.NewContext(provider)
	s.callback = cache.NewAsyncRMCallback(s.context)
	s.shim = newShim(s.context, provider, s.callback)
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
	case "save", "journal":
		s.asked = r.Op
	case "idle":
	case "tick":
		s.tick()
	case "schedule":
		s.tick()
		s.relay()
		clear(s.rm.refused)
		fallthrough
	case "hold-rm", "answer-rm", "resume-rm", "scan", "pause", "resume":
		s.session.apply(r)
		s.notePart(nil)
	case "inspect":
		s.callAs(asReader, s.inspectShim)
		s.session.apply(r)
		s.notePart(nil)
	case "advance":
		wasBlocked, returned := s.rm.blocked > 0, s.link.tap.returned
		s.session.apply(r)
		if wasBlocked && s.link.tap.returned > returned {
			s.noteCatchingUp()
		} else {
			s.notePart(nil)
		}
		s.kube.reconcile()
		runtime.YunicheckSettle()
	default:
		wasBlocked := s.rm.blocked > 0 && len(s.pauses.stopped) == 0
		s.kube.apply(r)
		runtime.YunicheckSettle()
		if wasBlocked {
			s.noteCatchingUp()
		}
	}
	s.relay()
}

// inspectShim has the shim give its part of the state dump, and post the core's events.
func (s *shimSession) inspectShim() {
	_, _ = s.callback.GetStateDump()
	if system, hasStore := events.GetEventSystem().(*events.EventSystemImpl); hasStore {
		s.callback.SendEvent(system.Store.CollectEvents())
	}
}

// noteCatchingUp records what the core did once a callback that was blocked in the shim could go on.
func (s *shimSession) noteCatchingUp() {
	s.onlyAllocations = false
	s.notePart(func(out *encoder) { out.text("op", "answer-rm") })
}

func (s *shimSession) tick() {
	s.turn("tick", asLoop, func() { tickShim(s.shim) })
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
		if next.describe != nil {
			s.notePart(next.describe)
		}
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
		var refused [][2]string
		for pair := range s.rm.refused {
			refused = append(refused, [2]string{pair.key, pair.node})
		}
		out.json("refused", refused)
	}
	s.writeProgress(out)
	out.close('}')
}

// writeReply answers one request. targets/shim/wire.py has the shape.
func (s *shimSession) writeReply(out *encoder) {
	if s.asked != "" {
		// It has the shim's random names for placeholders.
		out.unsteady(func() { out.text("saved", asJSON(map[string]any{"save": s.kube, "journal": s.kube.journal}[s.asked])) })
		s.asked = ""
		return
	}
	// The parts may hold stacks, which their own digest leaves out.
	out.note(string(s.parts.appendDigest(nil)))
	out.unsteady(func() { out.list("parts", &s.parts) })
	s.onlyAllocations = true
	s.writeProgress(out)
	s.writeCluster(out)
	out.list("posted", &s.recorder.untold)
	s.writeProblem(out, s.stuck())
}

// retrying tells whether the shim may be sleeping, with a lock held or in a callback, before it tries a call again.
func (s *shimSession) retrying() bool {
	return (len(deadlock.Holds) > 0 || s.rm.blocked > 0) && time.Since(s.kube.faults.lastFailure) < longestRetry
}

func (s *shimSession) stuck() bool {
	return len(s.kube.faults.waiting) == 0 && !s.retrying() && s.session.stuck()
}

func (s *shimSession) stop() bool {
	s.rm.obey("resume-rm")
	s.pauses.resume("")
	s.kube.faults.end()
	s.kube.faults.resumeBinds()
	runtime.YunicheckSettle()
	s.relay()
	if s.retrying() || len(s.kube.faults.waiting) > 0 {
		// That is cheaper than a new process.
		time.Sleep(longestRetry)
		s.relay()
	}
	if s.session.stuck() {
		return false
	}
	// The shim's own Stop ends only one of its two loops, since the process is about to exit.
	close(shimStop.of(pointer(s.shim)))
	s.call(dispatcher.Stop)
	s.call(shimPlaceholders.of(pointer(s.shim)).Stop)
	return s.session.stop()
}
