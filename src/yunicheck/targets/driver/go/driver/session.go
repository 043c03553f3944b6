package driver

import (
	"runtime"
	"time"
	"unsafe"

	"github.com/apache/yunikorn-core/pkg/common/configs"
	"github.com/apache/yunikorn-core/pkg/entrypoint"
	"github.com/apache/yunikorn-core/pkg/events"
	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-core/pkg/scheduler/ugm"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/api"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
	deadlock "github.com/sasha-s/go-deadlock"
)

const (
	rmID        = "yunicheck"
	policyGroup = "queues"
	// The core's channels have a million slots, which would be most of the cost of a reset.
	// This is enough for scenario/limits.py's HELD_STEPS.
	roomyChannel = 4096
)

var settings = map[string]string{
	"log.level":                "DPANIC",
	"event.ringBufferCapacity": "64",
	"event.requestCapacity":    "64",
	// The inspect operation runs the health check. Its ticker would be most of a jump in time.
	healthInterval: "0",
}

// session is one scheduler, from its start to its teardown.
type session struct {
	core      *entrypoint.ServiceContext
	cluster   *scheduler.ClusterContext
	partition string
	// addressees are the partitions that get each request.
	addressees    []string
	namesResolver bool
	outside       outside
	rm            *resourceManager
	// appOf is the application that each key was last sent for.
	appOf map[string]string
	// calls counts the blocking calls into the core that have not returned.
	calls int
	// looping has the core's loops that are in the middle of a turn.
	looping map[string]bool
	// reloadHeard is closed once the latest reload has its answer.
	reloadHeard chan struct{}
	pauses      pauses
	refusal     string
	// onlyAllocations is true after a step that has no business with queue settings. They are costly to
	// read, so a stray change to them is reported with the next step of another kind.
	onlyAllocations bool
	sent            sentTables
	large           largeTables
}

// boot starts a core that has no resource manager yet.
func boot(reset *request) *session {
	s := &session{partition: reset.Partition, appOf: map[string]string{}, looping: map[string]bool{}, rm: newResourceManager()}
	s.sent, s.large.sent = sentTables{}, map[place]sentTables{}
	s.rm.isOn = s.isOn
	s.addressees = []string{s.partition}
	if reset.Mirror != "" {
		s.addressees = []string{reset.Mirror, s.partition}
	}
	s.noteResolver(reset)
	time.Sleep(time.Duration(reset.StartMs) * time.Millisecond)
	resetGlobals()
	if reset.ChannelCapacity > 0 {
		runtime.YunicheckChannelCap = reset.ChannelCapacity
	}
	s.core = entrypoint.StartAllServicesWithManualScheduler()
	// Only the queues between RM and core are to be short.
	runtime.YunicheckChannelCap = roomyChannel
	s.cluster = s.core.Scheduler.GetClusterContext()
	monitorTicker.of(s.monitor()).Stop()
	return s
}

func start(reset *request) *session {
	resetMetrics()
	s := boot(reset)
	s.outside.listen()
	s.call(func() {
		if err := s.register(reset, s.rm); err != nil {
			s.refusal = err.Error()
		}
	})
	runtime.YunicheckSettle()
	s.outside.goroutines, s.outside.timers = runtime.YunicheckOthers(), runtime.YunicheckTimers()
	return s
}

func (s *session) register(reset *request, rm api.ResourceManagerCallback) error {
	_, err := s.core.RMProxy.RegisterResourceManager(&si.RegisterResourceManagerRequest{
		RmID: rmID, PolicyGroup: policyGroup, Config: string(reset.Config), ExtraConfig: settings,
	}, rm)
	return err
}

func resetGlobals() {
	dpanic, deadlock.Before, deadlock.Holds = nil, nil, nil
	// A 2 s ticker would slow every jump in time.
	eventPushInterval = time.Hour
	configs.SetConfigMap(settings)
	runtime.YunicheckChannelCap = roomyChannel
	events.Init()
	replaceUserManager()
}

func replaceUserManager() {
	const size = unsafe.Sizeof(ugm.Manager{})
	fresh, global := newUserManager(), ugm.GetUserManager()
	// Field by field would miss a new one. No collection runs now, so no write barrier is needed.
	*(*[size]byte)(unsafe.Pointer(global)) = *(*[size]byte)(unsafe.Pointer(fresh))
}

func (s *session) monitor() unsafe.Pointer {
	return schedulerMonitor.of(unsafe.Pointer(s.core.Scheduler))
}

// call runs what may block on another goroutine. If this one blocked, virtual time would run on for ever.
func (s *session) call(blocking func()) {
	s.calls++
	go func() {
		blocking()
		s.calls--
	}()
}

// stop tears the scheduler down, and tells whether all its goroutines ended.
func (s *session) stop() bool {
	s.rm.obey("resume-rm")
	s.pauses.resume("")
	runtime.YunicheckSettle()
	if s.stuck() {
		return false
	}
	s.outside.leave()
	s.call(s.core.StopAll)
	runtime.YunicheckSettle()
	return runtime.YunicheckOthers() == 0
}

// stuck tells whether something is blocked that neither an answer from the RM nor a resume will free.
func (s *session) stuck() bool {
	return !s.rm.waiting && len(s.pauses.stopped) == 0 && (s.calls > 0 || len(deadlock.Waiters) > 0)
}
