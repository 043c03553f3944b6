format: 1
title: A gang's member that is refused on its placeholder's node goes to a node other than the one that it requires
cause: Application.tryPlaceholderAllocate falls back on every node, and never looks at the required one.
function: Application.tryPlaceholderAllocate
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: false
shows:
  - 'limits: required node ignored after cycle that starts a replacement'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.b}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, required-node: n2}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, task-group: workers, required-node: n2}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: refuse, key: k1, node: n2}
  - {op: schedule, cycles: 2}
