format: 1
title: The cycle panics on an application that took an ask just as it completed
cause: A completed application still takes asks until moveTerminatedApp, on a goroutine of its own, has put it away. That sets its queue to nil, under a cycle that has already listed it.
root-cause: An ended application is put away later, on a goroutine of its own
function: PartitionContext.moveTerminatedApp
harm: crash
affects: v1.8.0 to v1.9.0
shows:
  - 'no-crash: panic in objects.(*Queue).GetMaxAppUnschedAskBackoff < objects.(*Application).tryAllocate, in a race of cycle and spawned goroutine and ask'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: release, key: k1}
  - {op: advance, seconds: 29}
  - {op: pause, goroutine: spawned, function: PartitionContext.moveTerminatedApp}
  - {op: advance, seconds: 1}
  - {op: ask, app: job, key: k2, size: {memory: 1}}
  - {op: pause, goroutine: cycle, function: Application.tryAllocate}
  - {op: schedule}
  - {op: resume}
