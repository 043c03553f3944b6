// The records of scenario/snapshot.py. A value that is left out takes its default there.

package driver

import (
	"math"
	"reflect"
	"time"

	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-core/pkg/scheduler/ugm"
)

// A record is what is written of one kind of object, column by column.
type record []func(*encoder, pointer)

func (r record) write(out *encoder, object pointer) {
	for _, column := range r {
		column(out, object)
	}
}

// A columnOf finds its field in a type of the core, and gives the function that writes it.
type columnOf func(owner reflect.Type) func(*encoder, pointer)

func recordOf(owner reflect.Type, columns ...columnOf) (r record) {
	for _, column := range columns {
		r = append(r, column(owner))
	}
	return r
}

// column takes the name in the snapshot, the core's field, and a writer for the field's type.
func column[T any](name, field string, write func(*encoder, string, T)) columnOf {
	return func(owner reflect.Type) func(*encoder, pointer) {
		from := required[T](owner, field)
		return func(out *encoder, object pointer) { write(out, name, from.of(object)) }
	}
}

// optionalColumn writes nothing for a core that lacks the field.
func optionalColumn[T any](name, field string, write func(*encoder, string, T)) columnOf {
	return func(owner reflect.Type) func(*encoder, pointer) {
		if !optional[T](owner, field).exists {
			return func(*encoder, pointer) {}
		}
		return column(name, field, write)(owner)
	}
}

var partitionRecord = recordOf(partitionType,
	column("capacity", "totalPartitionResource", (*encoder).amounts),
	column("allocations", "allocations", writeCount[int]),
	column("placeholders", "placeholderAllocations", writeCount[int]),
	column("reservations", "reservations", writeCount[int]),
	column("preemption", "preemptionEnabled", (*encoder).usuallyTrue),
	optionalColumn("quota_preemption", "quotaPreemptionEnabled", (*encoder).flag),
)

// A node's and an application's tables of allocations may be large, so writeState adds those.
var nodeRecord = recordOf(nodeType,
	column("name", "NodeID", (*encoder).alwaysText),
	column("capacity", "totalResource", (*encoder).amounts),
	column("allocated", "allocatedResource", (*encoder).amounts),
	column("occupied", "occupiedResource", (*encoder).amounts),
	column("available", "availableResource", (*encoder).amounts),
	column("schedulable", "schedulable", (*encoder).usuallyTrue),
	column("reservations", "reservations", func(out *encoder, name string, reservations table) {
		writeMap(out, name, reservations, func(_ string, reservation pointer) {
			ask := reservationAsk.of(reservation)
			out.alwaysText(allocKey.of(ask), allocApp.of(ask))
		})
	}),
)

var nodeAllocationRecord = recordOf(allocType,
	column("app", "applicationID", (*encoder).text),
	column("size", "allocatedResource", (*encoder).amounts),
)

var queueRecord = recordOf(queueType,
	column("path", "QueuePath", (*encoder).alwaysText),
	column("allocated", "allocatedResource", (*encoder).amounts),
	column("pending", "pending", (*encoder).amounts),
	column("preempting", "preemptingResource", (*encoder).amounts),
	column("apps", "applications", writeKeys[table]),
	column("running", "runningApps", writeCount[uint64]),
	column("starting", "allocatingAcceptedApps", writeKeys[names]),
	column("reservations", "reservedApps", func(out *encoder, name string, counts map[string]int) {
		writeMap(out, name, counts, func(app string, count int) { writeCount(out, app, count) })
	}),
	optionalColumn("quota_start_ms", "quotaPreemptionStartTime", (*encoder).timeIfSet),
)

var settingsRecord = recordOf(queueType,
	column("leaf", "isLeaf", (*encoder).flag),
	column("managed", "isManaged", (*encoder).usuallyTrue),
	column("state", "stateMachine", func(out *encoder, name string, machine pointer) {
		writeUnless("Active", out, name, machineState.of(machine))
	}),
	column("max", "maxResource", (*encoder).limit),
	column("guaranteed", "guaranteedResource", (*encoder).limit),
	column("max_apps", "maxRunningApps", writeCount[uint64]),
	column("submit_acl", "submitACL", writeACL),
	column("admin_acl", "adminACL", writeACL),
)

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

var appRecord = recordOf(appType,
	column("name", "ApplicationID", (*encoder).alwaysText),
	column("queue", "queuePath", (*encoder).alwaysText),
	column("user", "user", func(out *encoder, name string, user security.UserGroup) {
		out.alwaysText(name, user.User)
		out.texts("groups", user.Groups)
	}),
	column("state", "stateMachine", func(out *encoder, name string, machine pointer) { out.alwaysText(name, machineState.of(machine)) }),
	column("pending", "pending", (*encoder).amounts),
	column("allocated", "allocatedResource", (*encoder).amounts),
	column("placeholder", "allocatedPlaceholder", (*encoder).amounts),
	column("sorted", "sortedRequests", func(out *encoder, name string, asks []pointer) {
		out.scratch = out.scratch[:0]
		for _, ask := range asks {
			out.scratch = append(out.scratch, allocKey.of(ask))
		}
		out.texts(name, out.scratch)
	}),
	column("task_groups", "placeholderData", writeTaskGroups),
	column("reservations", "reservations", func(out *encoder, name string, reservations table) {
		writeMap(out, name, reservations, func(_ string, reservation pointer) {
			out.alwaysText(allocKey.of(reservationAsk.of(reservation)), nodeName.of(reservationNode.of(reservation)))
		})
	}),
	column("priority", "askMaxPriority", func(out *encoder, name string, priority int32) {
		if priority != math.MinInt32 {
			out.alwaysNumber(name, int64(priority))
		}
	}),
	column("created_ms", eitherName[time.Time](appType, "SubmissionTime", "submissionTime"), (*encoder).time),
	optionalColumn("backoff_until_ms", "backoffDeadline", (*encoder).timeIfSet),
)

func writeTaskGroups(out *encoder, name string, groups map[string]*objects.PlaceholderData) {
	writeMap(out, name, groups, func(name string, group *objects.PlaceholderData) {
		out.open(name, '{')
		out.number("count", int64(group.Count))
		out.number("replaced", int64(group.Replaced))
		out.number("timed_out", int64(group.TimedOut))
		out.close('}')
	})
}

var allocationRecord = recordOf(allocType,
	column("key", "allocationKey", (*encoder).alwaysText),
	column("size", "allocatedResource", (*encoder).amounts),
	column("created_ms", "createTime", (*encoder).time),
	column("priority", "priority", writeCount[int32]),
	column("allocated", "allocated", (*encoder).flag),
	column("node", "nodeID", (*encoder).text),
	column("placeholder", "placeholder", (*encoder).flag),
	column("task_group", "taskGroupName", (*encoder).text),
	column("required_node", "requiredNode", (*encoder).text),
	column("originator", "originator", (*encoder).flag),
	column("may_preempt", "allowPreemptOther", (*encoder).usuallyTrue),
	column("preemptible", "allowPreemptSelf", (*encoder).usuallyTrue),
	column("released", "released", (*encoder).flag),
	column("preempted", "preempted", (*encoder).flag),
	column("partner", "release", func(out *encoder, name string, partner pointer) {
		if partner != nil {
			out.text(name, allocKey.of(partner))
		}
	}),
	column("triggered", "preemptionTriggered", (*encoder).flag),
	column("tried", "schedulingAttempted", (*encoder).flag),
	column("checked_ms", "preemptCheckTime", (*encoder).timeIfSet),
)

var userRecord = recordOf(reflect.TypeFor[ugm.UserTracker](),
	column("queues", "queueTracker", writeTrackedQueues),
	column("groups", "appGroupTrackers", func(out *encoder, name string, groups table) {
		writeMap(out, name, groups, func(app string, group pointer) {
			if group != nil {
				out.text(app, groupName.of(group))
			}
		})
	}),
)

var groupRecord = recordOf(groupType, column("queues", "queueTracker", writeTrackedQueues))

var trackedRecord = recordOf(trackedType,
	column("usage", "resourceUsage", (*encoder).amounts),
	column("apps", "runningApplications", writeKeys[names]),
	column("max", "maxResources", (*encoder).limit),
	column("max_apps", "maxRunningApps", writeCount[uint64]),
)

func writeTrackedQueues(out *encoder, name string, root pointer) {
	out.open(name, '{')
	for _, tracked := range appendTree(nil, root, &trackedChildren) {
		out.open(trackedPath.of(tracked), '{')
		trackedRecord.write(out, tracked)
		out.close('}')
	}
	out.close('}')
}
