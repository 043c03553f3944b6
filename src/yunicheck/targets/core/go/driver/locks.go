package driver

import (
	"reflect"
	"runtime"
	"slices"

	deadlock "github.com/sasha-s/go-deadlock"
)

// writeLocks lists the locks that are held while the RM has not answered, with all stacks.
func (s *session) writeLocks(out *encoder) {
	out.open("locks", '[')
	for _, hold := range deadlock.Holds {
		kind, owner := s.ownerOf(hold.Lock)
		caller, _ := runtime.CallersFrames(hold.Callers[:]).Next()
		out.item()
		out.text("kind", kind)
		out.text("owner", owner)
		out.text("function", caller.Function)
		out.flag("write", hold.Write)
		out.flag("blocked", slices.Contains(deadlock.Waiters, hold.Goroutine))
		out.number("goroutine", int64(hold.Goroutine))
		out.close('}')
	}
	out.close(']')
	out.text("stacks", stackDump(true))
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
