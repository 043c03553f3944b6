format: 1
shows:
  - 'no-crash: panic in objects.(*Queue).incPendingResource < objects.(*Application).AddAllocationAsk, in a race of loop and timer'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a}
  - {op: schedule, cycles: 3}
  - {op: delete-pod, key: p1}
  - {op: advance, seconds: 29}
  - {op: add-pod, key: p2, size: {memory: 1}, app: job, queue: root.a}
  - {op: pause, goroutine: handler, function: Application.GetQueue}
  - {op: tick}
  - {op: advance, seconds: 1}
  - {op: resume}
