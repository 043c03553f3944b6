package driver

import (
	"reflect"
	"runtime"
	"slices"
	"sync"

	"github.com/apache/yunikorn-core/pkg/events"
	"github.com/apache/yunikorn-core/pkg/metrics"
	"github.com/apache/yunikorn-core/pkg/metrics/history"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
	"github.com/prometheus/client_golang/prometheus"
)

const (
	// The core drops a listener that is 1,000 events behind, and we listen only between steps.
	mostEventsInAStep = 900
	historyLength     = 3
)

// outside is what an operator has seen of one scheduler since it started.
type outside struct {
	stream  *events.EventStream
	events  []*si.EventRecord
	lost    bool
	history *history.InternalMetricsHistory
	// collector fills the history. It is never started.
	collector          pointer
	goroutines, timers int
	// healthChecks has the end of each jump in time during which the health check ran by itself.
	healthChecks []int64
}

// resetMetrics runs the package's start-up again. The core keeps its metrics in a global, and has no way to drop them all.
func resetMetrics() {
	registry := prometheus.NewRegistry()
	prometheus.DefaultRegisterer, prometheus.DefaultGatherer = registry, registry
	metricsOnce = sync.Once{}
	initMetrics()
}

func (o *outside) listen() { o.stream = events.GetEventSystem().CreateEventStream(rmID, 0) }

func (o *outside) takeEvents(out *encoder) {
	if o.stream == nil || o.lost {
		return
	}
	o.lost = len(o.stream.Events) >= mostEventsInAStep
	for range len(o.stream.Events) {
		event := <-o.stream.Events
		event.Message = withoutAddresses(event.Message)
		o.events = append(o.events, event)
		// A screen that leaves out the looks still notices another event.
		for _, text := range [...]string{string(rune(event.EventChangeDetail)), event.ObjectID, event.ReferenceID, event.Message} {
			out.note(text)
		}
	}
}

// leave does not drain a stream that has backed up. Its goroutine would select between two closed channels, and
// with our fixed order never take the one that ends it.
func (o *outside) leave() {
	if o.stream != nil {
		events.GetEventSystem().RemoveStream(o.stream)
		runtime.YunicheckSettle()
	}
}

// writeOutside answers a `look`. targets/core/outside.py has the shape.
func (s *session) writeOutside(out *encoder, r *request) {
	o := &s.outside
	switch r.At {
	case "monitors":
		if o.history == nil {
			o.history = history.NewInternalMetricsHistory(historyLength)
			o.collector = reflect.ValueOf(metrics.NewInternalMetricsCollector(o.history)).UnsafePointer()
		}
		s.openWebApp()
		go func() {
			s.runMonitors()
			storeHistory(o.collector)
		}()
		runtime.YunicheckSettle()
	case "web":
		s.writeAnswers(out, r.Web)
	case "events":
		o.writeEvents(out, r.Number, s.rm.published)
	case "leftovers":
		out.number("goroutines", int64(runtime.YunicheckOthers()-o.goroutines))
		out.number("timers", int64(runtime.YunicheckTimers()-o.timers))
		out.json("health_checks", o.healthChecks)
		if cache := partitionUsers.of(s.partitionContext()); cache != nil {
			writeKeys(out, "cached_users", cachedUsers.of(cache))
		}
		if runtime.YunicheckOthers() > o.goroutines {
			out.unsteady(func() { out.text("stacks", stackDump(true)) })
		}
	}
}

func (o *outside) writeEvents(out *encoder, from int, published []*si.EventRecord) {
	o.takeEvents(out)
	out.flag("lost", o.lost)
	out.json("events", o.events[from:])
	var numbers []int
	for _, each := range published {
		numbers = append(numbers, slices.Index(o.events, each))
	}
	out.json("published", numbers)
}
