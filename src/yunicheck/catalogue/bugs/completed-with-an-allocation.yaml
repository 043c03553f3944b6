format: 1
title: An application completes at the moment its replacement is confirmed
see-also: [YUNIKORN-1900]
cause: Application.ReplaceAllocation removes the last placeholder first, which takes a Completing application to Completed.
function: Application.ReplaceAllocation
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'app-state: Completed application holds an allocation'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: app1, key: k2, size: {memory: 1}, task-group: workers}
  - {op: schedule}
  - {op: release, key: k1}
  - {op: confirm, key: ph1}
