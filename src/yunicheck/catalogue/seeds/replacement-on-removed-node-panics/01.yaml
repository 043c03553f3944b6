format: 1
shows:
  - 'no-crash: panic in objects.(*Allocation).GetApplicationID < scheduler.(*ClusterContext).notifyRMAllocationReleased, in a race of cycle and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: ask, app: app1, key: app1-k1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: ask, app: app1, key: app1-k2, size: {memory: 1}, task-group: workers}
  - {op: pause, goroutine: cycle, function: Allocation.GetRelease, occurrence: 2}
  - {op: schedule, cycles: 2}
  - {op: remove-node, node: n1}
  - {op: resume}
