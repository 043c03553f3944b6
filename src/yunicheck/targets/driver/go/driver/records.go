// The records of scenario/snapshot.py. A value that is left out takes its default there.

package driver

import (
	"math"
	"time"

	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
)

// A record is what is written of one kind of object, column by column.
type record []func(*encoder, pointer)

func (r record) write(out *encoder, object pointer) {
	for _, column := range r {
		column(out, object)
	}
}

// column writes a field of the core under its name in the snapshot, if this core has the field.
func column[T any](name string, from field[T], write func(*encoder, string, T)) func(*encoder, pointer) {
	if !from.exists {
		return func(*encoder, pointer) {}
	}
	return func(out *encoder, object pointer) { write(out, name, from.of(object)) }
}

var partitionRecord = record{
	column("capacity", required[resource](partitionType, "totalPartitionResource"), (*encoder).amounts),
	column("allocations", required[int](partitionType, "allocations"), writeCount),
	column("placeholders", required[int](partitionType, "placeholderAllocations"), writeCount),
	column("reservations", required[int](partitionType, "reservations"), writeCount),
	column("preemption", required[bool](partitionType, "preemptionEnabled"), (*encoder).usuallyTrue),
	column("quota_preemption", optional[bool](partitionType, "quotaPreemptionEnabled"), (*encoder).flag),
}

// A node's and an application's tables of allocations may be large, so writeState adds those.
var nodeRecord = record{
	column("name", nodeName, (*encoder).alwaysText),
	column("capacity", required[resource](nodeType, "totalResource"), (*encoder).amounts),
	column("allocated", required[resource](nodeType, "allocatedResource"), (*encoder).amounts),
	column("occupied", required[resource](nodeType, "occupiedResource"), (*encoder).amounts),
	column("available", required[resource](nodeType, "availableResource"), (*encoder).amounts),
	column("schedulable", required[bool](nodeType, "schedulable"), (*encoder).usuallyTrue),
	column("reservations", nodeReservations, func(out *encoder, name string, reservations table) {
		writeMap(out, name, reservations, func(_ string, reservation pointer) {
			ask := reservationAsk.of(reservation)
			out.alwaysText(allocKey.of(ask), allocApp.of(ask))
		})
	}),
}

var nodeAllocationRecord = record{
	column("app", allocApp, (*encoder).text),
	column("size", allocSize, (*encoder).amounts),
}

var queueRecord = record{
	column("path", queuePath, (*encoder).alwaysText),
	column("allocated", required[resource](queueType, "allocatedResource"), (*encoder).amounts),
	column("pending", required[resource](queueType, "pending"), (*encoder).amounts),
	column("preempting", required[resource](queueType, "preemptingResource"), (*encoder).amounts),
	column("apps", required[table](queueType, "applications"), writeKeys),
	column("running", required[uint64](queueType, "runningApps"), writeCount),
	column("starting", required[names](queueType, "allocatingAcceptedApps"), writeKeys),
	column("reservations", required[map[string]int](queueType, "reservedApps"), func(out *encoder, name string, counts map[string]int) {
		writeMap(out, name, counts, func(app string, count int) { writeCount(out, app, count) })
	}),
	column("quota_start_ms", optional[time.Time](queueType, "quotaPreemptionStartTime"), (*encoder).timeIfSet),
}

var settingsRecord = record{
	column("leaf", required[bool](queueType, "isLeaf"), (*encoder).flag),
	column("managed", required[bool](queueType, "isManaged"), (*encoder).usuallyTrue),
	column("state", required[pointer](queueType, "stateMachine"), func(out *encoder, name string, machine pointer) {
		writeUnless("Active", out, name, machineState.of(machine))
	}),
	column("max", required[resource](queueType, "maxResource"), (*encoder).limit),
	column("guaranteed", required[resource](queueType, "guaranteedResource"), (*encoder).limit),
	column("max_apps", required[uint64](queueType, "maxRunningApps"), writeCount),
	column("submit_acl", required[security.ACL](queueType, "submitACL"), writeACL),
	column("admin_acl", required[security.ACL](queueType, "adminACL"), writeACL),
	queueProperties.write,
}

func writeACL(out *encoder, name string, value security.ACL) {
	acl := pointer(&value)
	if !aclEveryone.of(acl) && len(aclUsers.of(acl))+len(aclGroups.of(acl)) == 0 {
		return
	}
	out.open(name, '{')
	out.flag("everyone", aclEveryone.of(acl))
	writeKeys(out, "users", aclUsers.of(acl))
	writeKeys(out, "groups", aclGroups.of(acl))
	out.close('}')
}

var appRecord = record{
	column("name", appName, (*encoder).alwaysText),
	column("queue", required[string](appType, "queuePath"), (*encoder).alwaysText),
	column("user", required[security.UserGroup](appType, "user"), func(out *encoder, name string, user security.UserGroup) {
		out.alwaysText(name, user.User)
		out.texts("groups", user.Groups)
	}),
	column("state", appMachine, func(out *encoder, name string, machine pointer) { out.alwaysText(name, machineState.of(machine)) }),
	column("pending", required[resource](appType, "pending"), (*encoder).amounts),
	column("allocated", appAllocated, (*encoder).amounts),
	column("placeholder", appPlaceholder, (*encoder).amounts),
	column("sorted", required[[]pointer](appType, "sortedRequests"), func(out *encoder, name string, asks []pointer) {
		out.scratch = out.scratch[:0]
		for _, ask := range asks {
			out.scratch = append(out.scratch, allocKey.of(ask))
		}
		out.texts(name, out.scratch)
	}),
	column("task_groups", required[map[string]*objects.PlaceholderData](appType, "placeholderData"), writeTaskGroups),
	column("reservations", appReservations, func(out *encoder, name string, reservations table) {
		writeMap(out, name, reservations, func(_ string, reservation pointer) {
			out.alwaysText(allocKey.of(reservationAsk.of(reservation)), nodeName.of(reservationNode.of(reservation)))
		})
	}),
	column("priority", required[int32](appType, "askMaxPriority"), func(out *encoder, name string, priority int32) {
		if priority != math.MinInt32 {
			out.alwaysNumber(name, int64(priority))
		}
	}),
	column("created_ms", requiredAsEither[time.Time](appType, "SubmissionTime", "submissionTime"), (*encoder).time),
	column("backoff_until_ms", optional[time.Time](appType, "backoffDeadline"), (*encoder).timeIfSet),
}

func writeTaskGroups(out *encoder, name string, groups map[string]*objects.PlaceholderData) {
	writeMap(out, name, groups, func(name string, group *objects.PlaceholderData) {
		out.open(name, '{')
		out.number("count", int64(group.Count))
		out.number("replaced", int64(group.Replaced))
		out.number("timed_out", int64(group.TimedOut))
		out.close('}')
	})
}

var allocationRecord = record{
	column("key", allocKey, (*encoder).alwaysText),
	column("size", allocSize, (*encoder).amounts),
	column("created_ms", required[time.Time](allocType, "createTime"), (*encoder).time),
	column("priority", required[int32](allocType, "priority"), writeCount),
	column("allocated", required[bool](allocType, "allocated"), (*encoder).flag),
	column("node", required[string](allocType, "nodeID"), (*encoder).text),
	column("placeholder", required[bool](allocType, "placeholder"), (*encoder).flag),
	column("task_group", required[string](allocType, "taskGroupName"), (*encoder).text),
	column("required_node", required[string](allocType, "requiredNode"), (*encoder).text),
	column("originator", required[bool](allocType, "originator"), (*encoder).flag),
	column("may_preempt", required[bool](allocType, "allowPreemptOther"), (*encoder).usuallyTrue),
	column("preemptible", required[bool](allocType, "allowPreemptSelf"), (*encoder).usuallyTrue),
	column("released", required[bool](allocType, "released"), (*encoder).flag),
	column("preempted", required[bool](allocType, "preempted"), (*encoder).flag),
	column("partner", required[pointer](allocType, "release"), func(out *encoder, name string, partner pointer) {
		if partner != nil {
			out.text(name, allocKey.of(partner))
		}
	}),
	column("triggered", required[bool](allocType, "preemptionTriggered"), (*encoder).flag),
	column("tried", required[bool](allocType, "schedulingAttempted"), (*encoder).flag),
	column("checked_ms", required[time.Time](allocType, "preemptCheckTime"), (*encoder).timeIfSet),
}

var userRecord = record{
	column("queues", required[pointer](userType, "queueTracker"), writeTrackedQueues),
	column("groups", required[table](userType, "appGroupTrackers"), func(out *encoder, name string, groups table) {
		writeMap(out, name, groups, func(app string, group pointer) {
			if group != nil {
				out.text(app, groupName.of(group))
			}
		})
	}),
}

var groupRecord = record{column("queues", required[pointer](groupType, "queueTracker"), writeTrackedQueues)}

var trackedRecord = record{
	column("usage", required[resource](trackedType, "resourceUsage"), (*encoder).amounts),
	column("apps", required[names](trackedType, "runningApplications"), writeKeys),
	column("max", required[resource](trackedType, "maxResources"), (*encoder).limit),
	column("max_apps", required[uint64](trackedType, "maxRunningApps"), writeCount),
}

func writeTrackedQueues(out *encoder, name string, root pointer) {
	out.open(name, '{')
	for _, tracked := range appendTree(nil, root, &trackedChildren) {
		out.open(trackedPath.of(tracked), '{')
		trackedRecord.write(out, tracked)
		out.close('}')
	}
	out.close('}')
}
