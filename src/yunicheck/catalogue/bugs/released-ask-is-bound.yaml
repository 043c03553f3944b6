format: 1
title: An ask released during its replacement is bound all the same
cause: Application.removeAsksInternal drops the real ask but not its link from the placeholder, nor its place on another node.
root-cause: Removing one side of a replacement does not undo the other
function: Application.removeAsksInternal
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'rm-view: binding after its release after confirmation of a replacement, while a replacement has lost its ask'
steps:
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, task-group: workers}
  - {op: schedule, cycles: 2}
  - {op: release, key: k1}
  - {op: confirm, key: ph1}
