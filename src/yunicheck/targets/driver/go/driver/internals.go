package driver

import (
	"net/http"
	"sync"
	"time"
	"unsafe"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-core/pkg/scheduler/ugm"
	"github.com/julienschmidt/httprouter"
)

// What the core runs from its own loops, or keeps in globals, and does not export.

// MultiStepSchedule would sleep 100 ms a cycle.
//
//go:linkname scheduleOnce github.com/apache/yunikorn-core/pkg/scheduler.(*ClusterContext).schedule
func scheduleOnce(*scheduler.ClusterContext) bool

//go:linkname scanOutstanding github.com/apache/yunikorn-core/pkg/scheduler.(*Scheduler).inspectOutstandingRequests
func scanOutstanding(*scheduler.Scheduler) (int, *resources.Resource)

//go:linkname triggerQuotaPreemption github.com/apache/yunikorn-core/pkg/scheduler.(*Scheduler).triggerQuotaPreemption
func triggerQuotaPreemption(*scheduler.Scheduler)

//go:linkname monitorNodes github.com/apache/yunikorn-core/pkg/scheduler.(*nodesResourceUsageMonitor).runOnce
func monitorNodes(unsafe.Pointer)

//go:linkname newRouter github.com/apache/yunikorn-core/pkg/webservice.newRouter
func newRouter() *httprouter.Router

//go:linkname compressed github.com/apache/yunikorn-core/pkg/webservice.compressResponse
func compressed(http.Handler) http.Handler

//go:linkname newUserManager github.com/apache/yunikorn-core/pkg/scheduler/ugm.newManager
func newUserManager() *ugm.Manager

//go:linkname eventPushInterval github.com/apache/yunikorn-core/pkg/events.defaultPushEventInterval
var eventPushInterval time.Duration

//go:linkname initMetrics github.com/apache/yunikorn-core/pkg/metrics.init.0
func initMetrics()

//go:linkname metricsOnce github.com/apache/yunikorn-core/pkg/metrics.once
var metricsOnce sync.Once

//go:linkname storeHistory github.com/apache/yunikorn-core/pkg/metrics.(*internalMetricsCollector).store
func storeHistory(unsafe.Pointer)
