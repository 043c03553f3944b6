package driver

import (
	"reflect"

	deadlock "github.com/sasha-s/go-deadlock"
)

// writeLocks lists the locks that are held while the RM has not answered, with all stacks.
func (s *session) writeLocks(out *encoder) {
	out.open("locks", '[')
	for _, hold := range deadlock.Holds {
		kind, owner := s.ownerOf(hold.Lock)
		out.item()
		out.text("kind", kind)
		out.text("owner", owner)
		out.text("function", hold.Site.Function)
		out.flag("write", hold.Write)
		out.flag("blocked", deadlock.IsWaiting(hold.Goroutine))
		out.unsteady(func() { out.number("goroutine", int64(hold.Goroutine)) })
		out.close('}')
	}
	out.close(']')
	out.unsteady(func() { out.text("stacks", stackDump(true)) })
}

func writeHolds(out *encoder, name string, holds []deadlock.Hold) {
	out.open(name, '[')
	for _, hold := range holds {
		out.item()
		out.text("function", takerName(hold.Site.Function))
		out.flag("write", hold.Write)
		out.number("lock", int64(uintptr(hold.Lock)))
		out.number("goroutine", int64(hold.Goroutine))
		out.close('}')
	}
	out.close(']')
}

// writeNestings lists the pairs of nested locks that this process has not yet reported.
func writeNestings(out *encoder) {
	out.open("nestings", '[')
	for _, each := range deadlock.Nestings {
		if isScheduling(each.Outer.Site.Function) && isScheduling(each.Inner.Site.Function) {
			out.item()
			out.text("outer", takerName(each.Outer.Site.Function))
			out.text("inner", takerName(each.Inner.Site.Function))
			out.flag("outer_writes", each.Outer.Write)
			out.flag("inner_writes", each.Inner.Write)
			out.flag("same_lock", each.Outer.Lock == each.Inner.Lock)
			out.close('}')
		}
	}
	out.close(']')
	deadlock.Nestings = deadlock.Nestings[:0]
}

// ownerOf finds the object that a lock is part of. One that has left the partition is not found.
func (s *session) ownerOf(lock pointer) (kind, owner string) {
	kind = "other"
	try := func(object pointer, objectType reflect.Type, objectKind, name string) {
		if offset := uintptr(lock) - uintptr(object); offset < objectType.Size() {
			kind, owner = objectKind, name
		}
	}
	partition := s.partitionContext()
	if partition == nil {
		return kind, owner
	}
	try(partition, partitionType, "partition", s.partition)
	for _, apps := range []table{partitionApps.of(partition), partitionCompleted.of(partition)} {
		for _, app := range apps {
			try(app, appType, "application", appName.of(app))
		}
	}
	eachNode(partition, func(node pointer) { try(node, nodeType, "node", nodeName.of(node)) })
	eachQueue(partitionRoot.of(partition), func(queue pointer) { try(queue, queueType, "queue", queuePath.of(queue)) })
	return kind, owner
}
