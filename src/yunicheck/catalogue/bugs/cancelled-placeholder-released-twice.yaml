format: 1
title: A gang timeout releases a placeholder that was already cancelled
cause: For a gang that is not yet running, Application.timeoutPlaceholderProcessing does not skip released placeholders.
root-cause: A gang timeout releases placeholders that are already leaving
function: Application.timeoutPlaceholderProcessing
harm: cosmetic
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'rm-view: second release timeout, then timeout after timeout of placeholders'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1, gang: {size: {memory: 2}, timeout: 20}}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: ask, app: app1, key: k1, size: {memory: 2}, task-group: workers}
  - {op: schedule, cycles: 2}
  - {op: advance, seconds: 21}
