format: 1
title: One cycle cancels a placeholder and then replaces it
cause: Application.tryPlaceholderAllocate remembers a placeholder for a cross-node replacement, cancels it for a later ask, and still uses it.
function: Application.tryPlaceholderAllocate
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'rm-view: second release timeout, then replaced after cycle that cancels a placeholder'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: refuse, key: k1, node: n1}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, task-group: workers}
  - {op: ask, app: app1, key: k2, size: {memory: 2}, task-group: workers}
  - {op: schedule}
