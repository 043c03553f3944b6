format: 1
shows:
  - 'ledgers: queue allocated too high, in a race of delete-pod and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 3}
  - {op: pause, goroutine: handler, function: Application.decUserResourceUsage}
  - {op: delete-pod, key: p1}
  - {op: remove-node, node: n1}
  - {op: resume}
