package driver

import (
	"reflect"
	"time"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-core/pkg/scheduler/ugm"
)

// The fields by which the driver finds its way through the core. Those that it only reports are in records.go.

type (
	resource = *resources.Resource
	table    = map[string]pointer
)

var (
	schedulerMonitor  = required[pointer](reflect.TypeFor[scheduler.Scheduler](), "nodesMonitor")
	monitorTicker     = required[*time.Ticker](schedulerMonitor.target(), "ticker")
	clusterPartitions = required[table](reflect.TypeFor[scheduler.ClusterContext](), "partitions")

	partitionType      = reflect.TypeFor[scheduler.PartitionContext]()
	partitionRoot      = required[pointer](partitionType, "root")
	partitionApps      = required[table](partitionType, "applications")
	partitionCompleted = required[table](partitionType, "completedApplications")
	partitionRejected  = required[table](partitionType, "rejectedApplications")
	partitionNodes     = required[objects.NodeCollection](partitionType, "nodes")
	partitionUsers     = required[pointer](partitionType, "userGroupCache")
	cachedUsers        = required[table](partitionUsers.target(), "ugs")

	// Without these, a long jump in time is only slower.
	partitionManager = optional[pointer](partitionType, "partitionManager")
	managerInterval  = optional[time.Duration](partitionManager.target(), "cleanRootInterval")
	cacheInterval    = optional[time.Duration](partitionUsers.target(), "interval")

	collectionNodes  = required[table](collectionType(), "nodes")
	nodeOfEntry      = required[pointer](collectionNodes.target(), "node")
	nodeType         = reflect.TypeFor[objects.Node]()
	nodeName         = required[string](nodeType, "NodeID")
	nodeAllocations  = required[table](nodeType, "allocations")
	nodeReservations = required[table](nodeType, "reservations")
	reservationNode  = required[pointer](nodeReservations.target(), "node")
	reservationAsk   = required[pointer](nodeReservations.target(), eitherName[pointer](nodeReservations.target(), "ask", "alloc"))

	appType         = reflect.TypeFor[objects.Application]()
	appName         = required[string](appType, "ApplicationID")
	appMachine      = required[pointer](appType, "stateMachine")
	appAllocated    = required[resource](appType, "allocatedResource")
	appPlaceholder  = required[resource](appType, "allocatedPlaceholder")
	appRequests     = required[table](appType, "requests")
	appAllocations  = required[table](appType, "allocations")
	appReservations = required[table](appType, "reservations")
	machineState    = required[string](appMachine.target(), "current")

	allocType = reflect.TypeFor[objects.Allocation]()
	allocKey  = required[string](allocType, "allocationKey")
	allocApp  = required[string](allocType, "applicationID")
	// It shows that the core has foreign allocations.
	_ = optional[bool](allocType, "foreign")

	queueType     = reflect.TypeFor[objects.Queue]()
	queuePath     = required[string](queueType, "QueuePath")
	queueChildren = required[table](queueType, "children")

	aclType     = reflect.TypeFor[security.ACL]()
	aclEveryone = required[bool](aclType, "allAllowed")
	aclUsers    = required[names](aclType, "users")
	aclGroups   = required[names](aclType, "groups")

	managerUsers    = required[table](reflect.TypeFor[ugm.Manager](), "userTrackers")
	managerGroups   = required[table](reflect.TypeFor[ugm.Manager](), "groupTrackers")
	groupType       = reflect.TypeFor[ugm.GroupTracker]()
	groupName       = required[string](groupType, "groupName")
	trackedType     = reflect.TypeFor[ugm.QueueTracker]()
	trackedPath     = required[string](trackedType, "queuePath")
	trackedChildren = required[table](trackedType, "childQueueTrackers")
)

func collectionType() reflect.Type {
	// Making a collection logs, and the first line logged decides which logger the core keeps.
	installLogger()
	return reflect.TypeOf(objects.NewNodeCollection("")).Elem()
}
