package driver

import (
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/scheduler/ugm"
)

func (s *session) partitionContext() pointer {
	return clusterPartitions.of(pointer(s.cluster))["["+rmID+"]"+s.partition]
}

// largeColumn is a table within a record, which may have to be sent apart.
type largeColumn struct {
	name    string
	from    *field[table]
	entries record
}

// writeState writes the records of scenario/snapshot.py that changed since the last reply.
func (s *session) writeState(out *encoder) {
	defer s.large.flush(out)
	update := func(name string, objects iter.Seq2[string, pointer], columns record, large ...largeColumn) {
		writeChanges(out, s.sent, name, objects, func(key string, object pointer) {
			columns.write(out, object)
			for _, each := range large {
				s.large.write(out, place{name, key, each.name}, each.from.of(object), each.entries)
			}
		})
	}
	partition, manager := s.partitionContext(), pointer(ugm.GetUserManager())
	if partition == nil {
		for _, name := range slices.Sorted(maps.Keys(s.sent)) {
			update(name, maps.All(table{}), nil)
		}
		return
	}
	update("partition", only(partition), partitionRecord)
	update("nodes", byName(nodesOf(partition), &nodeName), nodeRecord, largeColumn{"allocations", &nodeAllocations, nodeAllocationRecord})
	queues := byName(queuesOf(partition), &queuePath)
	update("queues", queues, queueRecord)
	if !s.onlyAllocations {
		update("settings", queues, slices.Concat(settingsRecord, queueProperties))
	}
	ofApps := []largeColumn{{"requests", &appRequests, allocationRecord}, {"allocations", &appAllocations, allocationRecord}}
	update("apps", maps.All(partitionApps.of(partition)), appRecord, ofApps...)
	update("ended", maps.All(endedApps(partition)), appRecord, ofApps...)
	update("users", maps.All(managerUsers.of(manager)), userRecord)
	update("groups", maps.All(managerGroups.of(manager)), groupRecord)
}

func byName(objects []pointer, name *field[string]) iter.Seq2[string, pointer] {
	return func(yield func(string, pointer) bool) {
		for _, object := range objects {
			if !yield(name.of(object), object) {
				return
			}
		}
	}
}

func nodesOf(partition pointer) (nodes []pointer) {
	for _, entry := range collectionNodes.of(reflect.ValueOf(partitionNodes.of(partition)).UnsafePointer()) {
		nodes = append(nodes, nodeOfEntry.of(entry))
	}
	return nodes
}

func queuesOf(partition pointer) []pointer {
	return appendTree(nil, partitionRoot.of(partition), &queueChildren)
}

func appendTree(list []pointer, root pointer, children *field[table]) []pointer {
	list = append(list, root)
	for _, child := range children.of(root) {
		list = appendTree(list, child, children)
	}
	return list
}

func (s *session) isOn(pair placement) bool {
	return slices.ContainsFunc(nodesOf(s.partitionContext()), func(node pointer) bool {
		return nodeName.of(node) == pair.node && nodeAllocations.of(node)[pair.key] != nil
	})
}

// endedApps picks one application for each name: one that still holds something, or else the last to end.
func endedApps(partition pointer) table {
	completed, rejected := partitionCompleted.of(partition), partitionRejected.of(partition)
	if len(completed) == 0 {
		return rejected
	}
	chosen, keys := table{}, map[string]string{}
	maps.Copy(chosen, rejected)
	for key, app := range completed {
		// The key is the name followed by the time at which it ended.
		name := appName.of(app)
		last, found := keys[name]
		if !found || holdsAnything(app) && !holdsAnything(chosen[name]) || holdsAnything(app) == holdsAnything(chosen[name]) && key > last {
			chosen[name], keys[name] = app, key
		}
	}
	return chosen
}

func holdsAnything(app pointer) bool {
	return len(appAllocations.of(app))+len(appRequests.of(app))+len(appReservations.of(app)) > 0 ||
		!resources.IsZero(appAllocated.of(app)) || !resources.IsZero(appPlaceholder.of(app))
}
