format: 1
title: Removing the rest of an application that has just ended panics
cause: moveTerminatedApp, on a goroutine of its own, sets the application's usage totals to nil, while the handler that ended it may still have allocations to remove and add to them.
root-cause: An ended application is put away later, on a goroutine of its own
function: PartitionContext.moveTerminatedApp
harm: crash
affects: v1.6.0 to v1.9.0
shows:
  - 'no-crash: panic in resources.(*TrackedResource).AggregateTrackedResource < objects.(*Application).updateUsedResource, in a race of remove-node'
steps:
  - {op: add-app, app: app1, queue: root.a, gang: {size: {memory: 1}, style: hard, timeout: 20}}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: recover, app: app1, key: ph1, size: {memory: 2}, task-group: drivers, placeholder: true, node: n1}
  - {op: advance, seconds: 21}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: pause, goroutine: handler, function: Application.RemoveAllocation, occurrence: 12}
  - {op: remove-node, node: n1}
  - {op: resume}
