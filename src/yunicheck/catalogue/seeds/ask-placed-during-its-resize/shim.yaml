format: 1
shows:
  - 'ledgers: node allocated too low, in a race of cycle and resize'
steps:
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 3}
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: pause, goroutine: handler, function: Application.UpdateAllocationResources}
  - {op: resize, key: p1, size: {memory: 2}}
  - {op: schedule}
  - {op: resume}
