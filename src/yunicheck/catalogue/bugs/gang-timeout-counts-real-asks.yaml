format: 1
title: A gang timeout counts pending real asks as timed-out placeholders
cause: Application.timeoutPlaceholderProcessing raises TimedOut for every pending ask of a task group.
root-cause: A gang timeout takes every pending ask for a placeholder
function: Application.timeoutPlaceholderProcessing
harm: cosmetic
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'counters: task-group placeholder count too low'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1, gang: {size: {memory: 1}, timeout: 20}}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: drivers, placeholder: true}
  - {op: recover, app: app1, key: ph2, size: {memory: 2}, task-group: workers, placeholder: true, node: n1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, task-group: drivers}
  - {op: advance, seconds: 21}
