format: 1
shows:
  - 'rm-view: pending ask unknown to the RM, in a race of cycle and remove-node'
steps:
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 3}
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: pause, goroutine: cycle, function: PartitionContext.allocate}
  - {op: schedule}
  - {op: remove-node, node: n1}
  - {op: resume}
