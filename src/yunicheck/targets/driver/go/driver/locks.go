package driver

import (
	"maps"
	"reflect"
	"slices"

	deadlock "github.com/sasha-s/go-deadlock"
)

// writeLocks lists the locks that are held while the RM has not answered, with all stacks.
func (s *session) writeLocks(out *encoder) {
	writeItems(out, "locks", deadlock.Holds, func(hold deadlock.Hold) {
		kind, owner := s.ownerOf(hold.Lock)
		out.text("kind", kind)
		out.text("owner", owner)
		out.text("function", hold.Site.Function)
		out.flag("write", hold.Write)
		out.flag("blocked", deadlock.IsWaiting(hold.Goroutine))
		out.unsteady(func() { out.number("goroutine", int64(hold.Goroutine)) })
	})
	out.unsteady(func() { out.text("stacks", stackDump(true)) })
}

func writeHolds(out *encoder, name string, holds []deadlock.Hold) {
	writeItems(out, name, holds, func(hold deadlock.Hold) {
		out.text("function", takerName(hold.Site.Function))
		out.flag("write", hold.Write)
		out.number("lock", int64(uintptr(hold.Lock)))
		out.number("goroutine", int64(hold.Goroutine))
	})
}

// writeNestings lists the pairs of nested locks that this process has not yet reported.
func writeNestings(out *encoder) {
	judged := slices.DeleteFunc(deadlock.Nestings, func(each deadlock.Nesting) bool {
		return !isScheduling(each.Outer.Site.Function) || !isScheduling(each.Inner.Site.Function)
	})
	writeItems(out, "nestings", judged, func(each deadlock.Nesting) {
		out.text("outer", takerName(each.Outer.Site.Function))
		out.text("inner", takerName(each.Inner.Site.Function))
		out.flag("outer_writes", each.Outer.Write)
		out.flag("inner_writes", each.Inner.Write)
		out.flag("same_lock", each.Outer.Lock == each.Inner.Lock)
	})
	deadlock.Nestings = nil
}

// ownerOf finds the object that a lock is part of. One that has left the partition is not found.
func (s *session) ownerOf(lock pointer) (kind, owner string) {
	kind = "other"
	try := func(objectKind string, objectType reflect.Type, name *field[string], objects []pointer) {
		for _, object := range objects {
			if uintptr(lock)-uintptr(object) < objectType.Size() {
				kind, owner = objectKind, name.of(object)
			}
		}
	}
	if partition := s.partitionContext(); partition != nil {
		if uintptr(lock)-uintptr(partition) < partitionType.Size() {
			return "partition", s.partition
		}
		try("application", appType, &appName, slices.Collect(maps.Values(partitionApps.of(partition))))
		try("application", appType, &appName, slices.Collect(maps.Values(partitionCompleted.of(partition))))
		try("node", nodeType, &nodeName, nodesOf(partition))
		try("queue", queueType, &queuePath, queuesOf(partition))
	}
	return kind, owner
}
