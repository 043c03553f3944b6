format: 1
shows:
  - 'cross-references: allocation on its node missing, in a race of loop and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a, node: n1}
  - {op: schedule}
  - {op: schedule}
  - {op: pause, goroutine: handler, function: Allocation.SetInstanceType}
  - {op: tick}
  - {op: remove-node, node: n1}
  - {op: resume}
