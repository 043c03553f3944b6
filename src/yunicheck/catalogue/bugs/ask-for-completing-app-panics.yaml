format: 1
title: An ask that arrives as its application completes panics
see-also: [YUNIKORN-3572]
cause: The handler has already looked the application up when moveTerminatedApp, on a goroutine of its own, sets its queue to nil.
root-cause: An ended application is put away later, on a goroutine of its own
function: PartitionContext.moveTerminatedApp
harm: crash
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'no-crash: panic in objects.(*Queue).incPendingResource < objects.(*Application).AddAllocationAsk, in a race of timer and ask'
steps:
  - {op: add-app, app: app1, queue: root.a}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: release, key: k1}
  - {op: advance, seconds: 29}
  - {op: pause, goroutine: handler, function: Application.GetQueue}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: advance, seconds: 1}
  - {op: resume}
