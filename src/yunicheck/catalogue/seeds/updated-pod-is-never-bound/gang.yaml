format: 1
shows:
  - 'gangs: soft gang runs short, in a race of callback and delete-pod'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: job, queue: root.a, task-group: w, gang: {size: {memory: 1}, timeout: 20}}
  - {op: schedule, cycles: 2}
  - {op: pause, goroutine: callback, function: Task.GetTaskPod}
  - {op: schedule}
  - {op: delete-pod, key: ph1}
  - {op: resume}
  - {op: schedule, cycles: 4}
