format: 1
title: An application added right after its namesake was removed is put aside as ended
cause: PartitionContext.moveTerminatedApp runs later, in its own goroutine, and looks the application up by name.
root-cause: An ended application is put away later, on a goroutine of its own
function: PartitionContext.moveTerminatedApp
harm: hang
affects: v1.6.0 to v1.9.0
shim: false
shows:
  - 'app-state: live application put aside as ended'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: job, queue: root.a}
  - {op: hold-rm}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: release, key: k1}
  - {op: remove-app, app: job}
  - {op: add-app, app: job, queue: root.a}
  - {op: resume-rm}
