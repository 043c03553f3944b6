format: 1
title: Another race than the one that it excuses
shows: ['*, in a race of cycle and release']
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: pause, goroutine: handler, function: Application.RemoveAllocationAsk}
  - {op: release, key: k1}
  - {op: schedule}
  - {op: resume}
